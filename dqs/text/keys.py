"""When two spellings are one value."""

import re
from unicodedata import normalize

# Marks in other scripts, such as Devanagari vowels or the breve of й, make different letters.
_ACCENTS = re.compile(r"(?<=[A-Za-z\u0370-\u03ff])[\u0300-\u036f]+")
_PERIOD_AFTER_LETTER = re.compile(r"(?<=[^\W\d_])\.")
_VIETNAMESE_LETTER = re.compile("[ơưƠƯ\u1ea0-\u1ef9]")
# Strokes that Unicode does not decompose, typographic apostrophes, and invisible characters.
_PLAIN = str.maketrans("øØłŁđĐı’‘", "oOlLdDi''", "\u00ad\u200b\u2060\ufeff")


def key(text: str, case_sensitive: bool = False) -> str:
    """NFC, case folded, with white space collapsed."""
    if text.isascii():
        return " ".join((text if case_sensitive else text.lower()).split())
    folded = text if case_sensitive else normalize("NFD", text).casefold()
    return " ".join(normalize("NFC", folded).split())


def loose_key(text_key: str) -> str:
    """A key without accents and, unless it is an e-mail address, without periods after letters."""
    if not text_key.isascii():
        bare = _ACCENTS.sub("", normalize("NFD", text_key).translate(_PLAIN))
        text_key = " ".join(normalize("NFC", bare).split())
    return (
        _PERIOD_AFTER_LETTER.sub("", text_key)
        if "." in text_key and "@" not in text_key
        else text_key
    )


def tones_differ(first: str, second: str) -> bool:
    """Whether two spellings are Vietnamese and have other marks, as the names Hùng and Hưng do.

    A spelling with no marks at all may stand for either.
    """
    if not _VIETNAMESE_LETTER.search(normalize("NFC", first + second)):
        return False
    first_marks, second_marks = (
        sorted("".join(_ACCENTS.findall(normalize("NFD", text)))) for text in (first, second)
    )
    return bool(first_marks and second_marks) and first_marks != second_marks
