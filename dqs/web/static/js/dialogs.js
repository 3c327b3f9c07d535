// Dialogs: those that a template holds, and questions that a script asks.
//
//   data-dialog   on a button: the id of the <dialog> to open
//   data-fill     on that button: JSON whose values go into the dialog's fields of the same name,
//                 and into its elements with that `data-text`
//   data-close    on a button in a dialog: closes it

import { button, element } from "./elements.js";
import { seenNow } from "./seen.js";

const openers = new WeakMap();

/** The attributes that the button which opened a dialog had then, and what was seen: `{dataset}`. */
export function openerOf(dialog) {
  return dialog && openers.get(dialog);
}

/** Ask a question. Resolves to the one of `choices` ({label, isDanger}) chosen, or to null. */
export function ask(question, choices) {
  return new Promise((resolve) => {
    const dialog = element("dialog", { className: "question", ariaLabel: question });
    const answer = (choice) => {
      dialog.close();
      dialog.remove();
      resolve(choice);
    };
    const buttons = choices.map((choice, position) => {
      const look = choice.isDanger ? "primary danger" : position === 0 ? "primary" : "";
      return button(choice.label, () => answer(choice), look);
    });
    const cancel = button("Cancel", () => answer(null));
    cancel.autofocus = choices.some((choice) => choice.isDanger);
    dialog.append(
      element("p", {}, question),
      element("div", { className: "buttons" }, ...buttons, cancel),
    );
    dialog.addEventListener("close", () => answer(null));
    document.body.append(dialog);
    dialog.showModal();
  });
}

function open(dialog, opener) {
  // A copy, since a refresh may give the button to another row while the dialog is open.
  openers.set(dialog, { dataset: { seen: seenNow(), ...opener.dataset } });
  dialog.querySelector(".failure")?.remove();
  for (const form of dialog.querySelectorAll("form")) form.reset();
  const texts = JSON.parse(opener.dataset.fill ?? "{}");
  for (const place of dialog.querySelectorAll("[name], [data-text]")) {
    const text = texts[place.dataset.text ?? place.name];
    if (text === undefined) continue;
    if (place.dataset.text) place.textContent = text;
    else if (place.type === "checkbox") place.checked = text;
    else if (place.type === "radio") place.checked = place.value === text;
    else place.value = text ?? "";
  }
  dialog.showModal();
  if (document.activeElement.type === "text") document.activeElement.select();
  dialog.dispatchEvent(new Event("opened", { bubbles: true }));
}

document.addEventListener("click", (event) => {
  const opener = event.target.closest("[data-dialog]");
  if (opener) open(document.getElementById(opener.dataset.dialog), opener);
  event.target.closest("[data-close]")?.closest("dialog").close();
});
