// The sign-in form. It shows a refusal beside its fields, since that is no ended session.

import { callApi } from "../api.js";
import { bodyOf } from "../forms.js";

const form = document.getElementById("sign-in");
const refusal = document.getElementById("refusal");
let isSending = false;

form?.querySelector("button").removeAttribute("disabled");
form?.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (isSending) return;
  isSending = true;
  refusal.hidden = true;
  try {
    await callApi("/sign-in", { method: "POST", body: bodyOf(form) });
    location.replace(form.dataset.wanted);
  } catch (failure) {
    refusal.textContent = failure.message;
    refusal.hidden = false;
    form.elements.password.select();
    isSending = false;
  }
});
