// The boxes that show what cleansing would make of some values, as the user types.
//
//   data-try       on the box: the route
//   data-try-as    the key under which the form around the box is sent too, so that what it holds
//                  is tried before it is saved. The form is also tried with no values, for mistakes

import { callApi } from "../api.js";
import { element } from "../elements.js";
import { bodyOf } from "../forms.js";
import { changedSettings } from "./settings.js";

const TYPING_PAUSE_MILLISECONDS = 300;
const MOST_VALUES = 100;
const NAME_WHILE_UNNAMED = "this one";

const outdated = new WeakSet(); // the boxes that have changed during their trial
let typingTimer;

/** What the form around a box holds, as part of the request. Null while it is not filled in. */
function changeBeside(box) {
  const form = box.closest("form");
  const key = box.dataset.tryAs;
  if (!key) return {};
  if (key === "settings") return { settings: changedSettings(form) };
  if (key === "terms") return bodyOf(form);
  const needed = [...form.elements].filter((field) => field.required && field.name !== "name");
  if (needed.some((field) => !field.value)) return null;
  const name = form.elements.name ? { name: NAME_WHILE_UNNAMED } : {};
  return { [key]: { ...name, ...bodyOf(form) } };
}

/** Try what the box holds. A large domain takes seconds, so one trial runs at a time. */
async function tryOut(box) {
  const results = box.querySelector("[role=status]");
  if (results.ariaBusy) return outdated.add(box);
  results.ariaBusy = "true";
  do {
    outdated.delete(box);
    const lines = box.querySelector("textarea").value.split("\n");
    const values = lines.filter((line) => line.trim()).slice(0, MOST_VALUES);
    results.replaceChildren(...(await resultsOf(box, values, changeBeside(box))));
  } while (outdated.has(box));
  results.ariaBusy = null;
}

async function resultsOf(box, values, change) {
  if (!values.length && !Object.keys(change ?? {}).length) return [];
  try {
    const answer = await callApi(box.dataset.try, { method: "POST", body: { values, ...change } });
    const showsMembers = "members" in box.dataset;
    return answer.map((each) => (each.after ? verdictOf(each, showsMembers) : exclusionOf(each)));
  } catch (failure) {
    // The problems of a rule are its text, and below that a mark under the mistake.
    const marked = failure.problems.length ? [element("pre", {}, failure.problems.join("\n"))] : [];
    return [element("div", { className: "notice bad" }, failure.message, ...marked)];
  }
}

function verdictOf({ value, before, after }, showsMembers) {
  const lines = [element("p", {}, ...outcomeOf(value, after)), note(after.reason)];
  if (after.suggestion) lines.push(note(`Suggestion: ${after.suggestion}`));
  const steps = Object.entries(after.steps).map((step) => note(step.join(": ")));
  if (showsMembers) lines.push(...steps);
  else lines.push(element("details", {}, element("summary", {}, "The steps"), ...steps));
  if (before.status !== after.status || before.output !== after.output) {
    const output = before.output === value ? "" : ` → ${before.output || "(blank)"}`;
    lines.push(note(`Without this change: ${before.status}${output}`));
  }
  return element("div", { className: "tried" }, ...lines);
}

function outcomeOf(value, { status, output }) {
  const parts = [element("span", { className: `status ${status}` }, status), " ", cell(value)];
  if (output !== value) parts.push(" → ", element("strong", {}, cell(output || "(blank)")));
  return parts;
}

function exclusionOf({ value, excluded }) {
  const look = { className: `status ${excluded ? "warn" : "good"}` };
  const verdict = element("span", look, excluded ? "Excluded" : "Kept");
  return element("p", { className: "tried" }, verdict, " ", cell(value));
}

function cell(text) {
  return element("span", { className: "cell" }, text);
}

function note(text) {
  return element("p", { className: "soft" }, text);
}

function boxesIn(place) {
  return place?.matches("[data-try]")
    ? [place]
    : [...(place?.querySelectorAll("[data-try]") ?? [])];
}

document.addEventListener("input", ({ target }) => {
  const boxes = boxesIn(target.closest("[data-try], form"));
  if (!boxes.length) return;
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => boxes.forEach(tryOut), TYPING_PAUSE_MILLISECONDS);
});

document.addEventListener("opened", ({ target }) => boxesIn(target).forEach(tryOut));

// The knowledge may have changed. A form of settings is reset just after the event.
for (const name of ["refreshed", "reset"]) {
  document.addEventListener(name, () => {
    const isInUse = (box) => !box.closest("dialog") && box.querySelector("[role=status] > *");
    setTimeout(() => boxesIn(document.body).filter(isInUse).forEach(tryOut));
  });
}

// The values to try outlive the saving of a form, which resets its fields.
document.addEventListener("reset", ({ target }) => {
  for (const field of target.querySelectorAll("[data-try] textarea"))
    field.defaultValue = field.value;
});

// The user may have typed before this script had loaded.
boxesIn(document.body)
  .filter((box) => box.querySelector("textarea").value)
  .forEach(tryOut);
