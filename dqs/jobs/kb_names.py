"""Reading the name by which a user refers to a knowledge base.

It is `NAME`, `NAME@3`, `NAME@HASH`, `NAME@draft`, or the path of an exported folder.
"""

import os
import re
from typing import NamedTuple, TypeAlias

from dqs.errors import ConflictError, InputError, quoted
from dqs.messages import Command, Option, Remedy
from dqs.store.bundled import REFERENCE
from dqs.text.keys import key

# What follows the @: the number of a version, the start of its hash, `draft`, or nothing.
Selector: TypeAlias = int | str | None

# A hash may be all digits, so it is told from a number by its length.
_NUMBER = re.compile(r"[0-9]{1,5}")
_HASH = re.compile(r"[0-9a-fA-F]{6,64}")
_SHORT_HASH_LENGTH = 12


class KbName(NamedTuple):
    """A knowledge base's own name, and which of its states is meant."""

    name: str
    selector: Selector


def parse(kb: str) -> KbName:
    """Split a name such as `geo@3` into the knowledge base's own name and the selector."""
    name, separator, suffix = kb.partition("@")
    if not separator or is_path(kb):
        return KbName(kb, None)
    if _NUMBER.fullmatch(suffix):
        return KbName(name, int(suffix))
    if _HASH.fullmatch(suffix):
        return KbName(name, suffix.lower())
    if key(suffix) == "draft":
        return KbName(name, "draft")
    raise InputError(
        f"{quoted(kb)} names no version.",
        remedy=f"Write {name}, {name}@3 or {name}@draft, or at least 6 characters of a hash.",
    )


def as_name(kb: str | os.PathLike[str]) -> str:
    """Turn a path object into a text that can only mean a folder. A text stays as it is."""
    if not isinstance(kb, os.PathLike):
        return kb
    path = os.fspath(kb)
    return path if is_path(path) else f"./{path}"


def is_path(kb: str) -> bool:
    """Tell whether a name can only be a folder's, since no knowledge base has a slash in its."""
    return "/" in kb or "\\" in kb


def is_published(kb: str) -> bool:
    """Tell whether a name picks one published version, by its number or its hash."""
    return parse(kb).selector not in (None, "draft")


def short_hash(content_hash: str) -> str:
    """Return as much of a content hash as dqs shows."""
    return content_hash[:_SHORT_HASH_LENGTH]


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


def refuse_uneditable(kb: str) -> None:
    """Raise an error unless the name can mean a draft."""
    refuse_reference(kb)
    if is_published(kb):
        raise ConflictError(
            f"{kb} is published and never changes.", remedy=f"Edit the draft: {parse(kb).name}."
        )
    if is_path(kb):
        raise ConflictError(
            f"{quoted(kb)} names a folder, which has no draft and no review queue.",
            remedy=Remedy("Put it into a store with ", Command("kb import", (kb,)), "."),
        )
