"""What a user may be called. A name in a log must leave no doubt about who is meant."""

import unicodedata
from collections.abc import Iterable

from dqs.errors import ConflictError, InputError, quoted
from dqs.jobs.users.roles import SERVICE_ACTOR
from dqs.text.keys import key, without_accents

LONGEST_NAME = 64

_PUNCTUATION = " .-_@+'"
_RESERVED = SERVICE_ACTOR, "unknown"  # the second is recorded for a process with no login name
# Unicode counts the characters with these words in their names as letters or marks.
_INVISIBLE = "FILLER", "VARIATION SELECTOR", "JOINER", "INHERENT"
# Cyrillic and Greek letters, then Latin ones and digits, with the letter that each can pass for.
_LOOK_ALIKES = str.maketrans(
    "авекмнорстухіјѕһԁԛԝӏ" + "αβεζηικμνορτυχ" + "ɑɡi10",
    "abekmhopctyxljshdqwl" + "abezhlkmnoptyx" + "agllo",
)


def tidied(name: str) -> str:
    """Return a name in the form in which it is stored and looked up."""
    return " ".join(unicodedata.normalize("NFKC", name).replace("’", "'").split())


def checked(name: str) -> str:
    """Return the name for a new user, tidied, or say why no user can have it."""
    name = tidied(name)
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"A user's name has 1 to {LONGEST_NAME} characters.")
    if not name[0].isalnum() or not all(map(_is_allowed, name)):
        raise InputError(
            f"{quoted(name)} cannot be a user's name. A name starts with a letter or a digit, and"
            f" may also hold spaces and {' '.join(_PUNCTUATION.strip())}"
        )
    if _outline(name) in map(_outline, _RESERVED):
        raise InputError(f"The name {quoted(name)} is kept for what dqs does in nobody's name.")
    return name


def refuse_taken(name: str, taken_names: Iterable[str]) -> None:
    """Refuse a name that another user has, or that could be mistaken for theirs."""
    outline = _outline(name)
    for taken in taken_names:
        if key(taken) == key(name):
            raise ConflictError(f"There is a user {quoted(taken)} already.")
        if _outline(taken) == outline:
            raise ConflictError(
                f"The name {quoted(name)} could be mistaken for the user {quoted(taken)}.",
                remedy="Choose one that differs more.",
            )


def _is_allowed(character: str) -> bool:
    if character in _PUNCTUATION:
        return True
    is_letter_mark_or_digit = unicodedata.category(character)[0] in "LMN"
    unicode_name = unicodedata.name(character, "")
    return is_letter_mark_or_digit and not any(word in unicode_name for word in _INVISIBLE)


def _outline(name: str) -> str:
    """Reduce a name to what a quick reader sees: no case, accents, punctuation or look-alikes."""
    letters = without_accents(key(name)).translate(_LOOK_ALIKES)
    return "".join(letter for letter in letters if letter not in _PUNCTUATION)
