// The set-up of a link: its paired columns are gathered into what the API takes.

import { columnsOf, gatherOnSubmit } from "./setup.js";

function isOnlyPaired(form) {
  return form.querySelector("#only-paired").checked;
}

function choicesOf(form) {
  const { key, must, chosen } = columnsOf(form);
  const paired = chosen.filter(([, otherName]) => otherName);
  return {
    key,
    must,
    with_key: form.querySelector("#with-key").value || null,
    with_column: Object.fromEntries(paired),
    on: isOnlyPaired(form) ? paired.map(([column]) => column) : [],
    one_to_one: form.querySelector("#one-to-one").checked,
  };
}

function whatIsMissing(form, choices) {
  return isOnlyPaired(form) && !choices.on.length ? "Pair at least one column." : null;
}

gatherOnSubmit("link-setup", choicesOf, whatIsMissing);
