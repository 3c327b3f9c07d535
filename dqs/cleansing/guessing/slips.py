"""Whether a text can be a misspelling at all, for when other evidence than the cell says it is."""

from dqs.cleansing.guessing.forms import form, unshared
from dqs.cleansing.guessing.language import is_english


def may_be_slips(cell: str, value: str) -> bool:
    """Of two folded texts. Nothing makes one number, or one real word, a misspelling of another."""
    first, second = form(cell), form(value)
    typed, meant = unshared(first.words, second.words)
    if "".join(typed) == "".join(meant):
        return first.figures == second.figures
    if first.figures != second.figures and _renumbered(cell, value):
        return False
    return bool(meant) and any(not (is_english(word) or word.isdigit()) for word in typed)


def _renumbered(cell: str, value: str) -> bool:
    """Whether digits were added, dropped or changed, but not to a letter typed in their place."""
    pairs = zip(cell, value, strict=False)
    return len(cell) != len(value) or any(a != b and not a.isalpha() for a, b in pairs)
