// Fields that come and go with another's value, and text areas that act as one-line fields.
//
//   data-when="kind: synonym error"   on a part of a form: it is shown, and its fields are sent,
//                                     only while the field `kind` has one of these values
//   data-enter-submits                on a text area: Enter submits, and Shift+Enter starts a line

function showWhatApplies() {
  for (const part of document.querySelectorAll("[data-when]")) {
    const [name, values] = part.dataset.when.split(": ");
    const field = part.closest("form").elements[name];
    const value = field.type === "checkbox" ? String(field.checked) : field.value;
    part.hidden = !values.split(" ").includes(value);
    for (const inner of part.querySelectorAll("input, select, textarea")) {
      inner.disabled = part.hidden;
    }
  }
}

for (const name of ["change", "opened", "refreshed"]) {
  document.addEventListener(name, showWhatApplies, { capture: true });
}
// The event comes before the fields are reset.
document.addEventListener("reset", () => setTimeout(showWhatApplies));
showWhatApplies();

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  if (!event.target.matches("[data-enter-submits]")) return;
  event.preventDefault();
  if (!event.repeat && event.target.value.trim()) event.target.form.requestSubmit();
});
