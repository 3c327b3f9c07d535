// The form of a project's choices. Each is saved as soon as it changes, and the page then shows
// what follows from it.

import { isSaving, saveEdit, whenSaved } from "../edits.js";
import { bodyOf } from "../forms.js";

const form = document.getElementById("choices");
const SAID = { reading: "Read the file again.", kb: "Changed the knowledge base." };

function save(field) {
  if (!field.reportValidity()) return;
  const [choice] = field.name.split(".");
  const shown = bodyOf(form, JSON.parse(form.dataset.body));
  const body = { [choice]: shown[choice] };
  saveEdit({ path: form.dataset.project, method: "PATCH", body, done: SAID[choice] });
}

form.addEventListener("change", ({ target }) => save(target));

// On a slow connection, a list can be used before this script has arrived.
for (const list of form.querySelectorAll("select")) {
  if (list.selectedIndex > 0 && !list.selectedOptions[0].defaultSelected) save(list);
}

// Enter in a field ends its editing. It must not start a cleanse.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.target.type !== "number") return;
  event.preventDefault();
  save(event.target);
});

// Another sheet or knowledge base has other columns or domains, so Cleanse waits until they show.
form.addEventListener("submit", async (event) => {
  if (!isSaving()) return;
  event.preventDefault();
  if (await whenSaved()) form.querySelector("#start button")?.click();
});
