// Downloading a table of a project. A plain link could show neither the wait nor a refusal.
//
//   data-download   on a form: the route. Its fields are the query, and `filter` is a query too

import { Failure } from "../api.js";
import { whenSaved } from "../edits.js";
import { element } from "../elements.js";
import { clearStatus, showDone, showFailure } from "../status.js";

const MILLISECONDS_TO_START_SAVING = 60_000;
// A large file is asked for again and again, since a proxy would cut one long request.
const SECONDS_TO_WAIT = 10;
const STILL_BEING_WRITTEN = 202;

async function fetchFile(address) {
  try {
    let response = await fetch(address);
    while (response.status === STILL_BEING_WRITTEN) {
      response = await fetch(`/api/v1${(await response.json()).path}`);
    }
    if (!response.ok) throw new Failure(response.status, await response.json());
    return { name: fileNameIn(response.headers), content: await response.blob() };
  } catch (error) {
    throw error instanceof Failure ? error : new Failure(0);
  }
}

function fileNameIn(headers) {
  const disposition = headers.get("Content-Disposition");
  const encoded = disposition.match(/filename\*=utf-8''(.*)/)?.[1];
  return encoded ? decodeURIComponent(encoded) : disposition.match(/filename="(.*)"/)[1];
}

function save({ name, content }) {
  const link = element("a", { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), MILLISECONDS_TO_START_SAVING);
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.download) return;
  event.preventDefault();
  const { filter = "", ...fields } = Object.fromEntries(new FormData(form));
  const query = new URLSearchParams([...Object.entries(fields), ...new URLSearchParams(filter)]);
  query.set("wait", SECONDS_TO_WAIT);
  form.closest("dialog").close();
  await whenSaved(); // the file has every decision that was made before it was asked for
  clearStatus();
  showDone("Preparing the download…");
  try {
    const file = await fetchFile(`/api/v1${form.dataset.download}?${query}`);
    save(file);
    showDone(`Downloaded ${file.name}.`);
  } catch (failure) {
    showDone("");
    showFailure(failure);
  }
});
