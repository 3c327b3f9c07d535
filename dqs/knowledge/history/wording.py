"""Putting deltas into words: a line for each change, and a sentence for a whole edit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from dqs.errors import counted, quoted
from dqs.knowledge.diff import Change
from dqs.knowledge.history.deltas import BASE, DECISIONS, KB_NAME, UNLISTED, DecisionItem, Delta
from dqs.knowledge.parts.table import COLLECTIONS, DOMAINS, POLICIES

_RECORD_HEADINGS = {collection.field: collection.heading for collection in COLLECTIONS}
_OTHER_HEADINGS = {KB_NAME: "name", DECISIONS: "decision", UNLISTED: "behaviour"}
_RECORD_VERBS = {"added": "created", "removed": "deleted"}
_DECISION_VERBS = {"added": "decided", "removed": "reopened", "changed": "decided"}
_PREPOSITIONS = {"added": "to", "removed": "from"}
_NOUNS = {"decision": "candidate", "guess": "rejection"}
_MOST_NAMED = 3
_MOST_CLAUSES = 3


def place_of(delta: Delta) -> str:
    """Return what a line has as its domain. A policy may share a domain's name, so it is marked."""
    return f"policy:{delta.name}" if delta.collection == POLICIES.field else delta.name


def lines(delta: Delta) -> Iterator[Change]:
    """List a delta's changes: that of the record itself, and then those of its items."""
    if delta.changes_record:
        yield record_line(delta)
    for part_name, items in delta.shown_parts():
        for name in items:
            yield item_line(delta, part_name, name)


def record_line(delta: Delta) -> Change:
    """Word that a record was created, renamed or deleted."""
    before, after = delta.old_name, delta.new_name
    heading = _RECORD_HEADINGS[delta.collection]
    return Change(_action(before, after), place_of(delta), heading, delta.name, before, after)


def item_line(delta: Delta, part_name: str, name: str) -> Change:
    """Word the change of one item."""
    heading = heading_of(delta, part_name)
    before, after = (_shown(delta, part_name, name, item) for item in delta.parts[part_name][name])
    if heading == "setting" and None not in (delta.old_name, delta.new_name):
        before, after = before or "default", after or "default"
    return Change(_action(before, after), place_of(delta), heading, name, before, after)


def heading_of(delta: Delta, part_name: str) -> str:
    """Return what a line calls a part."""
    if delta.collection == POLICIES.field or part_name == "members":
        return "setting"
    part = delta.part(part_name)
    return part.heading if part else _OTHER_HEADINGS[part_name]


def summary(deltas: Sequence[Delta], title: str = "") -> str:
    """Say what an edit did, as in `Added 200 values to city; deleted the domain town`."""
    if any(delta.changes_record and delta.old_name and delta.new_name for delta in deltas):
        # Composite domains and policies only follow what is renamed.
        deltas = [its for its in deltas if its.changes_record or its.collection == DOMAINS.field]
    records_first = sorted(deltas, key=lambda delta: delta.collection == BASE)
    clauses = [clause for delta in records_first for clause in _clauses(delta)]
    if len(clauses) > _MOST_CLAUSES:
        clauses[_MOST_CLAUSES:] = ["and more"]
    text = "; ".join(clauses) or "changed nothing"
    return f"{title}: {text}" if title else text[0].upper() + text[1:]


def clause(line: Change) -> str:
    """Say what one change did, as in `removed the value 'TN' from state`."""
    if line.part == "name":
        return f"renamed the knowledge base from {line.before} to {line.after}"
    if line.part in _RECORD_HEADINGS.values():
        if line.action == "changed":
            return f"renamed the {line.part} {line.before} to {line.after}"
        return f"{_RECORD_VERBS[line.action]} the {line.part} {line.name}"
    if line.part == "rewrite":
        return f"changed the rewrites of {line.domain}"
    what = f"the {_NOUNS.get(line.part, line.part)} {quoted(line.name)}"
    text = _done(line.action, line.part, what, line.domain)
    if line.action == "changed":
        return f"{text} from {quoted(line.before or '')} to {quoted(line.after or '')}"
    if line.part == "decision" and line.after:
        return f"{text} ({line.after})"
    return text


def _clauses(delta: Delta) -> Iterator[str]:
    if delta.changes_record:
        yield clause(record_line(delta))
        if delta.old_name is None or delta.new_name is None:
            return  # it goes without saying that its items came or went with it
    parts = dict(delta.shown_parts())
    if parts and delta.collection == POLICIES.field:  # its settings are too long for a sentence
        _, weights = delta.states_of("weights", "weights")
        yield f"{'fitted' if weights else 'changed'} the policy {delta.name}"
        return
    if DECISIONS in parts:
        parts = {DECISIONS: parts[DECISIONS]}  # the other changes follow from these
    elif len(parts) > 1:
        parts.pop(UNLISTED, None)
    for part_name, items in parts.items():
        heading = heading_of(delta, part_name)
        if len(items) == 1 or heading == "setting":
            yield from (clause(item_line(delta, part_name, name)) for name in items)
            continue
        noun = _NOUNS.get(heading, heading)
        for action, count in sorted(Counter(_action(*pair) for pair in items.values()).items()):
            what = counted(count, noun)
            if count <= _MOST_NAMED:
                names = [quoted(name) for name, pair in items.items() if _action(*pair) == action]
                what = f"the {noun}{'s' if count > 1 else ''} {', '.join(sorted(names))}"
            yield _done(action, heading, what, place_of(delta))


def _done(action: str, heading: str, what: str, place: str) -> str:
    verb = _DECISION_VERBS[action] if heading == "decision" else action
    where = f" {_PREPOSITIONS.get(verb, 'in')} {place}" if place else ""
    return f"{verb} {what}{where}"


def _action(before: object, after: object) -> str:
    if before is None:
        return "added"
    return "removed" if after is None else "changed"


def _shown(delta: Delta, part_name: str, name: str, item: Any) -> str | None:
    if item is None:
        return None
    if part := delta.part(part_name):
        return part.shown(delta.blank, name, item)
    if part_name == DECISIONS:
        decision = DecisionItem(*item)
        if decision.action == "reject" or not decision.target:
            return decision.action
        return f"{decision.action} of {decision.target}"
    return str(item)
