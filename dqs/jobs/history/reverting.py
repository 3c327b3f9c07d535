"""Taking back one unpublished change, whichever edits it came from."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from dqs.errors import ConflictError, InputError, NotFoundError, quoted
from dqs.jobs.history.unpublished import NOT_CONTENT
from dqs.jobs.session import Session
from dqs.knowledge.history import wording
from dqs.knowledge.history.deltas import DECISIONS, ChangedItems, Delta
from dqs.knowledge.parts.table import COLLECTIONS
from dqs.messages import Command, Message, Remedy
from dqs.store.drafts import Draft
from dqs.store.history import applying, sums
from dqs.store.history.sums import RecordSum
from dqs.text.keys import key


def revert(session: Session, kb: str, part: str, name: str, *, domain: str = "") -> int:
    """Make one changed thing again as the newest version has it. Return how many changes that took.

    A value takes those with it that cannot stay as they are, as a leading value its synonyms.
    """
    with session.editing(kb) as draft:
        if any(collection.heading == part for collection in COLLECTIONS):
            change, count = _change_of_record(draft, part, name), 1
        else:
            change = _change_of_item(draft, part, name, domain)
            count = sum(len(items) for its, items in change.parts.items() if its != DECISIONS)
        draft.journal.title = "Reverted a change"
        try:
            applying.apply(draft, [change.inverse()], session.actor)
        except (ConflictError, InputError, NotFoundError) as error:
            cause = Message("That change cannot be reverted alone. ", error.cause)
            raise ConflictError(cause) from None
    return count


def _change_of_record(draft: Draft, heading: str, name: str) -> Delta:
    """Find a record's creation or deletion with all of its items, or else only its renaming."""
    for record in _sums(draft):
        line = wording.record_line(record.delta) if record.delta.changes_record else None
        if line and line.part == heading and key(line.name) == key(name):
            return record.delta if line.action == "changed" else record.whole()
    raise _unchanged(draft, f"{heading} {quoted(name)}")


def _change_of_item(draft: Draft, heading: str, name: str, domain: str) -> Delta:
    """Find the change of an item, with the others and the decisions that go with it.

    Only the history of the texts in question is read, and read again if it leads to further ones.
    """
    texts = {name}
    while True:
        change = _with_what_goes_along(draft, *_find_item(draft, heading, name, domain, texts))
        spoken_of = {
            text
            for part_name, items in change.parts.items()
            for item_name, states in items.items()
            for text in change.spellings(part_name, item_name, *states)
        }
        if spoken_of <= texts:
            return change
        texts |= spoken_of


def _find_item(
    draft: Draft, heading: str, name: str, domain: str, texts: Collection[str]
) -> tuple[Delta, str, str]:
    """Return the delta, the part and the name of the item that a line of the changes means."""
    for record in _sums(draft, texts):
        if record.delta.new_name is None or key(wording.place_of(record.delta)) != key(domain):
            continue
        delta = record.whole()
        for part_name, items in delta.shown_parts():
            if part_name not in NOT_CONTENT and wording.heading_of(delta, part_name) == heading:
                if name in items:
                    return delta, part_name, name
                if in_other_case := [other for other in items if key(other) == key(name)]:
                    return delta, part_name, min(in_other_case)
    where = f" of {domain}" if domain else ""
    raise _unchanged(draft, f"{heading} {quoted(name)}{where}")


def _sums(draft: Draft, texts: Collection[str] | None = None) -> list[RecordSum]:
    return sums.of_unpublished(draft.history, draft.history.of_version("draft"), texts)


def _unchanged(draft: Draft, what: str) -> NotFoundError:
    remedy = Remedy("See ", Command("kb changes", (draft.name,)), ".")
    return NotFoundError(f"The {what} has no unpublished change.", remedy=remedy)


def _with_what_goes_along(draft: Draft, delta: Delta, part_name: str, name: str) -> Delta:
    """Narrow a delta to one item, the values that are linked to it, and the decisions on them."""
    items = delta.parts[part_name]
    names = {name}
    values: set[str] = set()
    if part_name == "values":
        case_sensitive = draft.domain(delta.name).settings.case_sensitive
        names = values = _with_linked_values(items, name, case_sensitive)
    elif part_name == "rejections":
        values = {guess[0] for guess in items[name] if guess}
    decisions = delta.parts.get(DECISIONS, {})
    parts = {
        part_name: {name: items[name] for name in names},
        DECISIONS: {value: decisions[value] for value in values & decisions.keys()},
    }
    return replace(delta, old_name=delta.name, parts=parts)


def _with_linked_values(values: ChangedItems, first: str, case_sensitive: bool) -> set[str]:
    """Find the changed values that must go back with one.

    They are its other spelling, the value that it belonged to, and those that belong or belonged
    to it.
    """
    linked = defaultdict(set)
    for text, (before, after) in values.items():
        linked[key(text, case_sensitive)].add(text)
        for _, target in filter(None, (before, after)):
            if target in values:
                linked[key(target, case_sensitive)].add(text)
        if before and before[1] in values:
            linked[key(text, case_sensitive)].add(before[1])
    found, waiting = {first}, [first]
    while waiting:
        new = linked[key(waiting.pop(), case_sensitive)] - found
        found |= new
        waiting += new
    return found
