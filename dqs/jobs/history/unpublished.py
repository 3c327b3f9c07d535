"""What publishing would freeze, and whose work it is. One such change can be reverted.

The changes are added up from the unpublished entries, so neither the draft nor a version is loaded.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from dqs.errors import ConflictError, InputError, NotFoundError, quoted
from dqs.jobs.review.listing import check_page, reading
from dqs.jobs.session import Session
from dqs.knowledge.history import wording
from dqs.knowledge.history.deltas import DECISIONS, KB_NAME, ChangedItems, Delta, Deltas
from dqs.messages import Command, Message, Remedy
from dqs.store import versions
from dqs.store.drafts import Draft
from dqs.store.history import applying
from dqs.store.history.entries import Entry, without_undone_pairs
from dqs.text.keys import key

_NOT_CONTENT = KB_NAME, DECISIONS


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


class _Line(NamedTuple):
    """Where a change is among the deltas. With no part, it is that of the record itself."""

    delta: Delta
    part_name: str | None = None
    name: str = ""


@dataclass(frozen=True)
class _Sum:
    """The unpublished entries added up. `steps` has what went into each delta, by its `id()`."""

    lines: Sequence[_Line]
    steps: dict[int, list[tuple[int, Delta]]]


# The last sum that was worked out, by what it was of, so that paging through a large one is quick.
_last_sum: dict[object, _Sum] = {}


def page(session: Session, kb: str, *, offset: int = 0, limit: int | None = None) -> Unpublished:
    """List how the draft differs from the newest version, and by whose edits."""
    check_page(offset, limit)
    with reading(session, kb) as draft:
        entries = draft.history.of_version("draft")
        subject = str(session.store), tuple(entries)
        total = _last_sum.get(subject) or _sum_of(draft)
        version = len(versions.history(draft)) or None
    _last_sum.clear()
    _last_sum[subject] = total
    in_effect = without_undone_pairs(entries)
    authors = {entry.id: entry.edited_by for entry in in_effect}
    lines = total.lines[offset : None if limit is None else offset + limit]
    changes = [_worded(line, total.steps[id(line.delta)], authors) for line in lines]
    return Unpublished(version, len(total.lines), changes, in_effect)


def revert(session: Session, kb: str, part: str, name: str, *, domain: str = "") -> int:
    """Make one changed thing again as the newest version has it. Return how many changes that took.

    A value takes those with it that cannot stay as they are, as a leading value its synonyms.
    """
    with session.editing(kb) as draft:
        delta, part_name, name = _find(draft, part, name, domain)
        inverse = _inverse_of_item(delta, part_name, name) if part_name else _inverse_of(delta)
        draft.journal.title = "Reverted a change"
        try:
            applying.apply(draft, [inverse], session.actor)
        except (ConflictError, InputError, NotFoundError) as error:
            cause = Message("That change cannot be reverted alone. ", error.cause)
            raise ConflictError(cause) from None
    return len(inverse.parts[part_name]) if part_name else 1


def _sum_of(draft: Draft) -> _Sum:
    deltas = Deltas()
    steps = defaultdict(list)
    for entry_id, its_deltas in draft.history.unpublished_deltas():
        for step in its_deltas:
            steps[id(deltas.add(step))].append((entry_id, step))
    in_order = sorted(deltas.net(), key=lambda delta: key(wording.place_of(delta)))
    return _Sum([line for delta in in_order for line in _lines(delta)], steps)


def _lines(delta: Delta) -> Iterator[_Line]:
    if delta.changes_record:
        yield _Line(delta)
    if delta.new_name is not None:
        for part_name, items in delta.shown_parts():
            if part_name not in _NOT_CONTENT:
                yield from (_Line(delta, part_name, name) for name in sorted(items))


def _worded(
    line: _Line, steps: Sequence[tuple[int, Delta]], authors: dict[int, str]
) -> UnpublishedChange:
    delta, part_name, name = line
    if part_name:
        change = wording.item_line(delta, part_name, name)
        ids = [id for id, step in steps if name in step.parts.get(part_name, {})]
    else:
        change = wording.record_line(delta)
        ids = [id for id, step in steps if step.changes_record]
    by = next((authors[id] for id in reversed(ids) if id in authors), "")
    return UnpublishedChange(*change, edited_by=by)


def _find(draft: Draft, part: str, name: str, domain: str) -> _Line:
    """Find a change by the words of its line. A name that is spelled exactly so comes first."""
    found = []
    for line in _sum_of(draft).lines:
        delta, part_name = line.delta, line.part_name
        if key(line.name or delta.name) == key(name):
            if part_name:
                is_meant = wording.heading_of(delta, part_name) == part
                is_meant &= key(wording.place_of(delta)) == key(domain)
            else:
                is_meant = wording.record_line(delta).part == part
            if is_meant:
                found.append(line)
    if not found:
        where = f" of {domain}" if domain else ""
        raise NotFoundError(
            f"The {part} {quoted(name)}{where} has no unpublished change.",
            remedy=Remedy("See ", Command("kb changes", (draft.name,)), "."),
        )
    return min(found, key=lambda line: line.name != name)


def _inverse_of(delta: Delta) -> Delta:
    """Take back a record's creation or deletion whole, or only its renaming."""
    if delta.old_name and delta.new_name:
        return replace(delta, parts={}).inverse()
    return delta.inverse()


def _inverse_of_item(delta: Delta, part_name: str, name: str) -> Delta:
    """Take back the change of an item, with the others and the decisions that go with it."""
    items = delta.parts[part_name]
    names = _with_linked_values(items, name) if part_name == "values" else {name}
    parts = {part_name: {name: items[name] for name in names}}
    if part_name == "rejections":
        names = {guess[0] for guess in items[name] if guess}
    if part_name in ("values", "rejections"):
        decisions = delta.parts.get(DECISIONS, {})
        parts[DECISIONS] = {value: decisions[value] for value in names & decisions.keys()}
    return Delta(delta.collection, delta.name, delta.name, parts).inverse()


def _with_linked_values(values: ChangedItems, first: str) -> set[str]:
    """Find the changed values that must go back with one.

    They are its other spelling, the value that it belonged to, and those that belong or belonged
    to it.
    """
    linked = defaultdict(set)
    for text, (before, after) in values.items():
        linked[key(text)].add(text)
        for _, target in filter(None, (before, after)):
            if target in values:
                linked[key(target)].add(text)
        if before and before[1] in values:
            linked[key(text)].add(before[1])
    found, waiting = {first}, [first]
    while waiting:
        new = linked[key(waiting.pop())] - found
        found |= new
        waiting += new
    return found
