// The set-up of a link: its table of columns is gathered into what the API takes.

import { showFailure } from "../status.js";

function gather(event) {
  const form = event.target;
  if (!form.matches("#link-setup")) return;
  const key = form.elements.key.value;
  const paired = new Map();
  const must = [];
  for (const row of form.querySelectorAll("[data-column]")) {
    const { column } = row.dataset;
    if (column === key) continue;
    const otherName = row.querySelector("select").value;
    if (otherName) paired.set(column, otherName);
    if (row.querySelector("input").checked) must.push(column);
  }
  const isOnlyPaired = form.querySelector("#only-paired").checked;
  const on = isOnlyPaired ? [...paired.keys()] : [];
  form.dataset.body = JSON.stringify({ with_column: Object.fromEntries(paired), on, must });
  if (isOnlyPaired && !paired.size) {
    event.preventDefault();
    showFailure({ message: "Pair at least one column." });
  }
}

// Capturing, this runs before the form is sent by actions.js, and so can still give it its body.
document.addEventListener("submit", gather, { capture: true });
