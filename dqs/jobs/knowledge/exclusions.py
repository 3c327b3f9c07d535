"""Jobs on exclusions: the terms that a knowledge base never reports or proposes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from dqs.errors import DqsError
from dqs.jobs.knowledge import importing, outlines
from dqs.jobs.session import Session
from dqs.knowledge.checks import entered
from dqs.store.rows import Edit

if TYPE_CHECKING:
    from dqs.store.drafts import Draft
    from dqs.tables.lists.reader import Listing


def add(session: Session, kb: str, *terms: str) -> Edit:
    """Exclude these terms. One that is excluded already is not counted as added."""
    with session.editing(kb) as draft:
        return draft.add_exclusions([entered(term, "term") for term in terms])


def remove(session: Session, kb: str, *terms: str) -> Edit:
    """Stop excluding these terms."""
    with session.editing(kb) as draft:
        return draft.remove_exclusions(terms)


def import_(
    session: Session,
    kb: str,
    source: importing.ListSource,
    *,
    column: str | None = None,
    header: bool | None = None,
) -> importing.ImportResult:
    """Exclude the terms in the first column, or in the one that is named."""
    listing = importing.ListOf(source, column, header).read()
    with session.editing(kb) as draft:
        return _store(draft, listing)


def preview_import(
    session: Session,
    kb: str,
    source: importing.ListSource,
    *,
    column: str | None = None,
    header: bool | None = None,
) -> importing.ImportPreview:
    """Tell what `import_` would add, without storing anything."""
    listing = importing.ListOf(source, column, header).read()
    preview = importing.preview(session, kb, listing, lambda draft: _store(draft, listing))
    return preview._replace(first_rows=[cells[:1] for cells in preview.first_rows])


def list_exclusions(session: Session, kb: str) -> Sequence[str]:
    """List the excluded terms of the draft, or of the version that `kb` selects."""
    return sorted(outlines.exclusions(session, kb), key=str.casefold)


def _store(draft: Draft, listing: Listing) -> importing.ImportResult:
    terms = []
    problems = {}
    for number, cells in listing.rows:
        try:
            terms.append(entered(cells[0], "term"))
        except DqsError as error:
            problems[number] = error.message
    importing.refuse_bad_rows(listing, problems)
    edit = draft.add_exclusions(terms)
    return importing.ImportResult(len(listing.rows), edit.added, listing.notes.lines())
