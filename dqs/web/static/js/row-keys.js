// Working through rows by keyboard. ↓ and ↑, or j and k, move, and go on to the next or previous
// page. Space ticks the row.
//
//   data-rows="focus"    on a table or a list: its first row is focused when the page opens or a
//                        filter is clicked, and the arrows lead to it from outside
//   aria-keyshortcuts    on a button or a link: the key that presses it. One in the focused row
//                        comes first, then one in the status line, and then any outside the rows
//
// Keys that are pressed while an edit is being saved, or a page turned, are taken afterwards.

import { isSaving, whenSaved } from "./edits.js";
import { visit } from "./navigation.js";
import { focusRow, mainList, rowsOf } from "./refresh.js";

const MOVES = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };
const TAKES_KEYS = "input:not([type=checkbox]), select, textarea, dialog *";

const waitingKeys = [];
let isTakingKeys = false;

function focusedRow() {
  return document.activeElement.closest("[data-rows] [data-row]");
}

function currentList() {
  return document.activeElement.closest("[data-rows]") ?? mainList();
}

function controlFor(key) {
  const hasKey = (control) => control.getAttribute("aria-keyshortcuts").split(" ").includes(key);
  const controls = [...document.querySelectorAll("[aria-keyshortcuts]")].filter(hasKey);
  const inRow = (row) => controls.find((control) => control.closest("[data-row]") === row);
  // What the status line offers is about the latest action, so it comes before the page's own.
  const inStatusLine = controls.find((control) => control.closest("#status-bar"));
  return (focusedRow() && inRow(focusedRow())) ?? inStatusLine ?? inRow(null);
}

async function move(step) {
  const rows = rowsOf(currentList());
  const position = focusedRow() ? rows.indexOf(focusedRow()) + step : 0;
  const link = document.querySelector(`.pager a[rel=${step > 0 ? "next" : "prev"}]`);
  if (rows[position] || !link) {
    focusRow(currentList(), position);
  } else {
    await visit(link.href);
    focusRow(currentList(), step > 0 ? 0 : Infinity);
  }
}

async function takeWaitingKeys() {
  if (isTakingKeys) return;
  isTakingKeys = true;
  while (waitingKeys.length) {
    // After a failure or a question, the keys were meant for rows that are not there.
    const hasFailed = isSaving() && !(await whenSaved());
    if (hasFailed || document.querySelector("dialog[open]")) break;
    const key = waitingKeys.shift();
    if (key in MOVES) await move(MOVES[key]);
    else if (key === " ") focusedRow()?.querySelector("[data-select]")?.click();
    else controlFor(key)?.click();
  }
  waitingKeys.length = 0;
  isTakingKeys = false;
}

/** Tell whether a key is ours. Holding a key down moves, but acts only once. */
function isRowKey({ key, target, repeat, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey || target.matches(TAKES_KEYS)) return false;
  if (key.startsWith("Arrow") && key in MOVES) {
    return Boolean(target.closest("[data-rows]") ?? document.querySelector("[data-rows=focus]"));
  }
  if (key in MOVES) return Boolean(currentList());
  if (repeat) return false;
  if (key === " ") return target === focusedRow();
  if (key === "Enter" && target !== focusedRow()) return false;
  return Boolean(controlFor(key)) || (isSaving() && key.length === 1);
}

document.addEventListener("keydown", (event) => {
  if (event.defaultPrevented || !isRowKey(event)) return;
  event.preventDefault();
  if (event.repeat && isTakingKeys) return;
  waitingKeys.push(event.key);
  takeWaitingKeys();
});

// A click anywhere in a row makes it the one that the keys act on.
document.addEventListener("mousedown", ({ target }) => {
  target.closest("[data-rows] [data-row]")?.setAttribute("tabindex", "-1");
});

focusRow(document.querySelector("[data-rows=focus]"), 0, { preventScroll: true });
