"""Taking a text apart into what guessing compares: its letters, its words and its figures."""

import re
from dataclasses import dataclass

from dqs.text.keys import as_ascii_if_possible, key, loose_key, without_accents
from dqs.text.phrases import LETTERS

LONGEST_CODE = 3  # a word this short may be a code, such as `JFK`, in which every letter counts

_WORD = re.compile(LETTERS)
# Numbers with their sign, separators and marks (`.5`, `12"`), and the symbols that tell `C#` from
# `C++`, `A+` from `A-`.
_FIGURE = re.compile(
    r"""(?<!\w)[-−](?=[.\d])|(?:(?<![\w.])[.,])?\d+(?:[.,:/]\d+)*(?:['"”′″°]+(?!s))?"""
    r"|[#%+<=>$£¥€½¼¾]|(?<=\b\w)-(?!\s*\w)"
)
_DIGIT_IN_WORD = re.compile(r"(?<=[^\W\d]{2})\d(?=[^\W\d]{2})")
_PERIOD_BEFORE_WORD = re.compile(r"(?<=[^\W\d_])\.(?=[^\W\d_]{3})")


@dataclass(slots=True)  # not frozen, which would slow the making of one for every candidate
class ParsedText:
    """A cell or a stored value, taken apart for comparing."""

    written: str  # `St. Louis 2`
    simplified: str  # `st louis 2`
    words: list[str]  # `st`, `louis` and `2`
    letters: str  # the words run together: `stlouis2`
    figures: list[str]  # the numbers and the symbols that carry meaning: `2`


def simplify(text: str) -> str:
    """Remove case, accents and periods from a text. The period of `S.Sudan` still ends a word."""
    text = as_ascii_if_possible(text)
    if "." not in text:
        return key(text) if text.isascii() else without_accents(key(text))
    if "@" not in text:
        text = _PERIOD_BEFORE_WORD.sub(". ", text)
    return loose_key(key(text))


def words_of(simplified: str) -> list[str]:
    """Split a simplified text into words. An ampersand counts as the word `and`."""
    if simplified.replace(" ", "").isalpha():  # most texts, which need no search
        return simplified.split()
    return _WORD.findall(simplified.replace("'", "").replace("_", " ").replace("&", " and "))


def phrase_of(simplified: str) -> str:
    """Return the words of a simplified text, with a space between them."""
    spaced = simplified.replace("-", " ")  # which spares most names the search for their words
    return " ".join(words_of(spaced))


def parse(simplified: str, written: str = "") -> ParsedText:
    """Find the words and figures of a text that is already simplified."""
    letters = simplified.replace(" ", "")
    if letters.isalpha():  # most texts, which need no search
        return ParsedText(written, simplified, simplified.split(), letters, [])
    words = words_of(simplified)
    return ParsedText(written, simplified, words, "".join(words), _FIGURE.findall(simplified))


def has_digit(word: str) -> bool:
    """Tell whether a word has a digit in it."""
    # `isalpha` is quick, but alone it would refuse the vowel signs of Indian scripts.
    return not word.isalpha() and any(map(str.isdigit, word))


def letter_count(words: list[str]) -> int:
    """Count the characters of all the words together."""
    return len("".join(words))


def unshared_words(first: list[str], second: list[str]) -> tuple[list[str], list[str]]:
    """Return the words that only the first list has, and those that only the second has."""
    if len(first) == len(second) == 1 and first != second:
        return first[:], second[:]
    only_first = []
    only_second = list(second)
    for word in first:
        if word in only_second:
            only_second.remove(word)
        else:
            only_first.append(word)
    return only_first, only_second


def without_words(words: list[str], unwanted: list[str]) -> list[str]:
    """Remove one occurrence of each unwanted word, and keep the order of the others."""
    remaining, _ = unshared_words(words, unwanted)
    return remaining


def figures_differ(cell: ParsedText, value: ParsedText) -> bool:
    """Tell whether a number or a symbol was changed, added or dropped."""
    if not value.figures and len(cell.figures) == 1 and _DIGIT_IN_WORD.search(cell.simplified):
        return False  # the digit of `Hartf0rd` is a mistyped letter
    return cell.figures != value.figures
