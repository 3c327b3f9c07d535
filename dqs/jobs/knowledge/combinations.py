"""Jobs on the known combinations of a composite domain."""

from __future__ import annotations

from collections import defaultdict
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
    from dqs.store.drafts.composites import Combination
    from dqs.tables.lists.reader import Listing


def add(session: Session, kb: str, name: str, *values: str) -> Edit:
    """Add one known combination, given as a value for each member.

    A member that has a list gains its value, if it lacks it.
    """
    with session.editing(kb) as draft:
        composite = draft.composites.load(name, whole=False)
        new = combination(composite, values)
        with draft.composites.editing_combinations(name) as known:
            if _stored_as(draft, composite, known, [new]):
                return Edit()
            known.add(new)
        return Edit(added=1, notes=_give_members_their_values(draft, composite, [new]))


def remove(session: Session, kb: str, name: str, *rows: Sequence[str]) -> Edit:
    """Remove known combinations, each given as a value for each member."""
    with session.editing(kb) as draft:
        composite = draft.composites.load(name, whole=False)
        unwanted = [combination(composite, row) for row in rows]
        with draft.composites.editing_combinations(name) as known:
            stored = _stored_as(draft, composite, known, unwanted)
            if any(cells not in stored for cells in unwanted):
                raise NotFoundError(f"{composite.name} has no such combination.")
            removed = {cells for spellings in stored.values() for cells in spellings}
            known.difference_update(removed)
    return Edit(removed=len(removed))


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
    composite = draft.composites.load(name, whole=False)
    imported = []
    problems = {}
    for number, cells in listing.rows:
        try:
            imported.append(combination(composite, cells))
        except DqsError as error:
            problems[number] = error.message
    importing.refuse_bad_rows(listing, problems)
    with draft.composites.editing_combinations(name) as known:
        if replace:
            known.clear()
        added = len(set(imported) - known)
        known.update(imported)
    notes = _give_members_their_values(draft, composite, imported)
    return importing.ImportResult(len(imported), added, [*notes, *listing.notes.lines()])


def _give_members_their_values(
    draft: Draft, composite: Composite, new: Sequence[Combination]
) -> list[str]:
    """Add the values of new combinations to the members that lack them, and return notes."""
    # Judging loads Arrow, which removing does not need.
    from dqs.jobs.knowledge.composite_members import take_in_column

    notes = []
    for position, member in enumerate(composite.members):
        notes += take_in_column(draft, member, [cells[position] for cells in new])
    return notes


def _stored_as(
    draft: Draft, composite: Composite, known: Iterable[Combination], wanted: Sequence[Combination]
) -> dict[Combination, list[Combination]]:
    """Map each wanted combination that is known to the spellings in which it is stored.

    Letter case tells two values apart only in a member that is case-sensitive.
    """
    heeds_case = [draft.domain(member).settings.case_sensitive for member in composite.members]
    first_keys = {key(cells[0]) for cells in wanted}
    stored_by_keys = defaultdict(list)
    for cells in known:
        if key(cells[0]) in first_keys:  # this spares most rows the keys of their other values
            stored_by_keys[tuple(map(key, cells, heeds_case))].append(cells)
    stored = {cells: stored_by_keys[tuple(map(key, cells, heeds_case))] for cells in wanted}
    return {cells: spellings for cells, spellings in stored.items() if spellings}


def _columns_of_members(
    composite_name: str, members: Sequence[str], member_of_column: Mapping[str, str]
) -> list[str]:
    """Return the column to read for each member, in the members' order."""
    mapped_columns: dict[str, str] = {}
    for column, member in member_of_column.items():
        if key(member) not in map(key, members):
            raise not_found("member", member, members, composite_name)
        if key(member) in mapped_columns:
            earlier = mapped_columns[key(member)]
            raise InputError(
                f"Both {quoted(earlier)} and {quoted(column)} are mapped to {member}."
                " A member takes one column."
            )
        mapped_columns[key(member)] = column
    return [mapped_columns.get(key(member), member) for member in members]
