"""Importing a list of values, and previewing what an import would do."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from dqs.errors import DqsError, InputError, quoted
from dqs.jobs import kb_names
from dqs.jobs.knowledge import importing
from dqs.jobs.knowledge.values.checking import refuse_wrong_type
from dqs.jobs.knowledge.values.editing import other_spelling_notes
from dqs.jobs.session import Session
from dqs.knowledge.records import Kind, Settings
from dqs.knowledge.result_lines import DQS_NULL, without_null
from dqs.knowledge.value_edits import Groups
from dqs.messages import Message, Option, Remedy

if TYPE_CHECKING:
    from dqs.tables.lists.reader import Listing

_HEADINGS = ("value", "leading value", "term")


def import_(
    session: Session,
    kb: str,
    domain: str,
    source: importing.ListSource,
    *,
    leading: str | None = None,
    synonyms: Sequence[str] = (),
    header: bool | None = None,
) -> importing.ImportResult:
    """Add each row's first cell as a leading value, and its other cells as synonyms.

    `leading` and `synonyms` name the columns to read instead.
    """
    columns = _columns(leading, synonyms)
    session.check_editable(kb, domain)
    listing = importing.read_verbatim(source, columns, [*_HEADINGS, domain], header)
    _refuse_misplaced_leading_column(listing)
    with session.editing(kb) as draft:
        row = draft.domain(domain)
        with row.editing_values(None) as (groups, edit):
            importing.refuse_bad_rows(listing, _add_rows(groups, row.settings, listing))
    notes = [*_list_notes(listing, groups), *edit.notes]
    if header is False and not leading:  # no heading has said that there are synonyms
        notes += _synonym_notes(listing)
    return importing.ImportResult(len(listing.rows), edit.added, notes)


def preview_import(
    session: Session,
    kb: str,
    domain: str,
    source: importing.ListSource,
    *,
    leading: str | None = None,
    synonyms: Sequence[str] = (),
    header: bool | None = None,
) -> importing.ImportPreview:
    """Read a list as `import_` does, and tell what it would add, without storing anything."""
    kb_names.refuse_uneditable(kb)
    columns = _columns(leading, synonyms)
    listing = importing.read_verbatim(source, columns, [*_HEADINGS, domain], header)
    with session.reading(kb) as draft:
        row = draft.domain(domain)
        stored = row.values.load([cell for _, cells in listing.rows for cell in cells])
    groups = Groups(stored.values(), row.settings.case_sensitive)
    problems: Sequence[str] = []
    try:
        _refuse_misplaced_leading_column(listing)
        importing.refuse_bad_rows(listing, _add_rows(groups, row.settings, listing))
    except InputError as error:
        problems = error.problems or [error.message]
    return importing.ImportPreview(
        rows=len(listing.rows),
        added=0 if problems else len(list(groups)) - len(stored),
        heading=listing.heading,
        first_rows=[cells for _, cells in listing.rows[: importing.ROWS_PREVIEWED]],
        problems=problems,
        notes=_list_notes(listing, groups),
    )


def _columns(leading: str | None, synonyms: Sequence[str]) -> list[str]:
    """List the columns to read, or none if all are read."""
    if synonyms and not leading:
        raise InputError(
            Message(
                Option("synonyms"),
                " needs ",
                Option("leading"),
                ", the column of the leading values.",
            )
        )
    if isinstance(synonyms, str):
        synonyms = [synonyms]
    return [leading, *synonyms] if leading else []


def _refuse_misplaced_leading_column(listing: Listing) -> None:
    """Refuse a header that shows the columns to be in another order than they would be read in."""
    if not listing.heading:
        return
    first, *others = listing.heading
    if first.startswith("synonym") or any(heading.startswith("leading") for heading in others):
        raise InputError(
            f"The header of {listing.name} does not start with the leading values.",
            remedy=Remedy(
                "Name the columns with ", Option("leading"), " and ", Option("synonyms"), "."
            ),
        )


def _add_rows(groups: Groups, settings: Settings, listing: Listing) -> dict[int, str]:
    """Add each row that can be added, and return the problems of the others by their numbers."""
    problems = {}
    for number, cells in listing.rows:
        try:
            _add_row(groups, settings, cells)
        except DqsError as error:
            problems[number] = error.message
    return problems


def _add_row(groups: Groups, settings: Settings, cells: Sequence[str]) -> None:
    leading = cells[0].strip()
    synonyms = [cell for cell in cells[1:] if without_null(cell)]
    if leading == DQS_NULL:
        for synonym in synonyms:
            groups.mark(synonym, Kind.PLACEHOLDER)
    elif leading:
        if not groups.get(leading):
            refuse_wrong_type(settings, leading)
        groups.add(leading, synonyms)
    elif synonyms:
        raise InputError("It has synonyms but no leading value.")


def _list_notes(listing: Listing, groups: Groups) -> list[str]:
    """Return what a steward should know of how a list was read."""
    leading_values = [cells[0] for _, cells in listing.rows]
    return [
        *listing.notes.lines(),
        *_dqs_null_notes(listing),
        *other_spelling_notes(groups, leading_values),
    ]


def _dqs_null_notes(listing: Listing) -> list[str]:
    """Return a note on how `DQS_NULL` was read, if the list has it."""
    for row in listing.rows:
        if any(cell.strip() == DQS_NULL for cell in row.cells):
            return [f"{DQS_NULL} was read as a blank, and any synonyms of it as placeholders."]
    return []


def _synonym_notes(listing: Listing) -> list[str]:
    """Return a note that shows the first synonym in the list, if there is one."""
    for row in listing.rows:
        leading, *synonyms = row.cells
        if synonyms and (synonym := synonyms[0].strip()):
            return [f"Further cells are synonyms, as {quoted(synonym)} of {quoted(leading)}."]
    return []
