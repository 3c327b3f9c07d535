// Sending a review sheet that was filled in.

import { openerOf } from "../dialogs.js";
import { saveEdit } from "../edits.js";

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.id !== "sheet-form") return;
  event.preventDefault();
  const [file] = form.elements.sheet.files;
  const dialog = form.closest("dialog");
  const path = `${form.dataset.route}?${new URLSearchParams({ name: file.name })}`;
  saveEdit({ path, body: file, dialog, seen: openerOf(dialog).dataset.seen });
});
