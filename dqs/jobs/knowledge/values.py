"""Jobs on the values of a domain."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, cast

from dqs.errors import DqsError, InputError, quoted
from dqs.jobs.knowledge import importing
from dqs.jobs.session import Session
from dqs.knowledge.checks import check_text, entered
from dqs.knowledge.records import REJECTED, Kind, Value
from dqs.knowledge.result_lines import DQS_NULL, without_null
from dqs.knowledge.value_edits import Groups
from dqs.messages import Message, Option, Remedy
from dqs.store.rows import Edit
from dqs.text.keys import key

if TYPE_CHECKING:
    from dqs.tables.lists.reader import Listing

_HEADINGS = ("value", "leading value", "term")


def add(session: Session, kb: str, domain: str, leading: str, *synonyms: str) -> Edit:
    """Add a leading value with its synonyms, or add synonyms to one that is stored."""
    with _editing_values(session, kb, domain, [leading, *synonyms]) as (groups, edit):
        groups.add(leading, synonyms)
    return edit


def merge(session: Session, kb: str, domain: str, leading: str, *others: str) -> Edit:
    """Join the groups of the other values to the group of `leading`."""
    with _editing_values(session, kb, domain, [leading, *others]) as (groups, edit):
        groups.merge(leading, others)
    return edit


def lead(session: Session, kb: str, domain: str, value: str) -> Edit:
    """Make a value lead its group, or respell the one that leads."""
    with _editing_values(session, kb, domain, [value]) as (groups, edit):
        groups.lead(value)
    return edit


def correct(session: Session, kb: str, domain: str, wrong: str, right: str) -> Edit:
    """Store an error. A correction that the domain lacks is added as a leading value."""
    spellings = [entered(wrong), entered(right)]
    with _editing_values(session, kb, domain, spellings, makes_list=False) as (groups, edit):
        groups.correct(wrong, right)
    return edit


def invalid(session: Session, kb: str, domain: str, *values: str) -> Edit:
    """Store values that are invalid and have no correction."""
    return _mark(session, kb, domain, values, Kind.INVALID)


def placeholder(session: Session, kb: str, domain: str, *values: str) -> Edit:
    """Store values, such as `N/A`, that stand for a blank."""
    return _mark(session, kb, domain, values, Kind.PLACEHOLDER)


def remove(session: Session, kb: str, domain: str, *values: str) -> Edit:
    """Remove values or rejected guesses. A leading value takes its synonyms and errors with it."""
    with session.editing(kb) as draft:
        row = draft.domain(domain)
        keys = {key(entered(value)) for value in values}
        rejections = [(text, target) for text, target in row.rejections() if key(text) in keys]
        row.edit_rejections(remove=rejections)
        rejected_keys = {key(text) for text, _ in rejections}
        with row.editing_values(values) as (groups, edit):
            # A text that was only a rejected guess is gone now, and is not reported as missing.
            groups.remove(
                value for value in values if groups.get(value) or key(value) not in rejected_keys
            )
    edit.removed += len(rejections)
    return edit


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
    columns = [leading, *synonyms] if leading else []
    session.check_editable(kb, domain)
    listing = importing.read_verbatim(source, columns, [*_HEADINGS, domain], header)
    _refuse_misplaced_leading_column(listing)
    problems = {}
    with _editing_values(session, kb, domain, None) as (groups, edit):
        for number, cells in listing.rows:
            try:
                _add_row(groups, cells)
            except DqsError as error:
                problems[number] = error.message
        importing.refuse_bad_rows(listing, problems)
    notes = [*listing.notes.lines(), *edit.notes, *_dqs_null_notes(listing)]
    if header is False and not leading:  # no heading has said that there are synonyms
        notes += _synonym_notes(listing)
    return importing.ImportResult(len(listing.rows), edit.added, notes)


def list_values(session: Session, kb: str, domain: str) -> Sequence[Value]:
    """List a domain's values group by group, followed by the guesses that were rejected."""
    stored = session.load(kb, bare="draft").domain(domain)
    rejected = [Value(text, cast(Kind, REJECTED), target) for text, target in stored.rejections]
    return [*Groups(stored.values, stored.settings.case_sensitive).by_group(), *rejected]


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


def _add_row(groups: Groups, cells: Sequence[str]) -> None:
    leading = cells[0].strip()
    synonyms = [cell for cell in cells[1:] if without_null(cell)]
    if leading == DQS_NULL:
        for synonym in synonyms:
            groups.mark(synonym, Kind.PLACEHOLDER)
    elif leading:
        groups.add(leading, synonyms)
    elif synonyms:
        raise InputError("It has synonyms but no leading value.")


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


def _mark(session: Session, kb: str, domain: str, values: Sequence[str], kind: Kind) -> Edit:
    """Store values of a kind that belongs to no group."""
    with _editing_values(session, kb, domain, values) as (groups, edit):
        for value in values:
            groups.mark(value, kind)
    return edit


@contextmanager
def _editing_values(
    session: Session,
    kb: str,
    domain: str,
    spellings: Sequence[str] | None,
    makes_list: bool = True,
) -> Iterator[tuple[Groups, Edit]]:
    """Yield a domain's groups to be changed, and the counts that are filled in afterwards.

    Only the groups that hold `spellings` are loaded, or all of them if that is None.
    """
    for spelling in spellings or ():
        check_text(spelling, "value")
    with (
        session.editing(kb) as draft,
        draft.domain(domain).editing_values(spellings, makes_list=makes_list) as editing,
    ):
        yield editing
