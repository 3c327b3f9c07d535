// Offering the selected values as the one that the others are merged into.

import { button } from "../elements.js";
import { selectedValues } from "../selection.js";

const MOST_CHOICES = 8;

document.addEventListener("opened", ({ target: dialog }) => {
  if (dialog.id !== "merge") return;
  const field = dialog.querySelector("[name=target]");
  const selected = selectedValues();
  const choose = (text) => {
    field.value = text;
    field.focus();
    field.select();
  };
  // A single group can only be merged into one that is not selected.
  const choices = selected.length > 1 ? selected.slice(0, MOST_CHOICES) : [];
  const buttons = choices.map((text) => button(text, () => choose(text)));
  document.getElementById("merge-choices").replaceChildren(...buttons);
  choose(choices[0] ?? "");
});
