"""Cleaning a text of characters that are hidden, or that only look like the usual ones.

Tidying plays no part in the keys that are stored, so two stored values stay two even where they
tidy to the same text.
"""

import re
from unicodedata import category, normalize

_CONTROLS = "".join(map(chr, [*range(0x20), 0x7F]))
_BEYOND_EUROPEAN_LETTERS = re.compile(r"[^ -~\u00c0-\u024f\u0386-\u052f]")
_SPACE = re.compile(r"[\u00a0\u1680\u2000-\u200a\u202f\u205f]")
DIRECTION_MARKS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_DIRECTION_MARK = re.compile(f"[{DIRECTION_MARKS}]")
_RIGHT_TO_LEFT = re.compile(r"[\u05d0-\u05f2\u0620-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
# The soft hyphen, the word joiner and its kin, the byte order mark, and blanks posing as letters.
_NEVER_NEEDED = re.compile(
    r"[\u00ad\u2060-\u2064\u206a-\u206f\u2800\u3164\ufeff\uffa0\ufff9-\ufffb]"
)
# Joiners, the zero-width space, variation selectors, and the tags that spell a flag.
_SOMETIMES_NEEDED = re.compile(
    r"[\u034f\u180e\u200b-\u200d\ufe00-\ufe0f\U000e0001-\U000e007f\U000e0100-\U000e01ef]+"
)
# Thai, Lao, Tibetan, Burmese and Khmer have no spaces, and mark words with the zero-width one.
_UNSPACED_SCRIPT = re.compile(r"[\u0e00-\u109f\u1780-\u17ff]")
# From Hebrew to Sinhala, Myanmar, Khmer and Mongolian: a joiner chooses the letters' shapes.
_JOINING_SCRIPT = re.compile(
    r"[\u0590-\u109f\u1780-\u18af\u1900-\u1cff\u2d30-\u2d7f\ua800-\uabff\ufb1d-\ufdff\ufe70-\ufefc"
    r"\U00010800-\U00011fff\U0001e800-\U0001eeff]"
)
_KEYCAP = "\u20e3"
_EAST_ASIAN = re.compile(
    r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff]"
)

_WIDE = {code: normalize("NFKC", chr(code)) for code in [0x3000, *range(0xFF01, 0xFF5F)]}
_WIDE_LETTERS_AND_DIGITS = {code: narrow for code, narrow in _WIDE.items() if narrow.isalnum()}
# Unicode's two hyphens and the kelvin sign are drawn exactly as `-` and `K`.
_LOOK_ALIKES = str.maketrans("\u2010\u2011\u212a", "--K")

_DASHES_AND_QUOTES = str.maketrans(
    dict.fromkeys("\u2012\u2013\u2014\u2015\u2043\u2212\ufe58\ufe63", "-")
    | dict.fromkeys("\u2018\u2019\u02bc", "'")
    | dict.fromkeys("\u201c\u201d\u201e", '"')
)
# Ligatures, small and wide signs, narrow kana, and the bold or italic letters of mathematics.
_STYLED = re.compile(r"[\u3000\ufb00-\ufb06\ufe50-\ufe6b\uff01-\uffee\U0001d400-\U0001d7ff]+")
# Japanese keyboards give the long vowel mark for the hyphen key.
_LONG_VOWEL_AS_HYPHEN = re.compile(r"(?<=[0-9])\u30fc(?=[0-9])")


def tidy(text: str) -> str:
    """Trim a text, remove its hidden characters, and make its wide letters narrow.

    The result is safe to write in the text's place. The characters that a script or an emoji needs
    stay, and so does the wide punctuation of Chinese, Japanese and Korean.
    """
    if text.isascii():
        return text.strip(_CONTROLS + " ")
    if not _BEYOND_EUROPEAN_LETTERS.search(text):
        return text.strip(" ")
    text = _NEVER_NEEDED.sub("", _SPACE.sub(" ", text))
    if not _RIGHT_TO_LEFT.search(text):
        text = _DIRECTION_MARK.sub("", text)
    wide = _WIDE_LETTERS_AND_DIGITS if _EAST_ASIAN.search(text) else _WIDE
    text = _SOMETIMES_NEEDED.sub(_needed_part, text.translate(wide).translate(_LOOK_ALIKES))
    return text.strip(_CONTROLS + DIRECTION_MARKS + " \x85\u2028\u2029\u3000")


def keyboard_signs(text: str) -> str:
    """Replace the typographic dashes, quotes and letters of a tidy text with a keyboard's.

    The dash of `1990–1995` is right in prose, so the result is meant for comparing. It is written
    out only where it makes a value fit a type or a rule.
    """
    if not _BEYOND_EUROPEAN_LETTERS.search(text):
        return text
    text = _STYLED.sub(lambda styled: normalize("NFKC", styled[0]), text)
    text = _DIRECTION_MARK.sub("", text).translate(_DASHES_AND_QUOTES)
    return _LONG_VOWEL_AS_HYPHEN.sub("-", text)


def _needed_part(hidden: re.Match[str]) -> str:
    """From a run of hidden characters, keep those that affect how its neighbours are drawn."""
    text, start, end = hidden.string, hidden.start(), hidden.end()
    before, after = text[start - 1 : start], text[end : end + 1]
    if _UNSPACED_SCRIPT.match(before) and _UNSPACED_SCRIPT.match(after):
        return hidden[0]
    marks = hidden[0].replace("\u200b", "")
    if after == _KEYCAP or _JOINING_SCRIPT.match(before):
        return marks
    if _EAST_ASIAN.match(before) or _is_symbol(before):
        joins_emoji = _is_symbol(before) and _is_symbol(after)
        return marks if joins_emoji else marks.replace("\u200c", "").replace("\u200d", "")
    return ""


def _is_symbol(character: str) -> bool:
    """Tell whether a character may be an emoji. One newer than Python has the category `Cn`."""
    if character.isascii():
        return False
    return character in "‼⁉ℹ〰〽" or category(character) in ("So", "Sk", "Sm", "Cn")
