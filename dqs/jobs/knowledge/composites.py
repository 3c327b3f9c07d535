"""Jobs on composite domains and their known combinations."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dqs.errors import DqsError, InputError, NotFoundError, not_found, quoted
from dqs.jobs.knowledge import importing
from dqs.jobs.session import Session
from dqs.knowledge.checks import check_name
from dqs.knowledge.composites import combination, new_composite
from dqs.knowledge.records import Composite
from dqs.store.rows import Edit
from dqs.text.keys import key


class Overview(NamedTuple):
    """A composite domain in a listing, with how many rules and known combinations it has."""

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
    """Create a composite domain whose members are domains of the draft."""
    with session.editing(kb) as draft:
        member_names = [draft.domain(member).name for member in members]
        draft.add_composite(new_composite(name, member_names, description, delimiter))


def import_(
    session: Session,
    kb: str,
    name: str,
    source: importing.ListSource,
    *,
    map: Mapping[str, str] | None = None,
    replace: bool = False,
) -> importing.ImportResult:
    """Add a known combination for each row, reading each member from the column of its name.

    `map` gives a member another column. A member that has a list gains the values that it lacks.
    """
    # The source is read between two edits, so that the draft is not locked during a long read.
    with session.editing(kb) as draft:
        members = draft.composites.load(name, whole=False).members
    listing = importing.read(source, _columns_of_members(name, members, map or {}), (), None)
    with session.editing(kb) as draft:
        composite = draft.composites.load(name)
        imported = []
        problems = {}
        for number, cells in listing.rows:
            try:
                imported.append(combination(composite, cells))
            except DqsError as error:
                problems[number] = error.message
        importing.refuse_bad_rows(listing, problems)

        kept = () if replace else composite.combinations
        combinations = tuple(sorted({*kept, *imported}))
        edited = dataclasses.replace(composite, combinations=combinations)
        draft.composites.update(name, edited, whole=True)
        # Judging loads Arrow, which the other jobs here do not need.
        from dqs.jobs.knowledge.composite_members import take_in_column

        notes = []
        for position, member in enumerate(composite.members):
            notes += take_in_column(draft, member, [row[position] for row in imported])
    return importing.ImportResult(
        rows=len(imported),
        added=len(combinations) - len(kept),
        notes=[*notes, *listing.notes.lines()],
    )


def remove(session: Session, kb: str, name: str, *values: str) -> Edit:
    """Remove one known combination, given as a value for each member."""
    with session.editing(kb) as draft:
        composite = draft.composites.load(name)
        unwanted = _keys(combination(composite, values))
        kept = tuple(row for row in composite.combinations if _keys(row) != unwanted)
        if len(kept) == len(composite.combinations):
            raise NotFoundError(f"{composite.name} has no such combination.")
        draft.composites.update(name, dataclasses.replace(composite, combinations=kept), whole=True)
    return Edit(removed=len(composite.combinations) - len(kept))


def show(session: Session, kb: str, name: str) -> Composite:
    """Return a composite domain of the draft, or of the version that `kb` selects."""
    knowledge = session.load(kb, bare="draft")
    for composite in knowledge.composites:
        if key(composite.name) == key(name):
            return composite
    names = [composite.name for composite in knowledge.composites]
    raise not_found("composite domain", name, names, knowledge.label)


def rename(session: Session, kb: str, name: str, new_name: str) -> None:
    """Rename a composite domain."""
    with session.editing(kb) as draft:
        composite = draft.composites.load(name, whole=False)
        draft.refuse_taken(new_name, but=composite.name)
        renamed = dataclasses.replace(composite, name=check_name(new_name, "domain"))
        draft.composites.update(name, renamed)


def delete(session: Session, kb: str, name: str) -> None:
    """Delete a composite domain from the draft. Its members stay."""
    with session.editing(kb) as draft:
        draft.composites.delete(name)


def list_composites(session: Session, kb: str) -> Sequence[Overview]:
    """List the composite domains of the draft, or of the version that `kb` selects."""
    return [
        Overview(
            name=composite.name,
            members=composite.members,
            rules=len(composite.rules),
            combinations=len(composite.combinations),
            description=composite.description,
        )
        for composite in session.load(kb, bare="draft").composites
    ]


def _keys(values: Sequence[str]) -> list[str]:
    return [key(value) for value in values]


def _columns_of_members(
    composite_name: str, members: Sequence[str], member_of_column: Mapping[str, str]
) -> list[str]:
    """Return the column to read for each member, in the members' order."""
    mapped_columns: dict[str, str] = {}
    for column, member in member_of_column.items():
        if key(member) not in _keys(members):
            raise not_found("member", member, members, composite_name)
        if key(member) in mapped_columns:
            earlier = mapped_columns[key(member)]
            raise InputError(
                f"Both {quoted(earlier)} and {quoted(column)} are mapped to {member}."
                " A member takes one column."
            )
        mapped_columns[key(member)] = column
    return [mapped_columns.get(key(member), member) for member in members]
