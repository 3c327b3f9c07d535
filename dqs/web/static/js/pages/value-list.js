// Importing a list of values. Each change of the file or of an option gets a new preview.

import { callApi } from "../api.js";
import { openerOf } from "../dialogs.js";
import { saveEdit } from "../edits.js";
import { element } from "../elements.js";

const TYPING_PAUSE_MILLISECONDS = 300;
const READING_OPTIONS = ["sheet", "encoding", "delimiter", "quotes", "header_row"];

const form = document.getElementById("import-form");
const part = (name) => document.getElementById(`import-${name}`);
let latestPreview = 0;
let typingTimer;

/** The chosen file, or else the pasted rows as a file, or null. */
function chosenList() {
  const { file, pasted } = form.elements;
  if (file.files.length) return file.files[0];
  return pasted.value.trim() ? new File([pasted.value], "the pasted list") : null;
}

function pathOf(route, { header = form.elements.header.checked } = {}) {
  const query = new URLSearchParams({ name: chosenList().name });
  // A spreadsheet copies cells with tabs between them, so a comma is part of a value.
  if (!form.elements.file.files.length) query.set("delimiter", "tab");
  if (header !== null) query.set("header", header);
  const data = new FormData(form);
  for (const name of READING_OPTIONS) if (data.get(name)) query.set(name, data.get(name));
  if (data.get("leading")) {
    query.set("leading", data.get("leading"));
    for (const column of data.getAll("synonyms")) {
      if (column !== data.get("leading")) query.append("synonyms", column);
    }
  }
  return `${form.dataset.domain}/${route}?${query}`;
}

async function fetchPreview(options) {
  try {
    return await callApi(pathOf("preview-values", options), { method: "POST", body: chosenList() });
  } catch (failure) {
    return { sheets: [], heading: [], first_rows: [], notes: [], problems: [failure.message] };
  }
}

/**
 * Preview the list. With `findsHeader`, dqs is asked first whether there is one. With
 * `findsColumns`, the choice of columns is made anew.
 */
async function preview({ findsHeader = false, findsColumns = false } = {}) {
  const number = ++latestPreview;
  part("button").disabled = true;
  part("pasted").hidden = form.elements.file.files.length > 0;
  part("options").hidden = !chosenList();
  part("preview").replaceChildren(chosenList() ? "Reading…" : "");
  if (findsColumns) offerColumns([]);
  if (!chosenList()) return;

  let answer = await fetchPreview(findsHeader ? { header: null } : {});
  if (findsHeader && number === latestPreview) {
    form.elements.header.checked = answer.heading.length > 0;
    if (!answer.first_rows.length) answer = await fetchPreview();
  }
  if (number !== latestPreview) return;
  offerSheets(answer.sheets);
  if (findsColumns) offerColumns(answer.heading);
  show(answer);
}

function offerSheets(sheets) {
  part("sheet").hidden = sheets.length < 2;
  if (form.elements.sheet.length) return;
  const options = sheets.map((name) => new Option(name, name));
  if (options.length) form.elements.sheet.append(new Option("Auto", ""), ...options);
}

function offerColumns(heading) {
  const columns = heading.length > 1 ? heading.filter(Boolean) : [];
  part("leading").hidden = !columns.length;
  part("synonyms").hidden = true;
  const options = columns.map((name) => new Option(name, name));
  form.elements.leading.replaceChildren(new Option("The first column", ""), ...options);
  part("synonyms").lastElementChild.replaceChildren(...columns.map(synonymBox));
}

function synonymBox(column) {
  const box = element("input", { type: "checkbox", name: "synonyms", value: column });
  return element("label", { className: "check" }, box, column);
}

function show({ rows, added, first_rows: firstRows, problems, notes }) {
  const line = (text, className) => element("p", { className }, text);
  const summary = problems.length
    ? "Nothing can be imported yet."
    : `${counted(rows, "row")} would add ${counted(added, "value")}.`;
  part("preview").replaceChildren(
    element("strong", {}, summary),
    ...(firstRows.length ? [tableOf(firstRows)] : []),
    ...problems.map((text) => line(text, "notice bad")),
    ...notes.map((text) => line(text, "notice warn")),
  );
  part("button").disabled = problems.length > 0;
}

function tableOf(rows) {
  const rowOf = (tag, ...texts) =>
    element("tr", {}, ...texts.map((text) => element(tag, {}, text)));
  const lines = rows.map(([leading, ...rest]) =>
    rowOf("td", leading, rest.filter(Boolean).join(" · ")),
  );
  const table = element(
    "table",
    {},
    element("thead", {}, rowOf("th", "Leading value", "Synonyms")),
    element("tbody", {}, ...lines),
  );
  return element(
    "div",
    { className: "table", tabIndex: 0, role: "region", ariaLabel: "First rows" },
    table,
  );
}

function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

function startAnew() {
  form.elements.sheet.replaceChildren();
  preview({ findsHeader: true, findsColumns: true });
}

form?.closest("dialog").addEventListener("opened", startAnew);

form?.addEventListener("input", ({ target }) => {
  clearTimeout(typingTimer);
  part("button").disabled = true;
  if (target.name === "pasted") {
    latestPreview++;
    typingTimer = setTimeout(startAnew, TYPING_PAUSE_MILLISECONDS);
  } else if (target.name === "file") {
    startAnew();
  } else if (["leading", "synonyms"].includes(target.name)) {
    part("synonyms").hidden = !form.elements.leading.value;
    for (const box of part("synonyms").elements) {
      box.parentElement.hidden = box.value === form.elements.leading.value;
    }
    preview();
  } else {
    if (target.name === "header_row" && target.value) form.elements.header.checked = true;
    preview({ findsHeader: target.name === "sheet", findsColumns: true });
  }
});

form?.addEventListener("submit", (event) => {
  event.preventDefault();
  const dialog = form.closest("dialog");
  const { seen } = openerOf(dialog).dataset;
  saveEdit({ path: pathOf("import-values"), body: chosenList(), dialog, seen });
});
