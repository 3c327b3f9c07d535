// Forms and buttons that send an edit to the API.
//
//   data-api        the route, under /api/v1
//   data-method     POST unless it is given
//   data-body       JSON to send. A form's fields are added to it (see forms.js)
//   data-selected   the key under which the ticked rows' values are sent (see selection.js)
//   data-confirm    a question to ask first. The button that agrees is labelled as this one is
//   data-done       what the status line says, if the answer has no `message`
//   data-next       a page to open afterwards. Here and in data-done, {name} is from the answer
//   data-clear      on a form: its text is cleared at once for the next entry, and put back if
//                   the edit fails
//   data-undoes     on a button that takes an edit back: the status line offers no Undo of that
//   data-auto       on a form: it is sent as soon as a field changes
//
// The button that submits a form, and the one that opened its dialog, add their attributes to the
// form's. So one dialog serves every row.

import { ask, openerOf } from "./dialogs.js";
import { saveEdit } from "./edits.js";
import { bodyOf, put, resetUnchanged, restore, stateOf } from "./forms.js";
import { clearSelection, selectedValues } from "./selection.js";

/** Merge the attributes of elements. Later ones win, and their bodies are merged too. */
function settingsOf(...elements) {
  const datasets = elements.filter(Boolean).map((each) => each.dataset);
  const settings = Object.assign({}, ...datasets);
  settings.body = Object.assign({}, ...datasets.map(({ body }) => JSON.parse(body ?? "{}")));
  if (settings.selected) put(settings.body, `${settings.selected}[]`, selectedValues());
  return settings;
}

async function isAgreed({ confirm: question }, control) {
  if (!question) return true;
  const label = control?.dataset.agree ?? control?.textContent.trim() ?? "Yes";
  return Boolean(await ask(question, [{ label, isDanger: control?.matches(".danger") }]));
}

async function send({ api, method, body, done, next, selected, seen, undoes }, dialog) {
  const isUndo = undoes !== undefined;
  const sentValues = selectedValues();
  const answer = await saveEdit({ path: api, method, body, done, next, seen, dialog, isUndo });
  if (answer && selected) clearSelection(sentValues);
  return answer;
}

async function submit(form, settings) {
  const sent = stateOf(form);
  bodyOf(form, settings.body);
  const clearing = "clear" in settings ? [...sent].filter(([field]) => holdsText(field)) : [];
  for (const [field] of clearing) field.value = "";

  const answer = await send(settings, form.closest("dialog"));
  if (!answer) restore(clearing.filter(([field]) => field.value === ""));
  else if (!clearing.length && !settings.next) resetUnchanged(form, sent);
}

function holdsText(field) {
  return ["text", "textarea"].includes(field.type);
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  const settings = settingsOf(form, openerOf(form.closest("dialog")), event.submitter);
  if (!settings.api || event.defaultPrevented) return;
  event.preventDefault();
  if (!settings.confirm || (await isAgreed(settings, event.submitter))) submit(form, settings);
});

document.addEventListener("click", async (event) => {
  const button = event.target.closest("button[data-api]:not([data-dialog])");
  if (!button || (button.form && button.type === "submit")) return;
  const settings = settingsOf(button);
  if (!settings.confirm || (await isAgreed(settings, button))) {
    send(settings, button.closest("dialog"));
  }
});

document.addEventListener("change", (event) => {
  if (event.target.form?.matches("[data-auto]")) event.target.form.requestSubmit();
});
