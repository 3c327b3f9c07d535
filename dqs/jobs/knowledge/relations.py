"""Jobs on the term relations of a domain, which replace words inside a value."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from dqs.errors import DqsError, InputError
from dqs.jobs.knowledge import importing, outlines
from dqs.jobs.session import Session
from dqs.knowledge.records import Relation
from dqs.knowledge.relations import Relations
from dqs.messages import Message, Option, Remedy
from dqs.store.rows import Edit

if TYPE_CHECKING:
    from dqs.store.drafts import Draft
    from dqs.tables.lists.reader import Listing

_HEADINGS = ("term", "value", "replacement")
_COLUMN_OPTIONS = Option("term"), " and ", Option("replacement")


def add(
    session: Session,
    kb: str,
    domain: str,
    term: str,
    replacement: str,
    *,
    suffix: bool = False,
    replacing: str | None = None,
) -> Edit:
    """Add a relation that replaces `term`. With `suffix`, only where it ends a name.

    `replacing` is the term of a relation that goes in the same edit, which may be the same term.
    """
    with _editing_relations(session, kb, domain) as (relations, edit):
        if replacing is not None:
            relations.remove(replacing)
        relations.add(term, replacement, suffix)
    return edit


def remove(session: Session, kb: str, domain: str, *terms: str) -> Edit:
    """Remove the relations that replace these terms."""
    with _editing_relations(session, kb, domain) as (relations, edit):
        for term in terms:
            relations.remove(term)
    return edit


def import_(
    session: Session,
    kb: str,
    domain: str,
    source: importing.ListSource,
    *,
    term: str | None = None,
    replacement: str | None = None,
    suffix: bool = False,
    header: bool | None = None,
) -> importing.ImportResult:
    """Add a relation for each row, from its first two cells or from the columns that are named."""
    session.check_editable(kb, domain)
    listing = _read(source, term, replacement, header)
    with session.editing(kb) as draft:
        return _store(draft, domain, listing, suffix)


def preview_import(
    session: Session,
    kb: str,
    domain: str,
    source: importing.ListSource,
    *,
    term: str | None = None,
    replacement: str | None = None,
    suffix: bool = False,
    header: bool | None = None,
) -> importing.ImportPreview:
    """Tell what `import_` would add, without storing anything."""
    listing = _read(source, term, replacement, header)
    return importing.preview(
        session, kb, listing, lambda draft: _store(draft, domain, listing, suffix)
    )


def list_relations(session: Session, kb: str, domain: str) -> Sequence[Relation]:
    """List a domain's relations in the order of their terms."""
    relations = outlines.outline(session, kb, domain).domain.relations
    return sorted(relations, key=lambda relation: relation.term.casefold())


def _read(
    source: importing.ListSource, term: str | None, replacement: str | None, header: bool | None
) -> Listing:
    if bool(term) != bool(replacement):
        raise InputError(Message("Name both columns, with ", *_COLUMN_OPTIONS, ", or neither."))
    columns = [term, replacement] if term and replacement else []
    return importing.read(source, columns, _HEADINGS, header).picking("term", "replacement")


def _store(draft: Draft, domain: str, listing: Listing, suffix: bool) -> importing.ImportResult:
    problems = {}
    row_numbers = {}
    with draft.domain(domain).editing_relations() as (relations, edit):
        for number, cells in listing.rows:
            try:
                added = relations.add(*_term_and_replacement(cells), suffix)
                row_numbers[added] = number
            except DqsError as error:
                problems[number] = error.message
        # Of two relations that chain, the later row is blamed. One that was stored has no row.
        for first, second, complaint in relations.chains():
            problems[max(row_numbers.get(first, 0), row_numbers.get(second, 0))] = complaint
        importing.refuse_bad_rows(listing, problems)
    return importing.ImportResult(len(listing.rows), edit.added, listing.notes.lines())


def _term_and_replacement(cells: Sequence[str]) -> tuple[str, str]:
    if len(cells) < 2 or "".join(cells[2:]).strip():
        raise InputError(
            "A row is a term and its replacement.",
            remedy=Remedy("Name their columns with ", *_COLUMN_OPTIONS, "."),
        )
    return cells[0], cells[1]


@contextmanager
def _editing_relations(session: Session, kb: str, domain: str) -> Iterator[tuple[Relations, Edit]]:
    """Yield a domain's relations to be changed, and the counts that are filled in afterwards."""
    with session.editing(kb) as draft, draft.domain(domain).editing_relations() as editing:
        yield editing
