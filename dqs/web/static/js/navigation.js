// Searching, filtering, sorting and paging without leaving the page, so that the focus stays.
//
//   data-in-place   on a link, or around links: the page that it leads to is shown in place
//   data-in-place   on a GET form: likewise, when it is submitted
//   data-live       on such a form: it is submitted as the user types or chooses

import { focusRow, mainList, refresh } from "./refresh.js";
import { showFailure } from "./status.js";

const TYPING_PAUSE_MILLISECONDS = 250;

let typingTimer;
let shownAddress = location.pathname + location.search;

/** Show another address of this page. With `replace`, the Back button skips the present one. */
export async function visit(url, { replace = false } = {}) {
  if (replace) history.replaceState(null, "", url);
  else history.pushState(null, "", url);
  await showAddress();
}

async function showAddress() {
  shownAddress = location.pathname + location.search;
  await refresh().catch(showFailure);
}

/** Let the forms show what the address says, and no longer what was typed in them. */
function resetForms() {
  for (const form of document.querySelectorAll("form[data-in-place]")) {
    if (!form.contains(document.activeElement)) form.reset();
  }
}

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[href][data-in-place], [data-in-place] a[href]");
  if (!link || link.pathname !== location.pathname) return;
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  const turnsPage = link.closest(".pager");
  await visit(link.href);
  resetForms();
  if (turnsPage) mainList()?.scrollIntoView();
  // After a click the row keys should work at once. Whoever pressed Enter keeps their place.
  const wasClicked = event.detail > 0;
  if (wasClicked && document.activeElement === link) {
    focusRow(document.querySelector("[data-rows=focus]"), 0, { preventScroll: true });
  }
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[data-in-place]")) return;
  event.preventDefault();
  clearTimeout(typingTimer);
  const filled = [...new FormData(form, event.submitter)].filter(([, value]) => value !== "");
  visit(`?${new URLSearchParams(filled)}`, { replace: form.matches("[data-live]") });
});

document.addEventListener("input", ({ target }) => {
  if (!target.form?.matches("[data-live]")) return;
  clearTimeout(typingTimer);
  const pause = target.matches("select, [type=checkbox]") ? 0 : TYPING_PAUSE_MILLISECONDS;
  typingTimer = setTimeout(() => target.form?.requestSubmit(), pause);
});

addEventListener("popstate", async () => {
  if (location.pathname + location.search === shownAddress) return; // a link within the page
  await showAddress();
  for (const form of document.querySelectorAll("form[data-in-place]")) form.reset();
});
