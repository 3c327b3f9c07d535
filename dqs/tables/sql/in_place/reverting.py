"""Putting back the cells that a run corrected in place, unless they have changed since."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from dqs.errors import InputError, NotFoundError
from dqs.messages import Option, Remedy
from dqs.system import databases
from dqs.tables.sql.connecting import connect, reporting
from dqs.tables.sql.database import Database
from dqs.tables.sql.in_place.cell_update import CellUpdate
from dqs.tables.sql.in_place.change_log import ChangeLog, LoggedRun
from dqs.tables.sql.in_place.checks import changeable_table, inspect_table
from dqs.tables.sql.lookup import existing_table, find_in_schema
from dqs.tables.sql.names import TableName


@dataclass(frozen=True)
class Reverted:
    """What a revert of a `run` did. The `skipped` cells had changed since, or were gone."""

    run: int
    table: str
    restored: int
    skipped: int


def list_runs(location: str, table: str | None, changes_table: str | None) -> list[LoggedRun]:
    """List the runs that changed a table in place, or any table, the newest first."""
    with _opening(location, table, changes_table, writing=False) as (_, log, found):
        return _runs_on(log, found)


def revert(
    location: str, table: str | None, changes_table: str | None, run: int | None, actor: str
) -> Reverted:
    """Revert a run in one transaction. By default it is the newest that is not yet reverted."""
    if not list_runs(location, table, changes_table):  # asking to write would create a SQLite file
        raise NotFoundError(
            f"No changes are recorded for {table or 'this database'}.",
            remedy=Remedy("If they are in another table, give ", Option("changes_table"), "."),
        )
    with _opening(location, table, changes_table, writing=True) as (database, log, found):
        log.lock()
        chosen = _chosen_run(_runs_on(log, found), run)
        names = log.columns_to_revert(chosen.id)
        if not names:
            return Reverted(chosen.id, chosen.table, restored=0, skipped=0)
        found = found or _table_of(database, log, chosen)
        update = CellUpdate(database, inspect_table(database, found, chosen.key, names))
        log.stage_revert(update, chosen.id, names)
        wanted = update.run()
        restored = update.count(update.due)
        log.mark_reverted(update, chosen.id, names, actor)
        database.connection.commit()
    return Reverted(chosen.id, chosen.table, restored, skipped=wanted - restored)


@contextmanager
def _opening(
    location: str, table: str | None, changes_table: str | None, *, writing: bool
) -> Iterator[tuple[Database, ChangeLog, TableName | None]]:
    with (
        connect(databases.parse_url(location), writing=writing) as database,
        reporting("write" if writing else "read", database),
    ):
        found = changeable_table(database, table) if table else None
        yield database, ChangeLog(database, found, changes_table), found


def _runs_on(log: ChangeLog, table: TableName | None) -> list[LoggedRun]:
    return [run for run in log.runs() if table is None or run.table == log.name_of(table)]


def _chosen_run(runs: Sequence[LoggedRun], number: int | None) -> LoggedRun:
    """Find a run by its number. If all are reverted, the default is the newest again."""
    if number is not None:
        for run in runs:
            if run.id == number:
                return run
        listed = ", ".join(str(run.id) for run in runs[:10])
        raise NotFoundError(f"No run {number} among the changes. The newest runs are {listed}.")
    tables = sorted({run.table for run in runs})
    if len(tables) > 1:
        remedy = Remedy("Choose with ", Option("table"), " or ", Option("run"), ".")
        raise InputError(f"Several tables were changed: {', '.join(tables)}.", remedy=remedy)
    return next((run for run in runs if not run.reverted), runs[0])


def _table_of(database: Database, log: ChangeLog, run: LoggedRun) -> TableName:
    beside = find_in_schema(database, log.table.schema, run.table)
    return beside.table if beside.exists else existing_table(database, run.table)
