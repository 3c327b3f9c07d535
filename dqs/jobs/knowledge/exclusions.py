"""Jobs on the terms that a knowledge base excludes."""

from collections.abc import Sequence

from dqs.errors import DqsError
from dqs.jobs import access
from dqs.jobs.access import StoreLocation
from dqs.jobs.knowledge import importing
from dqs.knowledge.records import entered
from dqs.store.rows import Edit


def add(kb: str, *terms: str, store: StoreLocation = None) -> Edit:
    with access.editing(kb, store) as draft:
        return draft.add_exclusions([entered(term, "term") for term in terms])


def remove(kb: str, *terms: str, store: StoreLocation = None) -> Edit:
    with access.editing(kb, store) as draft:
        return draft.remove_exclusions(terms)


def import_(
    kb: str,
    source: importing.ListSource,
    *,
    column: str | None = None,
    header: bool | None = None,
    store: StoreLocation = None,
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
    added = add(kb, *terms, store=store).added
    return importing.Imported(len(listing.rows), added, listing.notes.lines())


def list(kb: str, *, store: StoreLocation = None) -> Sequence[str]:
    return sorted(access.load(kb, store, bare="draft").exclusions, key=str.casefold)
