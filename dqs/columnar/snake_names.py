"""Naming a result's columns so that they need no quoting in SQL: `Zip Code` as `zip_code`."""

import re
import unicodedata
from collections.abc import Sequence

from dqs.columnar.reserved_words import RESERVED_WORDS
from dqs.text.keys import key, without_accents

SNAKE = "snake"
_LONGEST_NAME_BYTES = 63  # PostgreSQL's limit, which is the lowest
_LONGEST_KEPT_ENDING = len("_confidence")
_LAST_IN_MARIADB = "\uffff"  # it takes no later character in a name


def styled_names(names: Sequence[str], style: str | None) -> list[str]:
    """Return the names in the style that a job asks for. With none, they stay as they are."""
    return snake_names(names) if style == SNAKE else list(names)


def snake_names(names: Sequence[str]) -> list[str]:
    """Give each column a distinct name in snake case.

    A column that has such a name already keeps it. Another that would share it gets a number.
    """
    unchanged = {name for name in names if snake_name(name) == name}
    given: dict[str, None] = {}  # a set that keeps its order
    for name in names:
        candidate = snake_name(name)
        number = 1
        while candidate in given or (candidate in unchanged and candidate != name):
            number += 1
            candidate = snake_name(name, f"_{number}")
        given[candidate] = None
    return list(given)


def snake_name(name: str, ending: str = "") -> str:
    """Write one name in snake case, with an `ending` that tells it from another."""
    spaced = re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name)
    folded = key(unicodedata.normalize("NFKC", spaced))
    words = "".join(map(_plain, folded)).split()
    if not words or not words[0][0].isalpha():
        words.insert(0, "column")
    snake = _shortened("_".join(words), _LONGEST_NAME_BYTES - len(ending)) + ending
    return f"{snake}_" if snake in RESERVED_WORDS else snake


def _plain(character: str) -> str:
    """Drop a Latin letter's accent, keep the letters of other scripts, and make a sign a space."""
    if character in "'’":
        return ""
    is_in_word = character.isalnum() or unicodedata.category(character).startswith("M")
    if not is_in_word or character > _LAST_IN_MARIADB:
        return " "
    bare = without_accents(character)
    return bare if bare.isascii() else character


def _shortened(name: str, most_bytes: int) -> str:
    """Cut a long name before its last word, which may be all that tells it from the next one."""
    if len(name.encode()) <= most_bytes:
        return name
    last_word = "_" + name.rpartition("_")[2]
    ending = last_word if len(last_word) <= _LONGEST_KEPT_ENDING else ""
    start = name.encode()[: most_bytes - len(ending.encode())].decode(errors="ignore")
    return start.rstrip("_") + ending
