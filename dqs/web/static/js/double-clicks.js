// A double click on a button is one action. By its second click another row may have moved under
// the pointer, or a dialog may have opened there, so that click is dropped wherever it lands.

let beganOnButton = false;

function dropRepeat(event) {
  if (event.detail === 1) {
    beganOnButton = Boolean(event.target.closest("button"));
  } else if (event.detail > 1 && beganOnButton) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

document.addEventListener("mousedown", dropRepeat, { capture: true });
document.addEventListener("click", dropRepeat, { capture: true });

// Holding Enter down would press the button again and again.
document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && event.target.matches("button, input")) {
    event.preventDefault();
  }
});
