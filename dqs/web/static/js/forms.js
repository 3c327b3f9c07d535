// Turning a form into a JSON body.
//
// A field's name is its key. `a.b` is the key `b` of the object `a`, and `a[]` joins the list `a`.
// A tick box is true or false, but in a list it gives its value if it is ticked. An empty field is
// left out. `a[].b` is the key `b` of each object that the list `a` holds already.
//
//   data-empty   on a field: the JSON to send when it is empty, such as "" or null
//   data-lines   on a text area: a list of its lines that are not blank
//   data-json    on a field: its value is JSON

/** Add a form's fields to `body`, and return it. */
export function bodyOf(form, body = {}) {
  for (const field of fieldsOf(form)) {
    const value = jsonOf(field);
    if (value !== undefined) put(body, field.name, value);
  }
  return body;
}

export function put(body, name, value) {
  const dot = name.indexOf(".");
  if (name.includes("[].") && name.indexOf("[].") < dot) {
    for (const item of body[name.slice(0, dot - "[]".length)]) item[name.slice(dot + 1)] = value;
  } else if (name.endsWith("[]") && dot < 0) {
    const listName = name.slice(0, -"[]".length);
    body[listName] = [...(body[listName] ?? []), ...[value].flat()];
  } else if (dot > 0) {
    const objectName = name.slice(0, dot);
    body[objectName] = { ...body[objectName], [name.slice(dot + 1)]: value };
  } else {
    body[name] = value;
  }
}

/** Note what each field holds, as a Map. */
export function stateOf(form) {
  return new Map(fieldsOf(form).map((field) => [field, field[stateProperty(field)]]));
}

export function restore(state) {
  for (const [field, value] of state) field[stateProperty(field)] = value;
}

/** Let the fields show what the server rendered, except those that have changed since `sent`. */
export function resetUnchanged(form, sent) {
  const changed = [...stateOf(form)].filter(([field, value]) => sent.get(field) !== value);
  form.reset();
  restore(changed.filter(([field]) => sent.has(field)));
}

function fieldsOf(form) {
  return [...form.elements].filter(
    (field) => field.name && field.matches(":is(input, select, textarea):enabled:not([type=file])"),
  );
}

function stateProperty(field) {
  return ["checkbox", "radio"].includes(field.type) ? "checked" : "value";
}

function jsonOf(field) {
  if (field.type === "checkbox" && !field.name.endsWith("[]")) return field.checked;
  if (stateProperty(field) === "checked" && !field.checked) return undefined;
  if (field.value === "") return field.dataset.empty && JSON.parse(field.dataset.empty);
  if ("json" in field.dataset) return JSON.parse(field.value);
  if ("lines" in field.dataset) return field.value.split("\n").filter((line) => line.trim());
  return field.type === "number" ? field.valueAsNumber : field.value;
}
