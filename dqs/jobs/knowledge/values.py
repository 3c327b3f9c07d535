"""Jobs on the values of a domain."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import cast

from dqs.errors import DqsError, InputError, quoted
from dqs.jobs.knowledge import importing
from dqs.jobs.session import Session
from dqs.knowledge.checks import check_text, entered
from dqs.knowledge.groups import Groups
from dqs.knowledge.lessons import DQS_NULL, without_null
from dqs.knowledge.records import REJECTED, Kind, Value
from dqs.store.rows import Edit
from dqs.text.keys import key

_HEADINGS = ("value", "leading value", "term")


def add(session: Session, kb: str, domain: str, leading: str, *synonyms: str) -> Edit:
    with _editing(session, kb, domain, [leading, *synonyms]) as (groups, edit):
        groups.add(leading, synonyms)
    return edit


def merge(session: Session, kb: str, domain: str, leading: str, *others: str) -> Edit:
    """Join the groups of the others to that of `leading`."""
    with _editing(session, kb, domain, [leading, *others]) as (groups, edit):
        groups.merge(leading, others)
    return edit


def lead(session: Session, kb: str, domain: str, value: str) -> Edit:
    with _editing(session, kb, domain, [value]) as (groups, edit):
        groups.lead(value)
    return edit


def correct(session: Session, kb: str, domain: str, wrong: str, right: str) -> Edit:
    """Store an error. A correction that the domain lacks is added as a leading value."""
    spellings = [entered(wrong), entered(right)]
    with _editing(session, kb, domain, spellings, makes_list=False) as (groups, edit):
        groups.correct(wrong, right)
    return edit


def invalid(session: Session, kb: str, domain: str, *values: str) -> Edit:
    return _mark(session, kb, domain, values, Kind.INVALID)


def placeholder(session: Session, kb: str, domain: str, *values: str) -> Edit:
    return _mark(session, kb, domain, values, Kind.PLACEHOLDER)


def remove(session: Session, kb: str, domain: str, *values: str) -> Edit:
    """Remove values or rejected guesses. A leading value takes its synonyms and errors with it."""
    with session.editing(kb) as draft:
        row, keys = draft.domain(domain), {key(entered(value)) for value in values}
        rejected = [pair for pair in row.rejections() if key(pair[0]) in keys]
        row.edit_rejections(remove=rejected)
        guessed = {key(text) for text, _ in rejected}
        with row.editing_values(values) as (groups, edit):
            groups.remove(
                value for value in values if groups.get(value) or key(value) not in guessed
            )
    edit.removed += len(rejected)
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
) -> importing.Imported:
    """Add each row's first cell as a leading value, and its other cells as synonyms."""
    if synonyms and not leading:
        raise InputError("--synonyms needs --leading, the column of the leading values.")
    synonyms = [synonyms] if isinstance(synonyms, str) else synonyms
    columns = [leading, *synonyms] if leading else []
    session.check_editable(kb, domain)
    listing = importing.read_verbatim(source, columns, [*_HEADINGS, domain], header)
    if any(
        name.startswith("leading") if position else name.startswith("synonym")
        for position, name in enumerate(listing.heading)
    ):
        raise InputError(
            f"The header of {listing.name} does not start with the leading values. Name the"
            " columns with --leading and --synonyms."
        )
    problems = {}
    with _editing(session, kb, domain, None) as (groups, edit):
        for number, cells in listing.rows:
            try:
                _add_row(groups, cells)
            except DqsError as error:
                problems[number] = str(error)
        importing.refuse_bad_rows(listing, problems)
    second = next((cells for _, cells in listing.rows if "".join(cells[1:2]).strip()), None)
    notes = [*listing.notes.lines(), *edit.notes]
    if any(cell.strip() == DQS_NULL for _, cells in listing.rows for cell in cells):
        notes.append(f"{DQS_NULL} was read as a blank, and any synonyms of it as placeholders.")
    if second and not leading and header is False:  # no heading said that there are synonyms
        notes.append(
            f"Further cells are synonyms, as {quoted(second[1].strip())} of {quoted(second[0])}."
        )
    return importing.Imported(len(listing.rows), edit.added, notes)


def list_values(session: Session, kb: str, domain: str) -> Sequence[Value]:
    found = session.load(kb, bare="draft").domain(domain)
    rejected = (Value(text, cast(Kind, REJECTED), target) for text, target in found.rejections)
    return [*Groups(found.values, found.settings.case_sensitive).by_group(), *rejected]


def _add_row(groups: Groups, cells: Sequence[str]) -> None:
    leading, synonyms = cells[0].strip(), [cell for cell in cells[1:] if without_null(cell)]
    if leading == DQS_NULL:
        for synonym in synonyms:
            groups.mark(synonym, Kind.PLACEHOLDER)
    elif leading:
        groups.add(leading, synonyms)
    elif synonyms:
        raise InputError("It has synonyms but no leading value.")


def _mark(session: Session, kb: str, domain: str, values: Sequence[str], kind: Kind) -> Edit:
    with _editing(session, kb, domain, values) as (groups, edit):
        for value in values:
            groups.mark(value, kind)
    return edit


@contextmanager
def _editing(
    session: Session, kb: str, domain: str, spellings: Sequence[str] | None, makes_list: bool = True
) -> Iterator[tuple[Groups, Edit]]:
    for spelling in spellings or ():
        check_text(spelling, "value")
    with (
        session.editing(kb) as draft,
        draft.domain(domain).editing_values(spellings, makes_list=makes_list) as editing,
    ):
        yield editing
