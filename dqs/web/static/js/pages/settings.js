// Forms of settings. They send only what was changed, so that they put nothing back that a
// colleague has changed meanwhile.
//
//   data-settings   on a form: the route
//   data-pairs      on a text area: each line is `key = value`, and together they are an object

import { saveEdit } from "../edits.js";
import { bodyOf, resetUnchanged, stateOf } from "../forms.js";
import { seenNow } from "../seen.js";
import { showDone } from "../status.js";

// What the page showed when the user began to change a form. A later refresh keeps their text.
const seenAtFirstChange = new WeakMap();

/** The settings that differ from what the server rendered. One that is empty or hidden is null. */
export function changedSettings(form) {
  const rendered = form.cloneNode(true);
  rendered.reset();
  for (const field of rendered.elements) field.disabled = false;
  const [before, after] = [settingsIn(rendered), settingsIn(form)];
  const changed = Object.keys({ ...before, ...after }).filter(
    (name) => JSON.stringify(before[name]) !== JSON.stringify(after[name]),
  );
  return Object.fromEntries(changed.map((name) => [name, after[name] ?? null]));
}

function settingsIn(form) {
  const settings = bodyOf(form);
  for (const { name } of form.querySelectorAll("[data-pairs]")) {
    settings[name] = Object.fromEntries((settings[name] ?? []).map(pairOf));
  }
  return settings;
}

function pairOf(line) {
  const sign = line.includes("=") ? line.lastIndexOf("=") : line.length;
  return [line.slice(0, sign).trim(), line.slice(sign + 1).trim()];
}

document.addEventListener("input", ({ target }) => {
  const { form } = target;
  if (form?.dataset.settings && target.name && !seenAtFirstChange.has(form)) {
    seenAtFirstChange.set(form, seenNow());
  }
});

document.addEventListener("reset", ({ target }) => seenAtFirstChange.delete(target));

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.settings) return;
  event.preventDefault();
  const body = changedSettings(form);
  if (!Object.keys(body).length) return showDone("Nothing has been changed.");
  const sent = stateOf(form);
  const shown = seenNow();
  const seen = seenAtFirstChange.get(form);
  if (await saveEdit({ path: form.dataset.settings, body, seen })) resetUnchanged(form, sent);
  // The user has been told of the colleague's change, and may now save over it on purpose.
  else if (seenNow() !== shown || seen !== shown) seenAtFirstChange.delete(form);
});
