"""Reaching a knowledge base by the name that a user gives: `NAME`, `NAME@3` or `NAME@draft`."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal, TypeAlias

from dqs.errors import ConflictError, InputError, quoted
from dqs.knowledge.records import KnowledgeBase
from dqs.store.bundled import REFERENCE, reference
from dqs.text.keys import key

if TYPE_CHECKING:
    from dqs.store.drafts import Draft

StoreLocation: TypeAlias = str | os.PathLike[str] | None
Selector: TypeAlias = int | Literal["draft"] | None


def parse(spec: str) -> tuple[str, Selector]:
    name, at, version = spec.partition("@")
    if not at:
        return name, None
    if version.isascii() and version.isdigit() and len(version) < 10:
        return name, int(version)
    if key(version) == "draft":
        return name, "draft"
    raise InputError(f"{quoted(spec)} names no version. Write {name}, {name}@3 or {name}@draft.")


def is_reference(spec: str) -> bool:
    return key(parse(spec)[0]) == REFERENCE


def load(spec: str, store: StoreLocation, *, bare: Selector = None) -> KnowledgeBase:
    """A bare name means the newest version, unless `bare` says that it means the draft."""
    name, version = parse(spec)
    if is_reference(spec):
        if version is not None:
            raise InputError(f"{REFERENCE} is built in, and has no draft or versions.")
        return reference()
    from dqs.store import versions

    version = bare if version is None else version
    with opening(name, store) as draft:
        return draft.load() if version == "draft" else versions.load(draft, version)


def load_if_named(
    spec: str | None, store: StoreLocation, *, bare: Selector = None
) -> KnowledgeBase:
    """With no name, one that knows nothing."""
    return load(spec, store, bare=bare) if spec else KnowledgeBase()


@contextmanager
def opening(name: str, store: StoreLocation, *, writing: bool = False) -> Iterator[Draft]:
    # Imported here, since cleansing with the built-in knowledge base needs no SQLAlchemy.
    from dqs.store import catalog
    from dqs.store.connection import Store

    with catalog.opening(Store.at(store), name, writing=writing) as draft:
        yield draft


@contextmanager
def editing(spec: str, store: StoreLocation) -> Iterator[Draft]:
    """The draft, locked. Its changes are stored together or not at all."""
    name, version = parse(spec)
    refuse_reference(spec)
    if isinstance(version, int):
        raise ConflictError(f"{spec} is published and never changes. Edit the draft: {name}.")
    with opening(name, store, writing=True) as draft:
        yield draft


def refuse_reference(spec: str) -> None:
    if is_reference(spec):
        raise ConflictError(
            f"{REFERENCE} is built in and read-only. Make your own copy with"
            f" `dqs kb create mine --from {REFERENCE}`."
        )


def check_editable(spec: str, domain: str, store: StoreLocation) -> None:
    """Fail on a wrong name before a long read, which must not hold the lock."""
    with editing(spec, store) as draft:
        draft.domain(domain)
