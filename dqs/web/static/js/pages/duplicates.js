// The views of a match.
//
//   data-skip   on a button in a card: it moves on to the next card, as ↓ does

document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-skip]")) return;
  const card = target.closest("[data-row]");
  card.tabIndex = -1;
  card.focus();
  card.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowDown", bubbles: true }));
});
