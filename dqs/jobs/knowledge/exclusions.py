"""Jobs on exclusions: the terms that a knowledge base never reports or proposes."""

from collections.abc import Sequence

from dqs.errors import DqsError
from dqs.jobs.knowledge import importing, outlines
from dqs.jobs.session import Session
from dqs.knowledge.checks import entered
from dqs.store.rows import Edit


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
    terms = []
    problems = {}
    for number, cells in listing.rows:
        try:
            terms.append(entered(cells[0], "term"))
        except DqsError as error:
            problems[number] = error.message
    importing.refuse_bad_rows(listing, problems)
    edit = add(session, kb, *terms)
    return importing.ImportResult(len(listing.rows), edit.added, listing.notes.lines())


def list_exclusions(session: Session, kb: str) -> Sequence[str]:
    """List the excluded terms of the draft, or of the version that `kb` selects."""
    return sorted(outlines.exclusions(session, kb), key=str.casefold)
