// What the set-ups of a match and of a link share: a saved policy, or else the form's own choices.

import { showFailure } from "../status.js";

/**
 * Give the form with this id its body when it is sent. `choicesOf(form)` gathers its own choices,
 * and `whatIsMissing(form, choices)` may stop them with a message.
 */
export function gatherOnSubmit(id, choicesOf, whatIsMissing) {
  function gather(event) {
    const form = event.target;
    if (form.id !== id) return;
    const policy = form.querySelector("#policy")?.value;
    const choices = choicesOf(form);
    form.dataset.body = policy || JSON.stringify(choices);
    const message = policy ? null : whatIsMissing(form, choices);
    if (message) {
      event.preventDefault();
      showFailure({ message });
    }
  }
  // Capturing, this runs before actions.js sends the form.
  document.addEventListener("submit", gather, { capture: true });
}

/** Read the id column, and the other columns with what is chosen beside each. */
export function columnsOf(form) {
  const key = form.querySelector("#key").value || null;
  const rows = [...form.querySelectorAll("[data-column]")].filter(
    (row) => row.dataset.column !== key,
  );
  return {
    key,
    must: rows.filter((row) => row.querySelector(".must").checked).map((row) => row.dataset.column),
    chosen: rows.map((row) => [row.dataset.column, row.querySelector("select").value]),
  };
}
