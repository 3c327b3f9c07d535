"""Jobs on the record of runs."""

from collections.abc import Sequence
from datetime import timedelta

from dqs.errors import InputError, NotFoundError
from dqs.jobs.session import Session
from dqs.store import runs
from dqs.store.stamps import now


def show(session: Session, id: int) -> runs.Run:
    for run in runs.newest(session.store, 1, id) if 0 < id < 2**31 else ():
        return run
    raise NotFoundError(f"No run {id}. See `dqs runs list`.")


def prune(session: Session, *, keep: int | None = None, older_than: int | None = None) -> int:
    """Delete the runs that are neither among the newest `keep` nor `older_than` days or less."""
    if keep is None and older_than is None:
        raise InputError("Say which runs to delete, with --keep or --older-than.")
    before = None if older_than is None else now() - timedelta(days=older_than, seconds=-1)
    return runs.prune(session.store, keep or 0, before)


def list_runs(session: Session, *, limit: int | None = 50) -> Sequence[runs.Run]:
    """The newest first."""
    return runs.newest(session.store, limit)
