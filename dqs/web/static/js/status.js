// The status line at the foot of the window, which says what each action did or why it failed.

import { button, element } from "./elements.js";

const bar = document.getElementById("status-bar");
const statusLine = document.getElementById("status");
const warningLines = document.getElementById("warnings");
const alertLines = document.getElementById("alert");
const CARRIED = "dqs-status";

/** Say what was done. Earlier warnings and errors stay, since they may not have been read yet. */
export function showDone(message, warnings = [], onUndo = null) {
  statusLine.replaceChildren();
  if (message) statusLine.append(element("span", {}, message));
  if (onUndo) {
    const undo = button("Undo", onUndo);
    undo.setAttribute("aria-keyshortcuts", "u");
    statusLine.append(undo);
  }
  warningLines.append(...warnings.map((warning) => element("p", {}, warning)));
}

/** Show a Failure: in `dialog` if that is open, since it covers the status line. */
export function showFailure(failure, { dialog, onRetry } = {}) {
  const note = element("div", { className: "failure" }, ...describe(failure));
  if (onRetry) {
    const retry = () => {
      note.remove();
      onRetry();
    };
    note.append(button("Try again", retry));
  }
  if (dialog?.open) {
    note.setAttribute("role", "alert");
    dialog.querySelector(".failure")?.remove();
    dialog.append(note);
    note.scrollIntoView({ block: "nearest" });
  } else {
    alertLines.append(note);
  }
  return note;
}

/** Empty the status line. An edit that waits to be tried again stays, unless `all` is set. */
export function clearStatus({ all = false } = {}) {
  statusLine.replaceChildren();
  warningLines.replaceChildren();
  for (const note of document.querySelectorAll(".failure")) {
    if (all || !note.querySelector("button")) note.remove();
  }
}

/** Have the next page that opens in this tab say what was done. */
export function carryToNextPage(message, warnings = []) {
  sessionStorage.setItem(CARRIED, JSON.stringify([message, warnings]));
}

function describe(failure) {
  if (failure.isSignedOut) {
    const link = element("a", { href: "/sign-in", target: "_blank" }, "Sign in again");
    return [element("p", {}, "Your session has ended. ", link, " in a new tab, then come back.")];
  }
  return [failure.message, ...(failure.problems ?? [])].map((line) => element("p", {}, line));
}

document.getElementById("dismiss").addEventListener("click", () => clearStatus({ all: true }));

// The style sheets keep other bars, and whatever has the focus, clear of the status line.
new ResizeObserver(() => {
  document.documentElement.style.setProperty("--status-height", `${bar.offsetHeight}px`);
  const { top, bottom } = document.activeElement.getBoundingClientRect();
  const isCovered = top > 0 && top < innerHeight && bottom > bar.getBoundingClientRect().top;
  if (isCovered && document.activeElement.matches("main :not([data-rows])")) {
    document.activeElement.scrollIntoView({ block: "nearest" });
  }
}).observe(bar);

const carried = sessionStorage.getItem(CARRIED);
if (carried) {
  sessionStorage.removeItem(CARRIED);
  showDone(...JSON.parse(carried));
}
