// Showing the page afresh, in place. Afterwards the document gets the event `refreshed`.
//
//   data-rows   on a table or a list: if the focused row goes, the one in its place is focused
//   data-row    on each of its rows: a key that stays the same from one refresh to the next

import { fetchPage } from "./api.js";
import { morph } from "./morph.js";

let latestRefresh = null;

/** Fetch the page at the present address and show it. Throws a Failure if it cannot be had. */
export function refresh() {
  const started = fetchPage(location.href).then(({ page, url }) => {
    // An answer that was overtaken would show an older state, or another address.
    if (started !== latestRefresh) return latestRefresh;
    if (new URL(url).pathname === location.pathname) show(page);
    else location.replace(url);
  });
  latestRefresh = started;
  return started;
}

/** Return the list that the page is about, which need not be its first. */
export function mainList() {
  return document.querySelector("[data-rows=focus]") ?? document.querySelector("[data-rows]");
}

export function rowsOf(list) {
  return [...(list?.querySelectorAll("[data-row]") ?? [])];
}

/** Focus the row at this position, or the nearest that there is. Tell whether there was one. */
export function focusRow(list, position, options) {
  const rows = rowsOf(list);
  const row = rows[Math.max(0, Math.min(position, rows.length - 1))];
  if (!row) return false;
  row.tabIndex = -1;
  row.focus(options);
  return true;
}

function show(page) {
  const main = document.querySelector("main");
  const focused = document.activeElement;
  const list = focused.closest("[data-rows]");
  const position = rowsOf(list).indexOf(focused.closest("[data-row]"));
  const firstItem = firstItemShown();

  document.title = page.title;
  morph(document.querySelector("meta[name=csrf]"), page.querySelector("meta[name=csrf]"));
  const [menu, freshMenu] = [document, page].map((each) => each.querySelector(".menu"));
  if (menu && freshMenu) morph(menu, freshMenu);
  morph(main, page.querySelector("main"));

  if (!focused.isConnected) {
    // When the last page is emptied the one before it is shown, and the work goes on at its end.
    const wentBack = firstItemShown() < firstItem;
    const stillListed = list?.isConnected && focusRow(list, wentBack ? Infinity : position);
    if (!stillListed) main.focus({ preventScroll: true });
  }
  document.dispatchEvent(new Event("refreshed"));
}

function firstItemShown() {
  return Number(document.querySelector("[data-offset]")?.dataset.offset ?? 0);
}
