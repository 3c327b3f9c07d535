// The set-up of a match: its columns and its rules are gathered into the lists that the API takes.

import { showFailure } from "../status.js";

const form = document.getElementById("match-setup");
const GO_BY_A_COLUMN = ["newest", "oldest", "source"];

function textOfRule(row) {
  const part = (name) => row.querySelector(`[data-part=${name}]`).value;
  let rule = part("preference");
  if (GO_BY_A_COLUMN.includes(rule)) rule += `:${part("by")}`;
  if (part("preference") === "source") rule += `=${part("sources")}`;
  return part("column") ? `${part("column")}=${rule}` : rule;
}

function ownChoices() {
  const key = form.querySelector("#key").value;
  const isByHand = form.querySelector("#by-hand").checked;
  const choices = { key: key || null, on: [], must: [] };
  for (const row of form.querySelectorAll("[data-column]")) {
    const { column } = row.dataset;
    if (column === key) continue;
    const role = row.querySelector(".role").value;
    if (isByHand && role !== "none") choices.on.push(role ? `${column}:${role}` : column);
    if (row.querySelector(".must").checked) choices.must.push(column);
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

function whatIsMissing(choices) {
  if (form.querySelector("#by-hand").checked && !choices.on.length) {
    return "Choose at least one column to compare.";
  }
  if ([...form.querySelectorAll("#rules .rule")].some(lacksItsColumn)) {
    return "Under “By the column”, choose the column that has the dates or the sources.";
  }
  return null;
}

// This runs before the form is sent, by actions.js, and so can still give it its body.
form?.addEventListener("submit", (event) => {
  const policy = form.querySelector("#policy")?.value;
  const choices = ownChoices();
  form.dataset.body = policy || JSON.stringify(choices);
  const message = policy ? null : whatIsMissing(choices);
  if (message) {
    event.preventDefault();
    showFailure({ message });
  }
});

form?.addEventListener("click", ({ target }) => {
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
