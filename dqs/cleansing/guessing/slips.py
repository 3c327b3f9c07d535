"""Whether a text can be a misspelling at all, for when other evidence than the cell says it is."""

import re

from rapidfuzz.distance import OSA

from dqs.cleansing.guessing.forms import Form, form, unshared
from dqs.cleansing.guessing.language import is_english

_INITIAL = re.compile("[a-z]|[ns][ewo]")  # or a direction


def may_be_slips(cell: str, value: str) -> bool:
    """Of two folded texts. Nothing makes one number, or one real word, a misspelling of another."""
    first, second = form(cell), form(value)
    typed, meant = unshared(first.words, second.words)
    if "".join(typed) == "".join(meant):
        return first.figures == second.figures
    if _renumbered(first, second):
        return False
    return bool(meant) and any(not (is_english(word) or word.isdigit()) for word in typed)


def is_single_slip(cell: str, value: str) -> bool:
    """One edit may well spell a real word. But `E Orange` is no slip for `W Orange`."""
    first, second = form(cell), form(value)
    if OSA.distance(cell, value, score_cutoff=1) > 1 or _renumbered(first, second):
        return False
    typed, meant = unshared(first.words, second.words)
    return not all(_INITIAL.fullmatch(word) for word in typed + meant)


def _renumbered(cell: Form, value: Form) -> bool:
    """Whether digits were added, dropped or changed, but not to a letter typed in their place."""
    if cell.figures == value.figures:
        return False
    pairs = zip(cell.text, value.text, strict=False)
    return len(cell.text) != len(value.text) or any(a != b and not a.isalpha() for a, b in pairs)
