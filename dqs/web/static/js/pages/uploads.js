// Uploading a file, with a bar that shows how far it is.

import { csrfToken, Failure } from "../api.js";
import { showFailure } from "../status.js";

const MEGABYTE = 2 ** 20;

/** Upload the form's file, and then open the page of its columns. */
function uploadFile(form) {
  const [file] = form.elements.file.files;
  const { mostMegabytes } = form.dataset;
  if (file.size > mostMegabytes * MEGABYTE) {
    showFailure(new Failure(413, { error: `The file is over ${mostMegabytes} MB.` }));
    return;
  }
  const bar = document.querySelector("progress");
  const request = new XMLHttpRequest(); // fetch does not say how far an upload is
  request.open("POST", `/api/v1/uploads?name=${encodeURIComponent(file.name)}`);
  request.setRequestHeader("X-CSRF-Token", csrfToken());
  request.responseType = "json";
  request.upload.onprogress = (event) => {
    bar.hidden = false;
    bar.value = event.loaded / event.total;
  };
  request.onloadend = () => {
    if (request.status === 201) {
      const kb = encodeURIComponent(form.elements.kb.value);
      location.assign(`/uploads/${request.response.id}?kb=${kb}`);
    } else {
      showFailure(new Failure(request.status, request.response ?? {}));
    }
  };
  request.send(file);
}

document.getElementById("upload")?.addEventListener("submit", (event) => {
  event.preventDefault();
  uploadFile(event.target);
});
