// The server renders every page. This script sends the steward's edits to the API, and then shows
// the page again. Templates ask for it with attributes:
//
//   data-api      on a form or a button: the route to POST to
//   data-next     on a form: the page to open afterwards, where {name} is the name in the answer
//   data-body     on a button: the JSON to send
//   data-confirm  on a button: a question to ask first
//   data-watch    on a progress bar: the upload to follow

const API = "/api/v1";
const CSRF_TOKEN = document.querySelector("meta[name=csrf]").content;
const MEGABYTE = 2 ** 20;
const POLL_MILLISECONDS = 400;

// The keys of the review queue. An empty action approves the candidate as proposed.
const ACTION_KEYS = {
  a: "",
  n: "new",
  s: "synonym",
  e: "error",
  i: "invalid",
  r: "reject",
  x: "exclude",
};
const MOVE_KEYS = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };
const UNDO_KEY = "u";

let isSaving = false;
// Keys that were pressed while an edit was being saved. They are handled afterwards, in order.
const waitingKeys = [];

// Talking to the API

/** Show an error of the API, or say that there was no answer. */
function showError(failure) {
  const banner = document.getElementById("alert");
  const lines = [failure.error ?? "The server did not answer.", ...(failure.problems ?? [])];
  banner.textContent = lines.join("\n");
  banner.hidden = false;
}

/** POST the body, or GET if there is none. An error's answer is thrown. */
async function callApi(path, body) {
  const headers = { "Content-Type": "application/json", "X-CSRF-Token": CSRF_TOKEN };
  const options = body ? { method: "POST", headers, body: JSON.stringify(body) } : {};
  const response = await fetch(API + path, options);
  const answer = await response.json();
  if (!response.ok) throw answer;
  return answer;
}

/** Show the page afresh, in place, which keeps the scroll position and the place in the queue. */
async function refreshPage() {
  const position = queueRows().indexOf(focusedRow());
  const response = await fetch(location.href);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  document.querySelector("main").replaceWith(page.querySelector("main"));
  focusRow(position);
}

/** Send an edit. Then open `nextPage` if it is given, or else refresh this page. */
async function saveEdit(path, body, nextPage) {
  if (isSaving) return;
  isSaving = true;
  try {
    const answer = await callApi(path, body);
    if (nextPage) location.assign(nextPage.replace("{name}", encodeURIComponent(answer.name)));
    else await refreshPage();
  } catch (failure) {
    waitingKeys.length = 0;
    showError(failure);
  } finally {
    isSaving = false;
  }
  handleWaitingKey();
}

/**
 * Turn a form into a JSON body. Empty fields are left out, fields named `x[]` make the list `x`,
 * and in a form with data-has-map, fields with data-column make the object `map`.
 */
function bodyOf(form) {
  const body = "hasMap" in form.dataset ? { map: {} } : {};
  for (const field of form.elements) {
    if (field.type === "checkbox") {
      body[field.name] = field.checked;
    } else if (field.value) {
      addField(body, field);
    }
  }
  return body;
}

function addField(body, field) {
  if (field.dataset.column) {
    body.map[field.dataset.column] = field.value;
  } else if (field.name.endsWith("[]")) {
    const listName = field.name.slice(0, -"[]".length);
    body[listName] ??= [];
    body[listName].push(field.value);
  } else {
    body[field.name] = field.value;
  }
}

// Cleansing a file

/** Upload the form's file, and then open the page of its columns. */
function uploadFile(form) {
  const [file] = form.elements.file.files;
  const { mostMegabytes } = form.dataset;
  if (file.size > mostMegabytes * MEGABYTE) {
    showError({ error: `The file is over ${mostMegabytes} MB.` });
    return;
  }
  const bar = document.querySelector("progress");
  const request = new XMLHttpRequest(); // fetch does not say how far an upload is
  request.open("POST", `${API}/uploads?name=${encodeURIComponent(file.name)}`);
  request.setRequestHeader("X-CSRF-Token", CSRF_TOKEN);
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
      showError(request.response ?? {});
    }
  };
  request.send(file);
}

/** Keep a progress bar up to date, and reload the page when the cleansing has ended. */
async function watchProgress(bar) {
  const status = await callApi(bar.dataset.watch);
  if (status.state !== "running") {
    location.reload();
    return;
  }
  const isWriting = status.share === 1;
  if (status.share === null || isWriting) bar.removeAttribute("value");
  else bar.value = status.share;
  document.getElementById("done").textContent = progressText(status.records, isWriting);
  setTimeout(() => watchProgress(bar).catch(showError), POLL_MILLISECONDS);
}

function progressText(records, isWriting) {
  if (!records) return "Reading and cleansing…";
  const cleansed = `${records.toLocaleString()} records cleansed`;
  return isWriting ? `${cleansed}. Writing the result…` : cleansed;
}

// The review queue

function queueRows() {
  return [...document.querySelectorAll("#queue tbody tr")];
}

function focusedRow() {
  return document.activeElement.closest("#queue tbody tr");
}

/** Focus the row at this position, or the nearest that there is. */
function focusRow(position) {
  const rows = queueRows();
  rows[Math.max(0, Math.min(position, rows.length - 1))]?.focus();
}

/** Decide the candidate in a row. A synonym or an error first asks for its target. */
function decide(row, action) {
  const decision = { id: Number(row.dataset.id), action: action || null };
  if (action === "synonym" || action === "error") {
    decision.target = prompt(`${row.dataset.value} is the ${action} of:`, row.dataset.target);
    if (!decision.target) return;
  }
  saveEdit(document.getElementById("queue").dataset.api, { decisions: [decision] });
}

function handleKey(key) {
  const row = focusedRow();
  if (key in MOVE_KEYS) focusRow(queueRows().indexOf(row) + MOVE_KEYS[key]);
  else if (key === UNDO_KEY) document.getElementById("undo")?.click();
  else if (row) decide(row, ACTION_KEYS[key]);
  handleWaitingKey();
}

function handleWaitingKey() {
  if (!isSaving && waitingKeys.length) handleKey(waitingKeys.shift());
}

/** Tell whether a key is meant for the queue. Holding a key down moves, but decides only once. */
function isQueueKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return false;
  if (event.target.matches("input, select")) return false;
  if (event.key in MOVE_KEYS) return queueRows().length > 0;
  return !event.repeat && (event.key in ACTION_KEYS || event.key === UNDO_KEY);
}

// These listen on the document, because refreshing replaces the page's elements.

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.id === "upload") {
    event.preventDefault();
    uploadFile(form);
  } else if (form.dataset.api) {
    event.preventDefault();
    saveEdit(form.dataset.api, bodyOf(form), form.dataset.next);
  }
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  const { api, body, action, confirm: question } = button.dataset;
  if (action !== undefined) decide(button.closest("tr"), action);
  else if (api && (!question || confirm(question))) saveEdit(api, JSON.parse(body));
});

document.addEventListener("keydown", (event) => {
  if (!isQueueKey(event)) return;
  event.preventDefault();
  if (isSaving) waitingKeys.push(event.key);
  else handleKey(event.key);
});

focusRow(0);
for (const bar of document.querySelectorAll("progress[data-watch]")) {
  watchProgress(bar).catch(showError);
}
