"""Jobs on composite domains and their known combinations."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace as replaced
from typing import NamedTuple

from dqs.errors import DqsError, InputError, NotFoundError, counted, not_found, quoted
from dqs.jobs.knowledge import importing
from dqs.jobs.session import Session
from dqs.knowledge.checks import check_name
from dqs.knowledge.composites import combination, new_composite
from dqs.knowledge.records import Composite
from dqs.store.drafts import Draft
from dqs.store.rows import Edit
from dqs.text.keys import key

_NAMED = 8


class Overview(NamedTuple):
    name: str
    members: Sequence[str]
    rules: int
    combinations: int
    description: str


def create(
    session: Session,
    kb: str,
    name: str,
    *members: str,
    delimiter: str | None = None,
    description: str = "",
) -> None:
    with session.editing(kb) as draft:
        names = [draft.domain(member).name for member in members]
        draft.add_composite(new_composite(name, names, description, delimiter))


def import_(
    session: Session,
    kb: str,
    name: str,
    source: importing.ListSource,
    *,
    map: Mapping[str, str] | None = None,
    replace: bool = False,
) -> importing.Imported:
    """Add known combinations. A member's column has its name, unless `map` gives it another.

    Values that a member lacks become its leading values, unless it has no list to be in.
    """
    with session.editing(kb) as draft:
        members = draft.composites.load(name, whole=False).members
    columns = {key(member): member for member in members}
    mapped: dict[str, str] = {}
    for column, member in (map or {}).items():
        if key(member) not in columns:
            raise not_found("member", member, members, name)
        if (earlier := mapped.setdefault(key(member), column)) != column:
            raise InputError(
                f"Both {quoted(earlier)} and {quoted(column)} are mapped to {member}."
                " A member takes one column."
            )
        columns[key(member)] = column
    listing = importing.read(source, [*columns.values()], (), None)
    with session.editing(kb) as draft:
        composite, found, problems = draft.composites.load(name), [], {}
        for number, cells in listing.rows:
            try:
                found.append(combination(composite, cells))
            except DqsError as error:
                problems[number] = str(error)
        importing.refuse_bad_rows(listing, problems)
        kept = () if replace else composite.combinations
        table = tuple(sorted({*kept, *found}))
        draft.composites.update(name, replaced(composite, combinations=table), whole=True)
        notes = [
            note
            for at, member in enumerate(composite.members)
            for note in _add_values(draft, member, [cells[at] for cells in found])
        ]
    return importing.Imported(len(found), len(table) - len(kept), [*notes, *listing.notes.lines()])


def remove(session: Session, kb: str, name: str, *values: str) -> Edit:
    """Remove one known combination."""
    with session.editing(kb) as draft:
        composite = draft.composites.load(name)
        unwanted = [key(cell) for cell in combination(composite, values)]
        kept = tuple(row for row in composite.combinations if [key(c) for c in row] != unwanted)
        if len(kept) == len(composite.combinations):
            raise NotFoundError(f"{composite.name} has no such combination.")
        draft.composites.update(name, replaced(composite, combinations=kept), whole=True)
    return Edit(removed=len(composite.combinations) - len(kept))


def show(session: Session, kb: str, name: str) -> Composite:
    found = session.load(kb, bare="draft")
    for composite in found.composites:
        if key(composite.name) == key(name):
            return composite
    raise not_found("composite domain", name, (each.name for each in found.composites), found.label)


def rename(session: Session, kb: str, name: str, new_name: str) -> None:
    with session.editing(kb) as draft:
        composite = draft.composites.load(name, whole=False)
        draft.refuse_taken(new_name, but=composite.name)
        draft.composites.update(name, replaced(composite, name=check_name(new_name, "domain")))


def delete(session: Session, kb: str, name: str) -> None:
    with session.editing(kb) as draft:
        draft.composites.delete(name)


def list_composites(session: Session, kb: str) -> Sequence[Overview]:
    return [
        Overview(each.name, each.members, len(each.rules), len(each.combinations), each.description)
        for each in session.load(kb, bare="draft").composites
    ]


def _add_values(draft: Draft, member: str, cells: Sequence[str]) -> Iterator[str]:
    """Give a member the values that it lacks, and yield what the steward should know."""
    from dqs.cleansing.values.judge import Judge
    from dqs.cleansing.verdict import Status, Step

    row, distinct = draft.domain(member), [*dict.fromkeys(cells)]
    judge = Judge(row.load())
    verdicts = dict(zip(distinct, judge.judge(distinct, True, guessing=False), strict=True))
    if judge.unknown == "correct":
        if invalid := [cell for cell, own in verdicts.items() if own.status is Status.INVALID]:
            count = counted(len(invalid), "value")
            yield f"{count} of {member} will be Invalid all the same: {_some(invalid)}."
    elif lacking := [c for c, own in verdicts.items() if own.step in (Step.RULES, Step.UNKNOWN)]:
        with row.editing_values(None) as (groups, edit):
            for cell in lacking:
                groups.add(cell)
        yield f"Added {counted(edit.added, 'value')} to {member}: {_some(lacking)}."


def _some(values: Sequence[str]) -> str:
    return ", ".join([*map(quoted, values[:_NAMED]), *["…"] * (len(values) > _NAMED)])
