"""Reverting a cleanse in place. The database has all that this needs, so no store is opened."""

from dqs.errors import InputError
from dqs.jobs.faults import check_type
from dqs.store.stamps import user
from dqs.system.urls import is_url
from dqs.tables.places import Source
from dqs.tables.sql.in_place import reverting
from dqs.tables.sql.in_place.change_log import LoggedRun
from dqs.tables.sql.in_place.reverting import Reverted


def revert(url: str, table: str | None, run: int | None, changes_table: str | None) -> Reverted:
    """Put back the cells of a run, or else of the newest one that is not yet reverted."""
    _check_places(url, table, changes_table)
    check_type("run", run, int | None)
    return reverting.revert(url, table, changes_table, run, user())


def list_changes(url: str, table: str | None, changes_table: str | None) -> list[LoggedRun]:
    """List the runs that changed cells in place, the newest first."""
    _check_places(url, table, changes_table)
    return reverting.list_runs(url, table, changes_table)


def _check_places(url: str, *tables: str | None) -> None:
    check_type("url", url, str)
    if not is_url(url):
        raise InputError(
            "Only a database has changes to revert. Give its URL, as in sqlite:///my.db."
        )
    for table in filter(None, tables):
        Source(url, table)  # which refuses a URL in place of a name, as it may hold a password
