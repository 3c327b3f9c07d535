"""When two spellings are one value."""

import re
from unicodedata import normalize

# Marks in other scripts, such as Devanagari vowels or the breve of й, make different letters.
_ACCENTS = re.compile(r"(?<=[A-Za-z\u0370-\u03ff])[\u0300-\u036f]+")
_PERIOD_AFTER_LETTER = re.compile(r"(?<=[^\W\d_])\.")
_LETTER_AND_MARKS = re.compile(r"[^\W\d_]([\u0300-\u036f]*)")
_CEDILLA_AS_COMMA = str.maketrans("\u0327", "\u0326")  # Romanian is typed with either
# Strokes that Unicode does not decompose, typographic apostrophes, and invisible characters.
_PLAIN = str.maketrans("øØłŁđĐı’‘", "oOlLdDi''", "\u00ad\u200b\u2060\ufeff")


def key(text: str, case_sensitive: bool = False) -> str:
    """NFC, case folded, with white space collapsed."""
    if text.isascii():
        return " ".join((text if case_sensitive else text.lower()).split())
    folded = text if case_sensitive else normalize("NFD", text).casefold()
    return " ".join(normalize("NFC", folded).split())


def without_accents(text_key: str) -> str:
    """Return a key without its accents, strokes and invisible characters."""
    if text_key.isascii():
        return text_key
    bare = _ACCENTS.sub("", normalize("NFD", text_key).translate(_PLAIN))
    return " ".join(normalize("NFC", bare).split())


def loose_key(text_key: str) -> str:
    """A key without accents and, unless it is an e-mail address, without periods after letters."""
    if not text_key.isascii():
        text_key = without_accents(text_key)
    return (
        _PERIOD_AFTER_LETTER.sub("", text_key)
        if "." in text_key and "@" not in text_key
        else text_key
    )


def accents_conflict(first: str, second: str) -> bool:
    """Whether two spellings with one loose key give a letter different accents.

    People leave accents out, but seldom type another: Paraná and Paranã are two places.
    """
    if first.isascii() or second.isascii():
        return False
    first_marks, second_marks = (
        _LETTER_AND_MARKS.findall(normalize("NFD", key(text)).translate(_CEDILLA_AS_COMMA))
        for text in (first, second)
    )
    pairs = zip(first_marks, second_marks, strict=False)
    return any(marks and others and marks != others for marks, others in pairs)
