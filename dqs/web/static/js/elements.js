// Making elements. A user's text is only ever appended as text, and never read as markup.

/** Make an element with these properties, holding these elements and texts. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function button(label, onclick, className = "") {
  return element("button", { type: "button", className, onclick }, label);
}
