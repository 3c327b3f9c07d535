// Saying what an edit's author saw, so that the API can refuse to overwrite a colleague's change.
//
//   data-seen   on <main>: the newest entry of the knowledge base's history that the page shows

const ownEdits = [];

export function seenNow() {
  return document.querySelector("main").dataset.seen;
}

/** The header for an edit that was made on seeing `seen`. Own edits since then count as seen. */
export function seenHeader(seen) {
  if (!seen) return {};
  return { "Dqs-Seen": [seen, ...ownEdits.filter((id) => id > Number(seen))].join(",") };
}

/** Note the entry that an edit made in the history, if any. Return the request that undoes it. */
export function noteOwnEdit(path, responseHeaders) {
  const ids = responseHeaders.get("Dqs-Edit")?.split(",").map(Number);
  const kbPath = path.match(/^\/kbs\/[^/]+/)?.[0];
  if (!ids || !kbPath) return null;
  ownEdits.push(...ids);
  return ids.length === 1 ? { path: `${kbPath}/undo`, body: { id: ids[0] } } : null;
}
