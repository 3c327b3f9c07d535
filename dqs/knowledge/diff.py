"""Lists what differs between two states of a knowledge base.

Two states whose content hashes differ always give at least one line.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from dqs.knowledge.parts.part import Lines, Part, snapshot_of
from dqs.knowledge.parts.table import BASE_PARTS, COLLECTIONS, Collection
from dqs.knowledge.records import KnowledgeBase


class Change(NamedTuple):
    """One difference. `before` is None for what was added, and `after` for what was removed."""

    action: str
    domain: str
    part: str
    name: str
    before: str | None
    after: str | None


def diff(old: KnowledgeBase, new: KnowledgeBase) -> list[Change]:
    """List the changes that turn the old state into the new one."""
    changes = [*_changes_in_parts("", BASE_PARTS, old, new)]
    for collection in COLLECTIONS:
        old_records = _by_identity(collection, old)
        new_records = _by_identity(collection, new)
        for identity in sorted(old_records | new_records):
            old_record = old_records.get(identity, collection.blank)
            new_record = new_records.get(identity, collection.blank)
            changes += _changes_in_record(collection, old_record, new_record)
    return changes


def _by_identity(collection: Collection, kb: KnowledgeBase) -> dict[str, Any]:
    return {collection.identity(record.name): record for record in getattr(kb, collection.field)}


def _changes_in_record(collection: Collection, old: Any, new: Any) -> list[Change]:
    """Compare two states of a domain or the like. A state that does not exist is blank."""
    domain = new.name or old.name
    before, after = _title_line(collection, old), _title_line(collection, new)
    changes = [
        *_changes_in_lines(domain, collection.heading, before, after),
        *_changes_in_parts(domain, collection.parts, old, new),
    ]
    return changes or [*_changes_that_read_alike(domain, collection.parts, old, new)]


def _title_line(collection: Collection, record: Any) -> Lines:
    if record is collection.blank:
        return {}
    return {record.name: collection.summary(record)}


def _changes_in_parts(domain: str, parts: Sequence[Part], old: Any, new: Any) -> Iterator[Change]:
    for part in parts:
        before, after = part.lines_to_compare(old, new)
        yield from _changes_in_lines(domain, part.heading, before, after)


def _changes_that_read_alike(
    domain: str, parts: Sequence[Part], old: Any, new: Any
) -> Iterator[Change]:
    """Show the stored data of the parts that differ although their lines are the same.

    For example, no delimiter and the delimiter `default` are both shown as `default`.
    """
    old_data, new_data = snapshot_of(old, parts), snapshot_of(new, parts)
    for part in parts:
        before, after = old_data.get(part.field), new_data.get(part.field)
        if before != after:
            yield Change(
                action="changed",
                domain=domain,
                part=part.heading,
                name=part.field,
                before=json.dumps(before, ensure_ascii=False),
                after=json.dumps(after, ensure_ascii=False),
            )


def _changes_in_lines(domain: str, heading: str, before: Lines, after: Lines) -> Iterator[Change]:
    differing_names = {name for name, _ in before.items() ^ after.items()}
    for name in sorted(differing_names):
        if name not in before:
            action = "added"
        elif name not in after:
            action = "removed"
        else:
            action = "changed"
        yield Change(
            action=action,
            domain=domain,
            part=heading,
            name=name,
            before=before.get(name),
            after=after.get(name),
        )
