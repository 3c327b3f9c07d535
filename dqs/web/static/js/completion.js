// Completing a text field from a route, which is asked `?search=TEXT` and answers with
// {"completions": [{"value": "TN", "note": "Tennessee"}]}.
//
//   data-complete   on the field, or on the button that opened its dialog: the route

import { callApi } from "./api.js";
import { openerOf } from "./dialogs.js";
import { element } from "./elements.js";

const TYPING_PAUSE_MILLISECONDS = 120;
const STEPS = { ArrowDown: 1, ArrowUp: -1 };

// As a popover it is drawn above dialogs, and no table that scrolls cuts it off.
const list = element("div", { id: "completions", role: "listbox", popover: "manual" });
list.ariaLabel = "Completions";
let field = null;
let typingTimer;

async function complete(input) {
  const route = input.dataset.complete || openerOf(input.closest("dialog")).dataset.complete;
  const search = input.value;
  const query = `${route.includes("?") ? "&" : "?"}${new URLSearchParams({ search })}`;
  // Completion is only a help: if it fails, the field still works.
  const { completions = [] } = await callApi(route + query).catch(() => ({}));
  if (input !== document.activeElement || input.value !== search) return;
  close();
  if (completions.length) open(input, completions);
}

function open(input, completions) {
  field = input;
  list.replaceChildren(...completions.map(optionFor));
  (input.closest("dialog") ?? document.querySelector("main")).append(list);
  list.showPopover();
  place();
  field.setAttribute("aria-expanded", "true");
}

function optionFor({ value, note }, position) {
  const option = element("div", { id: `completion-${position}`, role: "option" }, value);
  if (note) option.append(" ", element("span", { className: "soft" }, note));
  option.dataset.value = value;
  return option;
}

function place() {
  if (!field) return;
  const box = field.getBoundingClientRect();
  const fitsBelow = box.bottom + list.offsetHeight < innerHeight;
  list.style.left = `${box.left}px`;
  list.style.width = `${box.width}px`;
  list.style.top = `${fitsBelow ? box.bottom : box.top - list.offsetHeight}px`;
}

function close() {
  clearTimeout(typingTimer);
  field?.setAttribute("aria-expanded", "false");
  field?.removeAttribute("aria-activedescendant");
  field = null;
  list.remove();
}

function choose(option) {
  field.value = option.dataset.value;
  field.dispatchEvent(new Event("change", { bubbles: true }));
  close();
}

function highlighted() {
  return list.querySelector("[aria-selected=true]");
}

function moveHighlight(step) {
  const options = [...list.children];
  const position = highlighted() ? options.indexOf(highlighted()) + step : Math.min(step, 0);
  const option = options.at(position % options.length);
  for (const other of options) other.ariaSelected = String(other === option);
  field.setAttribute("aria-activedescendant", option.id);
  option.scrollIntoView({ block: "nearest" });
}

document.addEventListener("input", ({ target }) => {
  if (!target.matches("input[data-complete]")) return;
  clearTimeout(typingTimer);
  if (target.value) typingTimer = setTimeout(() => complete(target), TYPING_PAUSE_MILLISECONDS);
  else close();
});

document.addEventListener("keydown", (event) => {
  if (event.target !== field) return;
  if (event.key in STEPS) {
    event.preventDefault();
    moveHighlight(STEPS[event.key]);
  } else if (event.key === "Escape") {
    event.preventDefault(); // or the dialog would close too
    close();
  } else if (["Enter", "Tab"].includes(event.key) && highlighted()) {
    choose(highlighted()); // the key then submits the form, or moves on, as usual
  }
});

list.addEventListener("mousedown", (event) => event.preventDefault()); // the field keeps the focus
list.addEventListener("click", ({ target }) => {
  const option = target.closest("[role=option]");
  if (option) choose(option);
});
for (const name of ["focusout", "submit"]) document.addEventListener(name, close);
document.addEventListener("refreshed", () => list.isConnected || close());
document.addEventListener("scroll", place, { capture: true, passive: true });
