"""Checks of the texts and names that a user enters into a knowledge base."""

import re

from dqs.errors import InputError, quoted

LONGEST_NAME = 100
LONGEST_VALUE = 10_000

# No database stores a NUL or half of a surrogate pair.
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")

# Characters that would make a name hard to tell from what is written around it: a domain stands in
# `COLUMN=DOMAIN`, a rule or a rewrite in quotes, and a knowledge base in `KB@3` or for a path.
_BANNED_IN_NAMES = {"domain": "=:", "rule": "'", "rewrite": "'"}
_BANNED_IN_OTHER_NAMES = "@/\\"


def check_text(text: object, noun: str) -> str:
    """Return a text if a store can hold it. `noun` is what an error calls the text."""
    if not isinstance(text, str):
        raise InputError(f"A {noun} is text, not {text!r}.")
    if len(text) > LONGEST_VALUE:
        raise InputError(f"The {noun} {quoted(text)} has over {LONGEST_VALUE:,} characters.")
    if _UNSTORABLE.search(text):
        raise InputError(f"The {noun} {quoted(text)} holds a character that is not text.")
    return text


def entered(text: object, noun: str = "value") -> str:
    """Return an entered text as it is kept, without white space at its ends. Refuse a blank."""
    if trimmed := check_text(text, noun).strip():
        return trimmed
    raise InputError(f"A {noun} cannot be blank.")


def check_name(name: object, noun: str) -> str:
    """Return a name as it is kept, if it is fit to name a domain, a rule or a knowledge base."""
    name = check_stored_name(name, noun)
    if name in (".", ".."):  # in an address these mean a folder, so its page could not be opened
        raise InputError(f"{quoted(name)} cannot name a {noun}: use a letter or a digit too.")
    return name


def check_stored_name(name: object, noun: str) -> str:
    """Check a name in an export. That may hold one which is no longer given, and must open."""
    name = entered(name, f"{noun} name")
    banned = _BANNED_IN_NAMES.get(noun, _BANNED_IN_OTHER_NAMES)
    if len(name) > LONGEST_NAME or not name.isprintable() or set(name) & set(banned):
        raise InputError(
            f"{quoted(name)} cannot name a {noun}: use up to {LONGEST_NAME} printable characters,"
            f" without {' or '.join(banned)}."
        )
    return name
