// Following work that runs in the background, through network cuts and restarts.
//
//   data-poll   on any element: the page is refreshed for as long as it has such an element.
//               Its value may give the milliseconds between refreshes

import { refresh } from "./refresh.js";
import { showFailure } from "./status.js";

const USUAL_MILLISECONDS = 700;
const MILLISECONDS_AFTER_FAILURE = 2000;

let timer;
let failureNote = null;

function schedule(milliseconds) {
  clearTimeout(timer);
  const marker = document.querySelector("[data-poll]");
  if (!marker) return;
  timer = setTimeout(poll, milliseconds ?? (Number(marker.dataset.poll) || USUAL_MILLISECONDS));
}

async function poll() {
  try {
    await refresh();
  } catch (failure) {
    if (failure.isPassing) failure.message = "The server does not answer. Still trying…";
    if (!failureNote?.isConnected) failureNote = showFailure(failure);
    if (failure.isPassing || failure.isSignedOut) schedule(MILLISECONDS_AFTER_FAILURE);
  }
}

document.addEventListener("refreshed", () => {
  failureNote?.remove();
  schedule();
});
schedule();
