"""What publishing would freeze, and whose work it is.

The changes are added up from the unpublished entries, so neither the draft nor a version is loaded.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from dqs.jobs.paging import check_page
from dqs.jobs.session import Session
from dqs.knowledge.history import wording
from dqs.knowledge.history.deltas import DECISIONS, KB_NAME
from dqs.store import versions
from dqs.store.history import sums
from dqs.store.history.entries import Entry, without_undone_pairs
from dqs.store.history.sums import RecordSum
from dqs.text.keys import key

NOT_CONTENT = KB_NAME, DECISIONS  # the history has these parts, and a version does not


class UnpublishedChange(NamedTuple):
    """One difference from the newest version, as a diff has it, and who last edited that."""

    action: str
    domain: str
    part: str
    name: str
    before: str | None
    after: str | None
    edited_by: str


class Unpublished(NamedTuple):
    """A page of the `total` changes since a `version`, and all the edits that led to them."""

    version: int | None
    total: int
    changes: Sequence[UnpublishedChange]
    edits: Sequence[Entry]


class _Section(NamedTuple):
    """The lines about one part of a record. With no part, it is the line of the record itself."""

    record: RecordSum
    part_name: str | None
    line_count: int


def page(session: Session, kb: str, *, offset: int = 0, limit: int | None = None) -> Unpublished:
    """List how the draft differs from the newest version, and by whose edits."""
    check_page(offset, limit)
    with session.reading(kb) as draft:
        entries = draft.history.of_version("draft")
        records = sums.of_unpublished(draft.history, entries)
        version = len(versions.history(draft)) or None
    in_effect = without_undone_pairs(entries)
    ids = {entry.id for entry in in_effect}
    changes: list[UnpublishedChange] = []
    total = 0
    for section in _sections(records):
        start = max(offset - total, 0)
        end = section.line_count
        if limit is not None:
            end = min(end, offset + limit - total)
        if start < end:
            changes += _lines(section, start, end, ids)
        total += section.line_count
    return Unpublished(version, total, changes, in_effect)


def _sections(records: Sequence[RecordSum]) -> Iterator[_Section]:
    for record in sorted(records, key=lambda record: key(wording.place_of(record.delta))):
        if record.delta.changes_record:
            yield _Section(record, None, 1)
        if record.delta.new_name is not None:
            for part_name, part in record.parts.items():
                if part_name not in NOT_CONTENT:
                    yield _Section(record, part_name, len(part))


def _lines(
    section: _Section, start: int, end: int, ids_in_effect: Collection[int]
) -> Iterator[UnpublishedChange]:
    """Word a slice of a section, each line with the author of its last edit that is in effect."""
    record, part_name, _ = section
    if part_name is None:
        names = [entry.edited_by for entry in record.entries if entry.id in ids_in_effect]
        yield UnpublishedChange(*wording.record_line(record.delta), names[-1] if names else "")
        return
    part = record.parts[part_name]
    items = part.page(start, end)
    edits = part.entries_about(items)
    authors = {name: entry.edited_by for name, entry in edits if entry.id in ids_in_effect}
    delta = replace(record.delta, parts={part_name: items})
    for name in items:
        yield UnpublishedChange(*wording.item_line(delta, part_name, name), authors.get(name, ""))
