"""Reading the name by which a user refers to a knowledge base: `NAME`, `NAME@3` or `NAME@draft`."""

from typing import Literal, NamedTuple, TypeAlias

from dqs.errors import ConflictError, InputError, quoted
from dqs.messages import Command, Option, Remedy
from dqs.store.bundled import REFERENCE
from dqs.text.keys import key

# What follows the @: the number of a version, the draft, or nothing.
Selector: TypeAlias = int | Literal["draft"] | None

_MOST_DIGITS = 9  # a longer number would not fit the store's integer column


class KbName(NamedTuple):
    """A knowledge base's own name, and which of its states is meant."""

    name: str
    selector: Selector


def parse(kb: str) -> KbName:
    """Split a name such as `geo@3` into the knowledge base's own name and the selector."""
    name, separator, suffix = kb.partition("@")
    if not separator:
        return KbName(name, None)
    if suffix.isascii() and suffix.isdigit() and len(suffix) <= _MOST_DIGITS:
        return KbName(name, int(suffix))
    if key(suffix) == "draft":
        return KbName(name, "draft")
    raise InputError(
        f"{quoted(kb)} names no version.", remedy=f"Write {name}, {name}@3 or {name}@draft."
    )


def is_reference(kb: str) -> bool:
    """Tell whether the name is that of the built-in knowledge base."""
    return key(parse(kb).name) == REFERENCE


def refuse_reference(kb: str) -> None:
    """Raise an error if the name is that of the built-in knowledge base, which has no draft."""
    if is_reference(kb):
        make_copy = Command("kb create", ("mine",), (Option("from_", REFERENCE),))
        raise ConflictError(
            f"{REFERENCE} is built in and read-only.",
            remedy=Remedy("Make your own copy with ", make_copy, "."),
        )
