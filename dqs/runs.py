"""See the record that each job leaves when it reads data."""

from collections.abc import Sequence

from dqs.jobs.runs import listing
from dqs.jobs.session import Session, StoreLocation
from dqs.store.runs import Run


def list(*, limit: int | None = 50, store: StoreLocation = None) -> Sequence[Run]:
    """List the runs, the newest first. With `limit=None`, all are listed."""
    return listing.list_runs(Session(store), limit=limit)


def show(id: int, *, store: StoreLocation = None) -> Run:
    """Return one run, with its options and counts."""
    return listing.show(Session(store), id)


def prune(
    *, keep: int | None = None, older_than: int | None = None, store: StoreLocation = None
) -> int:
    """Delete old runs, and return how many that was.

    A run stays if it is among the newest `keep`, or is at most `older_than` days old.
    """
    return listing.prune(Session(store), keep=keep, older_than=older_than)
