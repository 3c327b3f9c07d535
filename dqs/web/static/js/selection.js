// Ticking rows, for the bar of actions on several at once. Shift-click ticks a run of rows.
//
//   data-select            on a row's tick box, whose value is JSON
//   data-select-all        on the tick box for the whole page
//   data-select-none       on a button that unticks them all
//   data-selection-count   on an element that shows how many are ticked

let lastClicked = null;

export function selectedValues() {
  return tickedBoxes().map((box) => JSON.parse(box.value));
}

/** Untick the rows with these values, or all rows. */
export function clearSelection(values = selectedValues()) {
  const cleared = new Set(values.map((value) => JSON.stringify(value)));
  for (const box of tickedBoxes()) {
    if (cleared.has(JSON.stringify(JSON.parse(box.value)))) box.checked = false;
  }
  showCount();
}

function boxes() {
  return [...document.querySelectorAll("[data-select]")];
}

function tickedBoxes() {
  return boxes().filter((box) => box.checked);
}

function showCount() {
  const count = tickedBoxes().length;
  for (const place of document.querySelectorAll("[data-selection-count]")) {
    place.textContent = count.toLocaleString("en");
  }
  for (const all of document.querySelectorAll("[data-select-all]")) {
    all.checked = count > 0 && count === boxes().length;
    all.indeterminate = count > 0 && !all.checked;
  }
}

function tickRun(from, to) {
  const all = boxes();
  const [first, last] = [all.indexOf(from), all.indexOf(to)].sort((a, b) => a - b);
  for (const box of all.slice(first, last + 1)) box.checked = to.checked;
}

document.addEventListener("click", ({ target, shiftKey }) => {
  if (target.matches("[data-select-all]")) {
    for (const box of boxes()) box.checked = target.checked;
  } else if (target.matches("[data-select]")) {
    if (shiftKey && lastClicked?.isConnected) tickRun(lastClicked, target);
    lastClicked = target;
  } else if (target.closest("[data-select-none]")) {
    clearSelection();
  } else {
    return;
  }
  showCount();
});

document.addEventListener("refreshed", showCount);
showCount();
