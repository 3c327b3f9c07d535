"""Jobs on the known combinations of a composite domain."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from dqs.errors import DqsError, InputError, NotFoundError, not_found, quoted
from dqs.jobs.knowledge import importing
from dqs.jobs.session import Session
from dqs.knowledge.composites import combination
from dqs.knowledge.records import Composite
from dqs.store.rows import Edit
from dqs.text.keys import key

if TYPE_CHECKING:
    from dqs.store.drafts import Draft
    from dqs.tables.lists.reader import Listing


def add(session: Session, kb: str, name: str, *values: str) -> Edit:
    """Add one known combination, given as a value for each member.

    A member that has a list gains its value, if it lacks it.
    """
    with session.editing(kb) as draft:
        composite = draft.composites.load(name)
        new = combination(composite, values)
        if _keys(new) in map(_keys, composite.combinations):
            return Edit()
        return _add_combinations(draft, composite, [new])


def remove(session: Session, kb: str, name: str, *rows: Sequence[str]) -> Edit:
    """Remove known combinations, each given as a value for each member."""
    with session.editing(kb) as draft:
        composite = draft.composites.load(name)
        unwanted = {_keys(combination(composite, row)) for row in rows}
        keys_by_row = {row: _keys(row) for row in composite.combinations}
        if unwanted.difference(keys_by_row.values()):
            raise NotFoundError(f"{composite.name} has no such combination.")
        kept = tuple(row for row, keys in keys_by_row.items() if keys not in unwanted)
        draft.composites.update(name, dataclasses.replace(composite, combinations=kept), whole=True)
    return Edit(removed=len(composite.combinations) - len(kept))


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
    listing = _read(session, kb, name, source, map or {})
    with session.editing(kb) as draft:
        return _store(draft, name, listing, replace)


def preview_import(
    session: Session,
    kb: str,
    name: str,
    source: importing.ListSource,
    *,
    map: Mapping[str, str] | None = None,
    replace: bool = False,
) -> importing.ImportPreview:
    """Tell what `import_` would add, without storing anything."""
    listing = _read(session, kb, name, source, map or {})
    return importing.preview(
        session, kb, listing, lambda draft: _store(draft, name, listing, replace)
    )


def _read(
    session: Session,
    kb: str,
    name: str,
    source: importing.ListSource,
    member_of_column: Mapping[str, str],
) -> Listing:
    """Read the members' columns. The draft is not locked during what may be a long read."""
    with session.editing(kb) as draft:
        members = draft.composites.load(name, whole=False).members
    return importing.read(source, _columns_of_members(name, members, member_of_column), (), None)


def _store(draft: Draft, name: str, listing: Listing, replace: bool) -> importing.ImportResult:
    composite = draft.composites.load(name, whole=not replace)
    imported = []
    problems = {}
    for number, cells in listing.rows:
        try:
            imported.append(combination(composite, cells))
        except DqsError as error:
            problems[number] = error.message
    importing.refuse_bad_rows(listing, problems)
    edit = _add_combinations(draft, composite, imported)
    return importing.ImportResult(len(imported), edit.added, [*edit.notes, *listing.notes.lines()])


def _add_combinations(draft: Draft, composite: Composite, new: Sequence[tuple[str, ...]]) -> Edit:
    """Store a composite domain with more combinations, and give its members their values."""
    # Judging loads Arrow, which removing does not need.
    from dqs.jobs.knowledge.composite_members import take_in_column

    combinations = tuple(sorted({*composite.combinations, *new}))
    edited = dataclasses.replace(composite, combinations=combinations)
    draft.composites.update(composite.name, edited, whole=True)
    edit = Edit(added=len(combinations) - len(composite.combinations))
    for position, member in enumerate(composite.members):
        edit.notes += take_in_column(draft, member, [row[position] for row in new])
    return edit


def _keys(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(key(value) for value in values)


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
