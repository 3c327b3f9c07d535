"""Deciding when two spellings are one value: they are if they have the same key.

Keys are stored, so a change to `key` needs a migration.
"""

import re
from functools import cache
from unicodedata import normalize

# Marks in other scripts, such as Devanagari vowels or the breve of й, make different letters.
# The search is quicker if it finds a mark first, and only then looks back at the letter.
_ACCENTS = re.compile(r"[\u0300-\u036f](?<=[A-Za-z\u0370-\u03ff].)[\u0300-\u036f]*")
_PERIOD_AFTER_LETTER = re.compile(r"(?<=[^\W\d_])\.")
_LETTER_AND_MARKS = re.compile(r"[^\W\d_]([\u0300-\u036f]*)")
_CEDILLA_AS_COMMA = str.maketrans("\u0327", "\u0326")  # Romanian is typed with either
# Strokes that Unicode does not decompose, typographic apostrophes, and invisible characters.
_LOOSE_REPLACEMENTS = str.maketrans("øØłŁđĐı’‘", "oOlLdDi''", "\u00ad\u200b\u2060\ufeff")
_LOOSELY_REPLACED = re.compile(f"[{''.join(map(chr, _LOOSE_REPLACEMENTS))}]")
_LATIN_BLOCKS = range(0x80), range(0xC0, 0x250), range(0x1E00, 0x1F00), range(0x2018, 0x201A)
_LAST_EUROPEAN_LATIN = "\u024f"


def key(text: str, case_sensitive: bool = False) -> str:
    """Return the text by which a value is looked up: in NFC, case folded, and single-spaced."""
    if text.isascii():
        return " ".join((text if case_sensitive else text.lower()).split())
    if not case_sensitive:
        folded = text.casefold()
        # Taking letters apart first is slow. Only the iota subscript, which folds to ι, needs it.
        text = normalize("NFD", text).casefold() if "\u03b9" in folded else folded
    return " ".join(normalize("NFC", text).split())


def without_accents(text_key: str) -> str:
    """Return a key without its accents, strokes and invisible characters."""
    if text_key.isascii():
        return text_key
    text = normalize("NFD", text_key)
    if _LOOSELY_REPLACED.search(text):  # searching is quicker than translating
        text = text.translate(_LOOSE_REPLACEMENTS)
    return " ".join(normalize("NFC", _ACCENTS.sub("", text)).split())


def loose_key(text_key: str) -> str:
    """Remove a key's accents and, unless it is an e-mail address, its periods after letters."""
    if not text_key.isascii():
        text_key = without_accents(text_key)
    if "." in text_key and "@" not in text_key:
        return _PERIOD_AFTER_LETTER.sub("", text_key)
    return text_key


def as_ascii_if_possible(text: str) -> str:
    """Write a text in ASCII if its loose key stays the same, which is then much quicker to make."""
    if text.isascii() or text[0] > _LAST_EUROPEAN_LATIN:  # spares most texts in other scripts
        return text
    plain = text.translate(_ascii_forms())
    return plain if plain.isascii() else text


@cache
def _ascii_forms() -> dict[int, str]:
    """Give each Latin letter's form without accents. Listing ASCII too speeds up `translate`."""
    forms = {code: without_accents(chr(code)) for block in _LATIN_BLOCKS for code in block}
    return {code: form for code, form in forms.items() if form.isascii()}


def accents_conflict(first: str, second: str) -> bool:
    """Tell whether two spellings with one loose key give a letter different accents.

    People leave accents out, but seldom type another: Paraná and Paranã are two places.
    """
    if first.isascii() or second.isascii():
        return False
    pairs = zip(_marks_by_letter(first), _marks_by_letter(second), strict=False)
    return any(marks and other_marks and marks != other_marks for marks, other_marks in pairs)


def _marks_by_letter(text: str) -> list[str]:
    """List the accents of each letter of a text. A letter with none has an empty string."""
    return _LETTER_AND_MARKS.findall(normalize("NFD", key(text)).translate(_CEDILLA_AS_COMMA))
