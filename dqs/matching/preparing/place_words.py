"""Spelling out the short forms that the names of places and streets have, inside any text."""

import pyarrow as pa
import pyarrow.compute as pc

from dqs.matching.preparing.words import replaced, words_only

_DIRECTIONS = {"n": "north", "s": "south", "e": "east", "w": "west"}
_LONG_FORMS = {
    "ave": "avenue",
    "blvd": "boulevard",
    "ft": "fort",
    "hts": "heights",
    "hwy": "highway",
    "ln": "lane",
    "mt": "mount",
    "pkwy": "parkway",
    "rd": "road",
}
_MAY_HAVE_A_SHORT_FORM = rf"\b(st|saint|dr|{'|'.join(_LONG_FORMS)})\b"


def text_form(texts: pa.Array) -> pa.Array:
    """Keep the words of folded texts, and write `ft. worth` as `fort worth`."""
    may_change = pc.match_substring_regex(texts, _MAY_HAVE_A_SHORT_FORM)
    # `Galaxy S9+` is not `Galaxy S9`.
    words = words_only(replaced(texts, r"(\w)\+( |$)|(\w) \+$", r"\1\3 plus "))
    words = pc.replace_with_mask(words, may_change, _spelt_out(words.filter(may_change)))
    return _with_directions(words)


def _with_directions(texts: pa.Array) -> pa.Array:
    """Write `e hartford` as `east hartford` if that is among the texts, as `east smith` is not."""
    has_initial = pc.match_substring_regex(texts, r"^[nsew] \pL")
    short_forms = long_forms = texts.filter(has_initial)
    for initial, direction in _DIRECTIONS.items():
        long_forms = replaced(long_forms, f"^{initial} ", f"{direction} ")
    is_met = pc.is_in(long_forms, texts.filter(pc.is_in(texts, long_forms)))
    return pc.replace_with_mask(texts, has_initial, pc.if_else(is_met, long_forms, short_forms))


def _spelt_out(texts: pa.Array) -> pa.Array:
    # Beside a number, a short form is rather a unit or part of a code, as in `6 ft`.
    for short, long in _LONG_FORMS.items():
        texts = replaced(texts, rf"(^|\pL ){short}( \pL|$)", rf"\1{long}\2")
    texts = replaced(texts, r"(\pL) dr( \pL|$)", r"\1 drive\2")
    # After the first word, `St` can be either word, so all three are written alike.
    texts = replaced(texts, r"(\pL) (?:st|saint)( \pL|$)", r"\1 street\2")
    return replaced(texts, r"^st (\pL)", r"saint \1")
