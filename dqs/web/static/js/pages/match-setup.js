// The set-up of a match: its columns and its rules are gathered into the lists that the API takes.

import { columnsOf, gatherOnSubmit } from "./setup.js";

const GO_BY_A_COLUMN = ["newest", "oldest", "source"];

function textOfRule(row) {
  const part = (name) => row.querySelector(`[data-part=${name}]`).value;
  let rule = part("preference");
  if (GO_BY_A_COLUMN.includes(rule)) rule += `:${part("by")}`;
  if (part("preference") === "source") rule += `=${part("sources")}`;
  return part("column") ? `${part("column")}=${rule}` : rule;
}

function choicesOf(form) {
  const { key, must, chosen } = columnsOf(form);
  const choices = { key, must, on: [] };
  if (form.querySelector("#by-hand").checked) {
    const compared = chosen.filter(([, role]) => role !== "none");
    choices.on = compared.map(([column, role]) => (role ? `${column}:${role}` : column));
  }
  const rules = [...form.querySelectorAll("#rules .rule")];
  choices.survive = rules.map(textOfRule);
  // Blanks are filled anyway, unless a rule keeps one record whole.
  const keepsWhole = rules.some((row) => !row.querySelector("[data-part=column]").value);
  if (keepsWhole && form.querySelector("#filling input").checked) choices.survive.push("fill");
  return choices;
}

function lacksItsColumn(row) {
  const preference = row.querySelector("[data-part=preference]").value;
  return GO_BY_A_COLUMN.includes(preference) && !row.querySelector("[data-part=by]").value;
}

function whatIsMissing(form, choices) {
  if (form.querySelector("#by-hand").checked && !choices.on.length) {
    return "Choose at least one column to compare.";
  }
  if ([...form.querySelectorAll("#rules .rule")].some(lacksItsColumn)) {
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
