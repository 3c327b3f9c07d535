"""Edit the term relations of a domain, which replace a word or phrase inside a value."""

from collections.abc import Sequence

from dqs.jobs.knowledge import relations
from dqs.jobs.knowledge.importing import ImportResult, ListSource
from dqs.jobs.session import Session, StoreLocation
from dqs.knowledge.records import Relation
from dqs.store.rows import Edit


def add(
    kb: str,
    domain: str,
    term: str,
    replacement: str,
    *,
    suffix: bool = False,
    replacing: str | None = None,
    store: StoreLocation = None,
) -> Edit:
    """Add a relation that replaces `term`. With `suffix`, only where it ends a name.

    With `replacing`, it takes the place of the relation of that term.
    """
    return relations.add(
        Session(store), kb, domain, term, replacement, suffix=suffix, replacing=replacing
    )


def list(kb: str, domain: str, *, store: StoreLocation = None) -> Sequence[Relation]:
    """List the relations in the order of their terms."""
    return relations.list_relations(Session(store), kb, domain)


def remove(kb: str, domain: str, *terms: str, store: StoreLocation = None) -> Edit:
    """Remove the relations that replace these terms."""
    return relations.remove(Session(store), kb, domain, *terms)


def import_(
    kb: str,
    domain: str,
    source: ListSource,
    *,
    term: str | None = None,
    replacement: str | None = None,
    suffix: bool = False,
    header: bool | None = None,
    store: StoreLocation = None,
) -> ImportResult:
    """Add a relation for each row of a file, a DataFrame or a list.

    The first two cells are the term and its replacement, unless `term` and `replacement` name the
    columns. `header` says whether a file's first row is a header.
    """
    return relations.import_(
        Session(store),
        kb,
        domain,
        source,
        term=term,
        replacement=replacement,
        suffix=suffix,
        header=header,
    )
