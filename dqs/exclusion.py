"""Edit the terms that a knowledge base leaves out of free-text results and of review."""

from collections.abc import Sequence

from dqs.jobs.knowledge import exclusions
from dqs.jobs.knowledge.importing import ImportResult, ListSource
from dqs.jobs.session import Session, StoreLocation
from dqs.store.rows import Edit


def add(kb: str, *terms: str, store: StoreLocation = None) -> Edit:
    """Exclude these terms."""
    return exclusions.add(Session(store), kb, *terms)


def list(kb: str, *, store: StoreLocation = None) -> Sequence[str]:
    """List the excluded terms in alphabetical order."""
    return exclusions.list_exclusions(Session(store), kb)


def remove(kb: str, *terms: str, store: StoreLocation = None) -> Edit:
    """Stop excluding these terms."""
    return exclusions.remove(Session(store), kb, *terms)


def import_(
    kb: str,
    source: ListSource,
    *,
    column: str | None = None,
    header: bool | None = None,
    store: StoreLocation = None,
) -> ImportResult:
    """Exclude the terms in the first column of a file, a DataFrame or a list.

    `column` names another column. `header` says whether a file's first row is a header.
    """
    return exclusions.import_(Session(store), kb, source, column=column, header=header)
