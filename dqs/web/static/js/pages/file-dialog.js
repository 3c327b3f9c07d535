// The dialogs of templates/file_dialog.html, which preview a file before it is used. Each change of
// the file or of an option gets a new preview. The fields are sent as the query.
//
//   data-preview   on the form: the route that previews the file
//   data-send      the route that uses it, if there is one, and data-next a page to open afterwards
//   data-heads     the headings of the preview's table. The last one takes any further cells
//   data-column    on a list: it offers the file's columns. A value is put after each, with `=`
//   data-columns   on a fieldset: its template is repeated for each column. With a field's name
//                  as its value, it offers only the columns besides the one chosen in that field

import { callApi } from "../api.js";
import { openerOf } from "../dialogs.js";
import { saveEdit } from "../edits.js";
import { element } from "../elements.js";

const TYPING_PAUSE_MILLISECONDS = 300;
const NOT_IN_QUERY = ["file", "pasted", "header"];
const PROBLEMS_IN_SIGHT = 3;
const HEADER_HINT =
  "If the first row names the columns, tick “The first row is a header”. You can then choose them.";

let latestPreview = 0;
let typingTimer;

const part = (form, name) => form.querySelector(`[data-part=${name}]`);

/** The chosen file, or else the pasted rows as a file, or null. */
function chosenFile(form) {
  const { file, pasted } = form.elements;
  if (file.files.length) return file.files[0];
  return pasted?.value.trim() ? new File([pasted.value], "the pasted list") : null;
}

function pathOf(form, route, { header = form.elements.header?.checked ?? null } = {}) {
  const query = new URLSearchParams({ name: chosenFile(form).name });
  for (const [name, value] of new FormData(form)) {
    if (value && !NOT_IN_QUERY.includes(name)) query.append(name, value);
  }
  // A spreadsheet copies cells with tabs between them, so a comma is part of a value.
  if (!form.elements.file.files.length && !query.has("delimiter")) query.set("delimiter", "tab");
  if (header !== null) query.set("header", header);
  return `${route}?${query}`;
}

async function fetchPreview(form, options) {
  try {
    const path = pathOf(form, form.dataset.preview, options);
    return await callApi(path, { method: "POST", body: chosenFile(form) });
  } catch (failure) {
    return { sheets: [], heading: [], first_rows: [], notes: [], problems: [failure.message] };
  }
}

/**
 * Preview the file. With `findsHeader`, dqs is asked first whether there is one. With
 * `findsColumns`, the choice of columns is made anew.
 */
async function preview(form, { findsHeader = false, findsColumns = false } = {}) {
  const number = ++latestPreview;
  const { file, pasted, header } = form.elements;
  allowSending(form, false);
  if (pasted) pasted.parentElement.hidden = file.files.length > 0;
  part(form, "options").hidden = !chosenFile(form);
  part(form, "preview").replaceChildren(chosenFile(form) ? "Reading…" : "");
  if (findsColumns) offerColumns(form, []);
  if (!chosenFile(form)) return;

  let answer = await fetchPreview(form, findsHeader ? { header: null } : {});
  if (header && findsHeader && number === latestPreview) {
    header.checked = answer.heading.length > 0;
    if (!answer.first_rows.length) answer = await fetchPreview(form);
  }
  if (number !== latestPreview) return;
  offerSheets(form, answer.sheets);
  if (findsColumns) offerColumns(form, answer.heading.filter(Boolean));
  show(form, answer);
}

function allowSending(form, isAllowed) {
  if (part(form, "send")) part(form, "send").disabled = !isAllowed;
}

function offerSheets(form, sheets) {
  const list = form.elements.sheet;
  if (!list) return;
  list.parentElement.hidden = sheets.length < 2;
  if (list.length || !sheets.length) return;
  list.append(new Option("Auto", ""), ...sheets.map((name) => new Option(name, name)));
}

function offerColumns(form, columns) {
  for (const list of form.querySelectorAll("select[data-column]")) {
    const ending = list.dataset.column && `=${list.dataset.column}`;
    const options = columns.map((name) => new Option(name, name + ending));
    list.replaceChildren(list.options[0], ...options);
    list.selectedIndex = 0;
    list.parentElement.hidden = columns.length < 2;
  }
  for (const group of form.querySelectorAll("[data-columns]")) {
    const template = group.querySelector("template");
    group.lastElementChild.replaceChildren(...columns.map((name) => fieldFor(name, template)));
  }
  hideChosenColumns(form);
}

/** Make a column's tick box, or its list of domains, in which `data-same` stands for its name. */
function fieldFor(column, template) {
  const label = template.content.firstElementChild.cloneNode(true);
  label.querySelector("span").textContent = column;
  if (label.control.type === "checkbox") label.control.value = column;
  for (const option of label.querySelectorAll("option")) {
    option.value = `${column}=${"same" in option.dataset ? column : option.value}`;
  }
  return label;
}

function hideChosenColumns(form) {
  for (const group of form.querySelectorAll("[data-columns]")) {
    const chosen = form.elements[group.dataset.columns]?.value;
    group.hidden = chosen === "" || !group.elements.length;
    for (const field of group.elements) {
      field.disabled = group.hidden || field.value === chosen;
      field.parentElement.hidden = field.disabled;
    }
  }
}

function show(form, { summary, first_rows: firstRows, problems, notes }) {
  const line = (text, className) => element("p", { className }, text);
  const mayHaveHeader = problems.length > 0 && form.elements.header?.checked === false;
  part(form, "preview").replaceChildren(
    element("strong", {}, problems.length ? "This cannot be used yet." : summary),
    ...(mayHaveHeader ? [line(HEADER_HINT, "notice")] : []),
    ...(problems.length ? [listOf(problems)] : []),
    ...(firstRows.length ? [tableOf(JSON.parse(form.dataset.heads), firstRows)] : []),
    ...notes.map((text) => line(text, "notice warn")),
  );
  allowSending(form, problems.length === 0);
}

/** Show the first problems, and fold the others away so that the buttons stay in sight. */
function listOf(problems) {
  const lines = problems.map((text) => element("p", {}, text));
  const folded = lines.splice(PROBLEMS_IN_SIGHT);
  if (folded.length) lines.push(element("details", {}, element("summary", {}, "More"), ...folded));
  return element("div", { className: "notice bad" }, ...lines);
}

function tableOf(heads, rows) {
  const rowOf = (tag, texts) => element("tr", {}, ...texts.map((text) => element(tag, {}, text)));
  const last = heads.length - 1;
  const lines = rows.map((cells) =>
    rowOf("td", [...cells.slice(0, last), cells.slice(last).filter(Boolean).join(" · ")]),
  );
  const table = element(
    "table",
    {},
    element("thead", {}, rowOf("th", heads)),
    element("tbody", {}, ...lines),
  );
  return element(
    "div",
    { className: "table", tabIndex: 0, role: "region", ariaLabel: "Preview" },
    table,
  );
}

function startAnew(form) {
  form.elements.sheet?.replaceChildren();
  preview(form, { findsHeader: true, findsColumns: true });
}

document.addEventListener("opened", ({ target }) => {
  const form = target.querySelector("form[data-preview]");
  if (form) startAnew(form);
});

document.addEventListener("input", ({ target }) => {
  const { form } = target;
  if (!form?.dataset.preview || target.name === "new_name") return;
  clearTimeout(typingTimer);
  allowSending(form, false);
  if (target.name === "pasted") {
    latestPreview++;
    typingTimer = setTimeout(startAnew, TYPING_PAUSE_MILLISECONDS, form);
  } else if (target.name === "file") {
    startAnew(form);
  } else if (target.closest("[data-reading]")) {
    const { header } = form.elements;
    if (header && target.name === "header_row" && target.value) header.checked = true;
    preview(form, { findsHeader: target.name === "sheet", findsColumns: true });
  } else {
    hideChosenColumns(form);
    preview(form);
  }
});

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.preview) return;
  event.preventDefault();
  if (!form.dataset.send) return;
  const dialog = form.closest("dialog");
  const { seen } = openerOf(dialog).dataset;
  const path = pathOf(form, form.dataset.send);
  await saveEdit({ path, body: chosenFile(form), dialog, seen, next: form.dataset.next });
  // After a clash with a colleague's edit, the preview is of an older draft.
  if (dialog.open && openerOf(dialog).dataset.seen !== seen) preview(form);
});
