// The server renders each page. This sends edits to the API, and then shows the page again.
const API = "/api/v1";
const csrf = document.querySelector("meta[name=csrf]").content;
const waitingKeys = []; // pressed while the last decision was on its way
let busy = false;

function complain(failure) {
  const alert = document.getElementById("alert");
  alert.textContent = [failure.error ?? "The server did not answer.", ...(failure.problems ?? [])].join("\n");
  alert.hidden = false;
}

async function call(path, body) {
  const headers = { "Content-Type": "application/json", "X-CSRF-Token": csrf };
  const response = await fetch(API + path, body ? { method: "POST", headers, body: JSON.stringify(body) } : {});
  const answer = await response.json();
  if (!response.ok) throw answer;
  return answer;
}

// In place, so that the scroll position and the place in the queue are kept.
async function refresh() {
  const place = rows().indexOf(currentRow());
  const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
  document.querySelector("main").replaceWith(page.querySelector("main"));
  focusRow(place);
}

async function edit(path, body, next) {
  if (busy) return;
  busy = true;
  try {
    const answer = await call(path, body);
    if (next) location.assign(next.replace("{name}", encodeURIComponent(answer.name)));
    else await refresh();
  } catch (failure) {
    waitingKeys.length = 0;
    complain(failure);
  } finally {
    busy = false;
  }
  if (waitingKeys.length) press(waitingKeys.shift());
}

function fieldsOf(form) {
  const body = form.dataset.with ? { [form.dataset.with]: {} } : {};
  for (const field of form.elements) {
    if (field.type === "checkbox") body[field.name] = field.checked;
    else if (!field.value) continue;
    else if (field.dataset.column) body.map[field.dataset.column] = field.value;
    else if (field.name.endsWith("[]")) (body[field.name.slice(0, -2)] ??= []).push(field.value);
    else body[field.name] = field.value;
  }
  return body;
}

function upload(form) {
  const [file] = form.elements.file.files;
  if (file.size > form.dataset.most * 2 ** 20) return complain({ error: `The file is over ${form.dataset.most} MB.` });
  const request = new XMLHttpRequest(); // fetch does not say how far an upload is
  const bar = document.querySelector("progress");
  request.open("POST", `${API}/uploads?name=${encodeURIComponent(file.name)}`);
  request.setRequestHeader("X-CSRF-Token", csrf);
  request.responseType = "json";
  request.upload.onprogress = (event) => Object.assign(bar, { hidden: false, value: event.loaded / event.total });
  request.onloadend = () => {
    if (request.status !== 201) return complain(request.response ?? {});
    location.assign(`/uploads/${request.response.id}?kb=${encodeURIComponent(form.elements.kb.value)}`);
  };
  request.send(file);
}

async function watch(bar) {
  const status = await call(bar.dataset.watch);
  if (status.state !== "running") return location.reload();
  const writing = status.share === 1;
  if (status.share !== null && !writing) bar.value = status.share;
  else bar.removeAttribute("value");
  const done = `${status.records.toLocaleString()} records cleansed${writing ? ". Writing the result…" : ""}`;
  document.getElementById("done").textContent = status.records ? done : "Reading and cleansing…";
  setTimeout(() => watch(bar).catch(complain), 400);
}

const rows = () => [...document.querySelectorAll("#queue tbody tr")];
const currentRow = () => document.activeElement.closest("#queue tbody tr");
const focusRow = (place) => rows()[Math.max(0, Math.min(place, rows().length - 1))]?.focus();

function decide(row, action) {
  const decision = { id: Number(row.dataset.id), action: action || null };
  if (action === "synonym" || action === "error") {
    decision.target = prompt(`${row.dataset.value} is the ${action} of:`, row.dataset.target);
    if (!decision.target) return;
  }
  edit(document.getElementById("queue").dataset.api, { decisions: [decision] });
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.id !== "upload" && !form.dataset.api) return;
  event.preventDefault();
  if (form.id === "upload") upload(form);
  else edit(form.dataset.api, fieldsOf(form), form.dataset.next);
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  const { api, body, action, confirm: question } = button?.dataset ?? {};
  if (action !== undefined) decide(button.closest("tr"), action);
  else if (api && (!question || confirm(question))) edit(api, JSON.parse(body));
});

const ACTIONS = { a: "", n: "new", s: "synonym", e: "error", i: "invalid", r: "reject", x: "exclude" };
const MOVES = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };

function press(key) {
  const row = currentRow();
  if (key in MOVES) focusRow(rows().indexOf(row) + MOVES[key]);
  else if (key === "u") document.querySelector("[data-key=u]")?.click();
  else if (row) decide(row, ACTIONS[key]);
  if (!busy && waitingKeys.length) press(waitingKeys.shift());
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const moves = event.key in MOVES && rows().length;
  if (!moves && (event.repeat || !(event.key in ACTIONS || event.key === "u"))) return;
  event.preventDefault();
  if (busy) waitingKeys.push(event.key);
  else press(event.key);
});

focusRow(0);
document.querySelectorAll("progress[data-watch]").forEach((bar) => watch(bar).catch(complain));
