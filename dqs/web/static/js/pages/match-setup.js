// The set-up of a match: its columns and its rules are gathered into the lists that the API takes.

import { columnsOf, gatherOnSubmit } from "./setup.js";

const GO_BY_A_COLUMN = ["newest", "oldest", "source"];

/** Read the rules for golden records, each as its `column`, `preference`, `by` and `sources`. */
function rulesOf(form) {
  return [...form.querySelectorAll("#rules .rule")].map((row) => {
    const fields = [...row.querySelectorAll("[data-part]")];
    return Object.fromEntries(fields.map((field) => [field.dataset.part, field.value]));
  });
}

function textOfRule({ column, preference, by, sources }) {
  let text = preference;
  if (GO_BY_A_COLUMN.includes(preference)) text += `:${by}`;
  if (preference === "source") text += `=${sources}`;
  return column ? `${column}=${text}` : text;
}

function choicesOf(form) {
  const { key, must, chosen } = columnsOf(form);
  const choices = { key, must, on: [] };
  if (form.querySelector("#by-hand").checked) {
    const compared = chosen.filter(([, role]) => role !== "none");
    choices.on = compared.map(([column, role]) => (role ? `${column}:${role}` : column));
  }
  const rules = rulesOf(form);
  choices.survive = rules.map(textOfRule);
  // Blanks are filled anyway, unless a rule keeps one record whole.
  const keepsWhole = rules.some((rule) => !rule.column);
  if (keepsWhole && form.querySelector("#filling input").checked) choices.survive.push("fill");
  return choices;
}

function lacksItsColumn({ preference, by }) {
  return GO_BY_A_COLUMN.includes(preference) && !by;
}

function whatIsMissing(form, choices) {
  if (form.querySelector("#by-hand").checked && !choices.on.length) {
    return "Choose at least one column to compare.";
  }
  if (rulesOf(form).some(lacksItsColumn)) {
    return "Under “By the column”, choose the column that has the dates or the sources.";
  }
  return null;
}

gatherOnSubmit("match-setup", choicesOf, whatIsMissing);

document.addEventListener("click", ({ target }) => {
  const form = target.closest("#match-setup");
  if (!form) return;
  const adding = form.querySelector("#add-rule");
  if (target === adding) {
    const row = form.querySelector("#new-rule").content.firstElementChild.cloneNode(true);
    form.querySelector("#rules").append(row);
    row.querySelector("select").focus();
  } else if (target.matches("[data-remove-rule]")) {
    target.closest(".rule").remove();
    adding.focus();
  }
});
