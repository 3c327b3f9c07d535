"""Jobs on the terms that a knowledge base excludes."""

from collections.abc import Sequence

from dqs.errors import DqsError
from dqs.jobs.knowledge import importing
from dqs.jobs.session import Session
from dqs.knowledge.checks import entered
from dqs.store.rows import Edit


def add(session: Session, kb: str, *terms: str) -> Edit:
    with session.editing(kb) as draft:
        return draft.add_exclusions([entered(term, "term") for term in terms])


def remove(session: Session, kb: str, *terms: str) -> Edit:
    with session.editing(kb) as draft:
        return draft.remove_exclusions(terms)


def import_(
    session: Session,
    kb: str,
    source: importing.ListSource,
    *,
    column: str | None = None,
    header: bool | None = None,
) -> importing.Imported:
    """Add the terms of the first column, or of the one named."""
    listing = importing.ListOf(source, column, header).read()
    terms, problems = [], {}
    for number, cells in listing.rows:
        try:
            terms.append(entered(cells[0], "term"))
        except DqsError as error:
            problems[number] = str(error)
    importing.refuse_bad_rows(listing, problems)
    added = add(session, kb, *terms).added
    return importing.Imported(len(listing.rows), added, listing.notes.lines())


def list_exclusions(session: Session, kb: str) -> Sequence[str]:
    return sorted(session.load(kb, bare="draft").exclusions, key=str.casefold)
