// Passwords that are typed twice, and showing a new token once.

import { saveEdit } from "../edits.js";
import { bodyOf } from "../forms.js";

function compareNewPasswords(form) {
  const repeated = form?.querySelector("[data-repeated-password]");
  if (!repeated) return;
  const isSame = repeated.value === form.querySelector("[data-new-password]").value;
  repeated.setCustomValidity(isSame ? "" : "The two passwords differ.");
}

document.addEventListener("input", (event) => compareNewPasswords(event.target.form));
document.addEventListener("opened", (event) => {
  compareNewPasswords(event.target.querySelector("form"));
});

document.addEventListener("submit", async (event) => {
  const dialog = event.target.closest("#make-token");
  if (!dialog) return;
  event.preventDefault();
  const token = await saveEdit({ path: "/tokens", body: bodyOf(event.target), dialog });
  if (token) showOnce(token.secret);
});

function showOnce(secret) {
  const dialog = document.getElementById("new-token");
  const field = document.getElementById("token-secret");
  const copy = document.getElementById("copy-token");
  field.value = secret;
  copy.textContent = "Copy";
  copy.hidden = !navigator.clipboard; // browsers have none without TLS
  copy.onclick = async () => {
    await navigator.clipboard.writeText(secret);
    copy.textContent = "Copied";
  };
  dialog.onclose = () => {
    field.value = "";
    copy.onclick = null;
  };
  dialog.showModal();
  field.select();
}
