"""Turns a knowledge base into the bytes that a published version holds, and back.

A snapshot is compressed JSON, and the content hash is the SHA-256 of that JSON. What the JSON holds
is described in `dqs.knowledge.parts`.
"""

import json
import zlib
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from typing import Any

from dqs.errors import InputError, StorageError, quoted
from dqs.knowledge.parts.part import Part, snapshot_of
from dqs.knowledge.parts.table import BASE_PARTS, COLLECTIONS
from dqs.knowledge.records import KnowledgeBase

FORMAT = 1

_COMPRESSION_LEVEL = 3
_UPGRADE = "Upgrade dqs to use it."


def encode(kb: KnowledgeBase) -> tuple[bytes, str]:
    """Return the snapshot of a knowledge base, and its content hash."""
    document = _document(kb)
    return zlib.compress(document, _COMPRESSION_LEVEL), sha256(document).hexdigest()


def content_hash(kb: KnowledgeBase) -> str:
    """Return the hash that the knowledge base would have if it were published."""
    return sha256(_document(kb)).hexdigest()


def decode(snapshot: bytes, format: int, expected_hash: str, label: str) -> KnowledgeBase:
    """Read a snapshot. One that is damaged, or that this release cannot read whole, is refused."""
    if format > FORMAT:
        raise StorageError(f"{label} was published by a newer dqs.", remedy=_UPGRADE)
    try:
        document = zlib.decompress(snapshot)
    except zlib.error:
        document = b""
    if sha256(document).hexdigest() != expected_hash:
        raise StorageError(f"{label} is damaged in the store: it does not match its hash.")

    stored = json.loads(document)
    collections: dict[str, Any] = {}
    for collection in COLLECTIONS:
        collections[collection.field] = tuple(
            replace(collection.blank, name=name, **_fields(data, collection.parts, label))
            for name, data in stored.pop(collection.field, {}).items()
        )
    fields = _fields(stored, BASE_PARTS, label) | collections
    return KnowledgeBase(label=label, content_hash=expected_hash, **fields)


def _document(kb: KnowledgeBase) -> bytes:
    """Write the JSON in the one way that gives equal content equal bytes."""
    stored = snapshot_of(kb, BASE_PARTS)
    for collection in COLLECTIONS:
        if records := getattr(kb, collection.field):
            stored[collection.field] = {
                record.name: snapshot_of(record, collection.parts) for record in records
            }
    return json.dumps(stored, ensure_ascii=False, separators=(",", ":"), sort_keys=True).encode()


def _fields(stored: dict[str, Any], parts: Sequence[Part], label: str) -> dict[str, Any]:
    """Turn the stored parts of one record into its fields.

    The snapshot matches its hash, so whatever cannot be read was written by a newer dqs. To pass
    over it would cleanse data otherwise than the version says, under the version's hash.
    """
    parts_by_field = {part.field: part for part in parts}
    fields = {}
    for field, data in stored.items():
        try:
            fields[field] = parts_by_field[field].from_snapshot(data)
        except (KeyError, TypeError, ValueError, InputError) as error:
            raise StorageError(
                f"{label} was published by a newer dqs: this release cannot read its"
                f" {quoted(field)}.",
                remedy=_UPGRADE,
            ) from error
    return fields
