// Changing the page to match a fresh copy of it, touching only what differs.
//
// An element that stays keeps its focus, its scroll position and what was typed or ticked in it.
// Elements are recognised by `id` or `data-row`, and others by their order.
//
//   data-keep   on an element whose content belongs to a script: it is left alone

// What the user or a script has set, and the server knows nothing of.
const OWN_ATTRIBUTES = ["open", "tabindex", "aria-expanded", "aria-activedescendant"];

/** Make `current` look like `fresh`, which may be taken apart. */
export function morph(current, fresh) {
  if (current.nodeType !== Node.ELEMENT_NODE) {
    if (current.nodeValue !== fresh.nodeValue) current.nodeValue = fresh.nodeValue;
  } else if (!current.matches("dialog[open], [data-keep]")) {
    morphAttributes(current, fresh);
    morphChildren(current, fresh);
  }
}

function morphAttributes(current, fresh) {
  for (const name of current.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !OWN_ATTRIBUTES.includes(name)) current.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (name !== "open" && current.getAttribute(name) !== value) current.setAttribute(name, value);
  }
}

function morphChildren(current, fresh) {
  const unmatched = Map.groupBy(current.childNodes, identityOf);
  const pairs = [...fresh.childNodes].map((child) => ({
    child,
    match: unmatched.get(identityOf(child))?.shift(),
  }));
  // Moving an element takes its focus away. With the leavers gone first, few need to move.
  for (const leaver of [...unmatched.values()].flat()) leaver.remove();

  let next = current.firstChild;
  for (const { child, match } of pairs) {
    if (match === next) next = next.nextSibling;
    else if (match?.nodeType === Node.TEXT_NODE || !match)
      current.insertBefore(match ?? child, next);
    else next = bringForward(match, next);
    if (match) morph(match, child);
  }
}

/** Put `match` where `next` is, without moving an open dialog. Return the node that follows it. */
function bringForward(match, next) {
  const parent = match.parentNode;
  if (!match.contains(document.activeElement) && !match.matches?.("dialog[open]")) {
    parent.insertBefore(match, next);
    return next;
  }
  const between = [];
  for (let node = next; node !== match; node = node.nextSibling) between.push(node);
  match.after(...between);
  return match.nextSibling;
}

function identityOf(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeName;
  // A form's `id` property is its field of that name, if it has one.
  const key = node.getAttribute("id") ?? node.getAttribute("data-row");
  const likeness = key ?? node.getAttribute("name") ?? node.classList[0] ?? "";
  return `${node.nodeName} ${likeness}`;
}
