"""English words: their classes, and their singulars and plurals."""

import gzip
import re
from functools import cache
from importlib.resources import files
from os.path import commonprefix

_ACRONYM_PLURAL = re.compile(r"[A-Z][A-Z\d]+s")
_Y_AFTER_CONSONANT = re.compile(r"(?<=[^aeiou])y$")
# In any case these are nearly always the acronyms. `back-ups` is still a plural.
_NO_PLURALS = ("bios", "ups")


@cache
def _tables() -> tuple[dict[str, str], dict[str, str], dict[str, list[str]]]:
    text = gzip.decompress((files(__package__) / "lexicon.txt.gz").read_bytes()).decode()
    entries = [line.split(" ") for line in text.split("\n")]
    singulars = {entry[0]: entry[2] for entry in entries if len(entry) > 2}
    plurals: dict[str, list[str]] = {}
    for plural, single in singulars.items():
        plurals.setdefault(single, []).append(plural)
    return {entry[0]: entry[1] for entry in entries}, singulars, plurals


def classes(lowered: str) -> str:
    """A letter for each: adjective, noun, proper name, adverb (r), verb, auxiliary (x)."""
    return _tables()[0].get(lowered, "")


def is_common_word(word: str) -> bool:
    last = word.lower().rpartition("-")[2]
    return bool(classes(last).replace("p", "")) or last in _tables()[2]


def spells_a_word(code: str) -> bool:
    """Whether it is a few capitals that are an everyday word in lower case: IN, TO, AND."""
    # The dictionary gives capitals one class, and UPS has that of a name.
    return code == "UPS" or (code.isupper() and classes(code) == "w")


def is_name(word: str) -> bool:
    """Whether the dictionary has this plural, with these capitals, as a name: Windows, AIDS."""
    last = word.rpartition("-")[2]  # MS-Windows, though not PICK-UPS
    return not last.islower() and classes(word if word.isupper() else last) == "p"


def is_acronym_plural(word: str) -> bool:
    return bool(_ACRONYM_PLURAL.fullmatch(word))


def singular(word: str) -> str:
    """In the word's own case. A word that the dictionary does not know stays as it is."""
    if word.endswith("s") and is_acronym_plural(word):
        return word[:-1]
    front, hyphen, last = word.rpartition("-")
    single = _tables()[1].get(last.lower())
    if single is None or word.lower() in _NO_PLURALS or (word.isupper() and is_name(word)):
        return word
    return front + hyphen + _cased(single, last)


def plurals(word: str) -> list[str]:
    """The dictionary's plurals, or else the regular one unless that is a word in its own right."""
    front, hyphen, last = word.rpartition("-")
    lowered = last.lower()
    if not hyphen and f"{lowered}s" in _NO_PLURALS:
        return []
    lowered_plurals = _tables()[2].get(lowered)
    if lowered_plurals is None:
        ending = "es" if lowered.endswith(("s", "x", "z", "ch", "sh")) else "s"
        stem = _Y_AFTER_CONSONANT.sub("ie", lowered) if lowered.endswith("y") else lowered
        regular = stem + ending
        own_right = classes(regular) or regular in ("his", "its", "this", "us", "as", "yes")
        lowered_plurals = [] if own_right or len(lowered) < 2 else [regular]
    if word.islower():
        return [front + hyphen + plural for plural in lowered_plurals]
    forms = [front + hyphen + _cased(plural, last) for plural in lowered_plurals]
    if word.isupper() and f"{lowered}s" in lowered_plurals:
        forms.append(f"{word}s")
    return forms


def _cased(lowered: str, like: str) -> str:
    if like.islower():
        return lowered
    same = len(commonprefix([lowered, like.lower()]))  # noqa: RUF071
    return like[:same] + (lowered[same:].upper() if like.isupper() else lowered[same:])
