// Uploading a file as a new project, by dropping it on the page or choosing it.

import { csrfToken, Failure } from "../api.js";
import { refresh } from "../refresh.js";
import { clearStatus, showDone, showFailure } from "../status.js";

const zone = document.getElementById("upload");
const choosing = document.getElementById("choosing");
const sending = document.getElementById("sending");
const input = choosing.querySelector("input");
const bar = sending.querySelector("progress");
const cancel = sending.querySelector("button");
const MEGABYTE = 2 ** 20;

let request = null;

async function upload(file) {
  if (request) return;
  clearStatus({ all: true });
  const largest = Number(zone.dataset.largest);
  if (file.size > largest) {
    showFailure({ message: `${file.name} is over the limit of ${largest / MEGABYTE} MB.` });
    return;
  }
  showSending(file);
  try {
    const project = await send(file);
    request = null;
    if (project) {
      showOpening(project);
      location.assign(`/projects/${project.id}`);
      return;
    }
    showDone("The upload was cancelled.");
  } catch (failure) {
    request = null;
    const tryAgain = async () => {
      await refresh().catch(() => {}); // a new session has a new token, which the page carries
      upload(file);
    };
    showFailure(failure, { onRetry: failure.status !== 413 && tryAgain });
  }
  showSending(null);
}

/** Send the file. Resolves to the new project, or to null if the steward cancels. */
function send(file) {
  const query = new URLSearchParams({ name: file.name });
  if (zone.dataset.kb) query.set("kb", zone.dataset.kb);
  return new Promise((resolve, reject) => {
    request = new XMLHttpRequest(); // fetch does not tell how much has been sent
    request.open("POST", `/api/v1/projects?${query}`);
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.setRequestHeader("X-CSRF-Token", csrfToken());
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => {
      bar.value = total ? loaded / total : 0;
    };
    request.onload = ({ target: { status, response } }) => {
      if (status === 201) resolve(response);
      else reject(new Failure(status, response ?? {}));
    };
    request.onerror = () => {
      reject(new Failure(0, { error: `${file.name} did not arrive. Check your connection.` }));
    };
    request.onabort = () => resolve(null);
    request.send(file);
  });
}

function showSending(file) {
  choosing.hidden = Boolean(file);
  sending.hidden = !file;
  sending.querySelector("strong").textContent = file ? `Uploading ${file.name}` : "";
  bar.value = 0;
  (file ? cancel : input).focus();
}

/** The first look at a large workbook takes some seconds. */
function showOpening(project) {
  sending.querySelector("strong").textContent = `Reading ${project.name}…`;
  bar.removeAttribute("value");
  cancel.hidden = true;
}

input.addEventListener("change", () => {
  const [file] = input.files;
  input.value = ""; // so that the same file can be chosen again
  if (file) upload(file);
});

cancel.addEventListener("click", () => request?.abort());

document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  zone.classList.add("ready");
});

document.addEventListener("dragleave", () => zone.classList.remove("ready"));

document.addEventListener("drop", (event) => {
  const { files } = event.dataTransfer;
  if (!files.length) return;
  event.preventDefault(); // or the browser would leave the page for the file
  zone.classList.remove("ready");
  if (files.length > 1) showFailure({ message: "Drop one file at a time. Each is a project." });
  else upload(files[0]);
});

addEventListener("beforeunload", (event) => {
  if (request) event.preventDefault();
});
