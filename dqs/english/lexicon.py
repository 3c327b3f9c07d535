"""Looking up English words: their classes, their singulars and their plurals.

scripts/build_lexicon.py writes the dictionary. Each line has a word, its classes and, if the word
is a plural, its singular.
"""

import gzip
import re
from functools import cache
from importlib.resources import files
from os.path import commonprefix
from typing import NamedTuple

NAME_CLASS = "p"
CODE_CLASS = "w"

_ACRONYM_PLURAL = re.compile(r"[A-Z][A-Z\d]+s")
_Y_AFTER_CONSONANT = re.compile(r"(?<=[^aeiou])y$")
# In any case these are nearly always the acronyms. `back-ups` is still a plural.
_NOT_PLURALS = ("bios", "ups")
# The dictionary lists no class for these, yet `his` is not the plural of `hi`.
_FUNCTION_WORDS = ("his", "its", "this", "us", "as", "yes")


class _Dictionary(NamedTuple):
    """What the dictionary says, by word."""

    classes: dict[str, str]
    singulars: dict[str, str]
    plurals: dict[str, list[str]]


@cache
def _dictionary() -> _Dictionary:
    text = gzip.decompress((files(__package__) / "lexicon.txt.gz").read_bytes()).decode()
    dictionary = _Dictionary(classes={}, singulars={}, plurals={})
    for line in text.split("\n"):
        word, _, details = line.partition(" ")
        dictionary.classes[word], _, single = details.partition(" ")
        if single:
            dictionary.singulars[word] = single
            dictionary.plurals.setdefault(single, []).append(word)
    return dictionary


def classes(word: str) -> str:
    """Give the classes of a word, a letter for each, or nothing if the word is unknown.

    The letters are a (adjective), n (noun), p (proper name), r (adverb), v (verb), x (auxiliary)
    and w (a code that spells a word). Only names and codes are listed with capitals.
    """
    return _dictionary().classes.get(word, "")


def is_common_word(word: str) -> bool:
    """Tell whether the word, or its part after a hyphen, is listed as anything but a name."""
    last = word.lower().rpartition("-")[2]
    return bool(classes(last).replace(NAME_CLASS, "")) or last in _dictionary().plurals


def spells_a_word(code: str) -> bool:
    """Tell whether a few capitals are an everyday word in lower case: IN, TO, AND."""
    # The dictionary gives capitals one class, and UPS has that of a name.
    return code == "UPS" or (code.isupper() and classes(code) == CODE_CLASS)


def is_name(word: str) -> bool:
    """Tell whether this plural, with these capitals, is listed as a name: Windows, AIDS."""
    last = word.rpartition("-")[2]  # MS-Windows is a name, though PICK-UPS is not
    return not last.islower() and classes(word if word.isupper() else last) == NAME_CLASS


def is_acronym_plural(word: str) -> bool:
    """Tell whether the word is capitals followed by a small s: `CPUs`."""
    return bool(_ACRONYM_PLURAL.fullmatch(word))


def uncapitalized(word: str) -> str:
    """Put a dictionary word in lower case, if only its first letter is a capital."""
    return word.lower() if word[1:].islower() and is_common_word(word) else word


def singular(word: str) -> str:
    """Give the singular, in the word's own case. An unknown word stays as it is."""
    if word.endswith("s") and is_acronym_plural(word):
        return word[:-1]
    front, hyphen, last = word.rpartition("-")
    single = _dictionary().singulars.get(last.lower())
    if single is None or word.lower() in _NOT_PLURALS or (word.isupper() and is_name(word)):
        return word
    return front + hyphen + _in_case_of(last, single)


def plurals(word: str) -> list[str]:
    """List the plurals of a word, in the word's own case."""
    front, hyphen, last = word.rpartition("-")
    lowered = last.lower()
    if not hyphen and f"{lowered}s" in _NOT_PLURALS:
        return []
    lowered_plurals = _dictionary().plurals.get(lowered) or _guessed_plurals(lowered)
    if word.islower():
        return [front + hyphen + plural for plural in lowered_plurals]
    spellings = [front + hyphen + _in_case_of(last, plural) for plural in lowered_plurals]
    if word.isupper() and f"{lowered}s" in lowered_plurals:
        spellings.append(f"{word}s")
    return spellings


def regular_plural(lowered: str) -> str:
    """Make a plural by the rules of spelling alone: `boxes`, `stories`, `cats`."""
    if lowered.endswith(("s", "x", "z", "ch", "sh")):
        return lowered + "es"
    if lowered.endswith("y"):
        return _Y_AFTER_CONSONANT.sub("ie", lowered) + "s"
    return lowered + "s"


def _guessed_plurals(lowered: str) -> list[str]:
    """Give a word that the dictionary lacks its regular plural, unless that is another word."""
    plural = regular_plural(lowered)
    if len(lowered) < 2 or classes(plural) or plural in _FUNCTION_WORDS:
        return []
    return [plural]


def _in_case_of(model: str, lowered: str) -> str:
    """Give another form of a word the capitals of `model`: `Stories` makes `story` `Story`."""
    if model.islower():
        return lowered
    shared = len(commonprefix([lowered, model.lower()]))  # noqa: RUF071
    ending = lowered[shared:]
    return model[:shared] + (ending.upper() if model.isupper() else ending)
