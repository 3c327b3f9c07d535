"""Jobs that list, show and delete the recorded runs."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import NamedTuple

from dqs.errors import InputError, NotFoundError
from dqs.jobs.session import Session
from dqs.messages import Command, Message, Option, Remedy
from dqs.store import runs
from dqs.store.stamps import now

_LARGEST_ID = 2**31 - 1  # a database would refuse to compare its integer column with a larger one


class RunPage(NamedTuple):
    """Some runs. `total` counts those on all pages."""

    total: int
    runs: Sequence[runs.Run]


def list_runs(
    session: Session, wanted: runs.Filter = runs.EVERY_RUN, *, limit: int | None = 50
) -> Sequence[runs.Run]:
    """List the runs, the newest first."""
    return runs.newest(session.store, limit, wanted)


def page_of_runs(session: Session, wanted: runs.Filter, *, offset: int, limit: int) -> RunPage:
    """Return one page of the runs that a filter shows, with their total."""
    store = session.store
    return RunPage(runs.count(store, wanted), runs.newest(store, limit, wanted, offset))


def show(session: Session, id: int, projects: Collection[str] | None = None) -> runs.Run:
    """Return the run that has this id. With `projects`, a run of any other project is not found."""
    wanted = runs.Filter(id, projects=projects)
    matching = runs.newest(session.store, 1, wanted) if 1 <= id <= _LARGEST_ID else []
    if not matching:
        raise NotFoundError(f"No run {id}.", remedy=Remedy("See ", Command("runs list"), "."))
    return matching[0]


def prune(session: Session, *, keep: int | None = None, older_than: int | None = None) -> int:
    """Delete old runs, and return how many that was.

    A run stays if it is among the newest `keep`, or is at most `older_than` days old.
    """
    if keep is None and older_than is None:
        choices = Option("keep"), " or ", Option("older_than")
        raise InputError(Message("Say which runs to delete, with ", *choices, "."))
    before = None
    if older_than is not None:
        # Times are kept in whole seconds. With 0 days, a run of this very second is to go too.
        before = now() - timedelta(days=older_than) + timedelta(seconds=1)
    return runs.prune(session.store, keep or 0, before)
