"""Whether a text can be a misspelling at all, for when other evidence than the cell says it is."""

import re

from rapidfuzz.distance import OSA, LCSseq, Postfix

from dqs.cleansing.guessing.forms import Form, form, unshared
from dqs.cleansing.guessing.language import is_english

_INITIAL = re.compile("[a-z]|[ns][ewo]|[ivx]+")  # or a direction, or a Roman numeral
# The short forms in the names of places lie one edit apart, and `Mt` is no slip for `Ft`.
_SHORT_FORM = re.compile(
    "[fmps]t|ste|mtn|[lp]k|h[lt]s|vl[gy]|[bcd]r|ct|ctr|cty|rd|bch|boro|crk|jct|spgs?|sta|twp"
)
_WORD_SHARE = 0.5  # of a word's length, the edits that may have left it that word


def may_be_slips(cell: str, value: str) -> bool:
    """Of two folded texts. Nothing makes one number, or one word, a misspelling of another.

    So each word that differs must be a misspelling, or a short form, of one of the value's. A word
    that is added, dropped or replaced makes another name, even if it is written `S` or `Vlg`.
    """
    first, second = form(cell), form(value)
    typed, meant = unshared(first.words, second.words)
    if "".join(typed) == "".join(meant):
        return first.figures == second.figures
    if _renumbered(first, second) or not meant:
        return False
    if all(is_english(word) or word.isdigit() for word in typed):
        return False
    if len(typed) == len(meant):
        return all(map(_may_stand_for, typed, meant))
    return _is_respaced(typed, meant)


def is_single_slip(cell: str, value: str) -> bool:
    """One edit may well spell a real word. But `E Orange` is no slip for `W Orange`."""
    first, second = form(cell), form(value)
    if OSA.distance(cell, value, score_cutoff=1) > 1 or _renumbered(first, second):
        return False
    typed, meant = unshared(first.words, second.words)
    if len(second.words) > 1 and typed and all(map(_SHORT_FORM.fullmatch, typed + meant)):
        return False
    return not all(_INITIAL.fullmatch(word) for word in typed + meant)


def _may_stand_for(typed: str, meant: str) -> bool:
    distance = OSA.distance(typed, meant)
    if any(kind.fullmatch(typed) and kind.fullmatch(meant) for kind in (_INITIAL, _SHORT_FORM)):
        return False
    if distance == 1 or _is_short_for(typed, meant):
        return True
    is_a_word = is_english(typed) or _SHORT_FORM.fullmatch(typed)
    if is_a_word or distance > _WORD_SHARE * len(meant):
        return False
    return not _has_another_syllable(typed, meant, distance)


def _has_another_syllable(typed: str, meant: str, distance: int) -> bool:
    """Slips are scattered. Edits side by side at the start make another name: `Parkchester`."""
    start = max(len(typed), len(meant)) - Postfix.similarity(typed, meant)
    return typed[0] != meant[0] and start <= distance + 1


def _is_short_for(typed: str, meant: str) -> bool:
    """As `hts` is for `heights`: its first letter, and some of the others in order."""
    is_inside = LCSseq.similarity(typed, meant) == len(typed)
    return is_inside and typed[0] == meant[0] and (len(typed) <= 4 or not is_english(typed))


def _is_respaced(typed: list[str], meant: list[str]) -> bool:
    """Whether words ran together or apart, and none came or went in doing so."""
    longer, shorter = (typed, meant) if len(typed) > len(meant) else (meant, typed)
    whole = "".join(shorter)
    distance = OSA.distance("".join(longer), whole)
    without_one = ("".join(longer[:at] + longer[at + 1 :]) for at in range(len(longer)))
    return all(OSA.distance(rest, whole) > distance for rest in without_one) and (
        distance <= _WORD_SHARE * len(whole)
    )


def _renumbered(cell: Form, value: Form) -> bool:
    """Whether digits were added, dropped or changed, but not to a letter typed in their place."""
    if cell.figures == value.figures:
        return False
    pairs = zip(cell.text, value.text, strict=False)
    return len(cell.text) != len(value.text) or any(a != b and not a.isalpha() for a, b in pairs)
