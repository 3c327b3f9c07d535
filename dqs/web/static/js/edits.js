// The queue of edits. They are sent one at a time and in order, so that none is dropped.

import { callApiForHeaders, Failure } from "./api.js";
import { ask, openerOf } from "./dialogs.js";
import { focusRow, refresh, rowsOf } from "./refresh.js";
import { noteOwnEdit, seenHeader, seenNow } from "./seen.js";
import { carryToNextPage, clearStatus, showDone, showFailure } from "./status.js";

const pending = [];
let isLeaving = false;
let tail = Promise.resolve();

/**
 * Send an edit after those before it, say what it did, and refresh the page.
 *
 * An edit has `path`, and may have `method`, `body`, `seen` (see seen.js), `done` (what to say if the answer
 * has no message), `next` (a page to open instead) and `dialog` (which is closed on success, and
 * shows a failure). In `done` and `next`, {name} stands for that field of the answer.
 * Resolves to the answer, or to null if the edit failed or repeats the one that is being saved.
 */
export function saveEdit(edit) {
  const signature = JSON.stringify([edit.method, edit.path, edit.body]);
  if (pending.at(-1) === signature) return Promise.resolve(null);
  if (!isSaving()) clearStatus();
  pending.push(signature);
  document.body.classList.add("saving");
  const seen = edit.seen ?? seenNow();
  tail = tail
    .then(() => carryOut({ ...edit, seen }))
    .catch((error) => {
      reportError(error); // a fault of the script must not stop the edits that follow
      return null;
    })
    .finally(() => {
      pending.shift();
      document.body.classList.toggle("saving", isSaving());
    });
  return tail;
}

export function isSaving() {
  return pending.length > 0;
}

/** Wait for the edits that are queued. Resolves to the last one's answer, or null if it failed. */
export function whenSaved() {
  return tail;
}

async function carryOut(edit) {
  let answer;
  try {
    answer = await send(edit);
  } catch (failure) {
    if (!(failure instanceof Failure)) throw failure;
    await report(failure, edit);
    return null;
  }
  if (answer === null) return null;

  const message = answer.message ?? filledIn(edit.done ?? "", answer, String);
  if (edit.next) {
    carryToNextPage(message, answer.warnings);
    isLeaving = true;
    location.assign(filledIn(edit.next, answer, encodeURIComponent));
    return answer;
  }
  edit.dialog?.close();
  const rowsBefore = rowsOf(document);
  await refresh().catch(showFailure);
  if (edit.isUndo) focusReturnedRow(rowsBefore);
  const onUndo = answer.undo && !edit.isUndo && (() => undo(answer.undo));
  showDone(message, answer.warnings, onUndo);
  return answer;
}

function undo(request) {
  saveEdit({ ...request, done: "Undone.", isUndo: true });
}

function focusReturnedRow(rowsBefore) {
  const position = rowsOf(document).findIndex((row) => !rowsBefore.includes(row));
  if (position >= 0) focusRow(document, position);
}

/** Send an edit. If its refusal offers choices, ask, and send it again with the chosen fields. */
async function send({ path, method = "POST", body, seen }) {
  try {
    const { answer, headers } = await callApiForHeaders(path, {
      method,
      body,
      headers: seenHeader(seen),
    });
    const undoByHistory = noteOwnEdit(path, headers);
    return { ...answer, undo: answer.undo ?? undoByHistory };
  } catch (failure) {
    if (!failure.choices?.length) throw failure;
    const choice = await ask(failure.message, failure.choices);
    return choice && send({ path, method, seen, body: { ...body, ...choice.body } });
  }
}

async function report(failure, edit) {
  // After a conflict the page is stale, and the steward needs to see what is there now.
  if ([404, 409].includes(failure.status)) {
    await refresh().catch(() => {});
    if (openerOf(edit.dialog)) openerOf(edit.dialog).dataset.seen = seenNow();
  }
  const tryAgain = async () => {
    await refresh().catch(() => {}); // a new session has a new token, which the page carries
    saveEdit(edit);
  };
  const mayWorkLater = failure.isPassing || failure.isSignedOut || failure.status === 403;
  showFailure(failure, { dialog: edit.dialog, onRetry: mayWorkLater && tryAgain });
}

function filledIn(template, answer, write) {
  return template.replace(/\{(\w+)\}/g, (_, name) => write(answer[name]));
}

addEventListener("beforeunload", (event) => {
  if (isSaving() && !isLeaving) event.preventDefault();
});
