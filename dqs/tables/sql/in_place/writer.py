"""Writing corrections into the table that they were read from, in one transaction.

They wait in a spool until the table has been read, so no row is locked while it is cleansed.
"""

from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd
import pyarrow as pa

from dqs.columnar.cells import batch_of, columns_of
from dqs.columnar.column_names import find_column
from dqs.system import databases
from dqs.tables.batches.spool import Spool
from dqs.tables.files import opening
from dqs.tables.places import Source
from dqs.tables.sql.connecting import connect, reporting
from dqs.tables.sql.in_place.cell_update import CellUpdate
from dqs.tables.sql.in_place.change_log import ChangeLog
from dqs.tables.sql.in_place.checks import changeable_table, inspect_table
from dqs.tables.sql.outgoing import OutgoingRows
from dqs.tables.sql.staging import refuse_bad_keys
from dqs.tables.sql.target import Target
from dqs.tables.sql.types import TableColumn
from dqs.tables.table import Column, Table


class Corrections(NamedTuple):
    """One column's new cells for some records, and their reasons. Both are NULL for no change."""

    cells: pa.Array | pd.Series
    reasons: pa.Array


@dataclass(frozen=True)
class Changes:
    """What a run did in place. The `skipped` cells no longer held what was read.

    `run` is its number in the table of changes, and is None if no cell changed.
    """

    changed: int
    skipped: int
    run: int | None
    changes_table: str


class InPlaceWriter(ExitStack):
    """Corrects the columns at some `positions` of an open source.

    Inside a `with` block, call `write` for each batch, `finish` once the source is closed, and
    then `commit`. Making one refuses a table that cannot be changed safely.
    """

    def __init__(
        self,
        source: Source,
        opened: Table,
        key: Sequence[str],
        positions: Sequence[int],
        changes_table: str | None,
    ) -> None:
        super().__init__()
        self._source = source
        self._url = databases.parse_url(source.location)
        self._changes_table = changes_table
        self._positions = positions
        with connect(self._url) as database, reporting("read", database):
            table = changeable_table(database, source.name)
            names = [opened.names[position] for position in positions]
            self._table = inspect_table(database, table, key, names)
            ChangeLog(database, table, changes_table)  # which refuses an unfit one
        self._key_positions = [
            find_column(column.name, opened.names, source.name) for column in self._table.key
        ]
        # These are in the order of a stage's columns.
        self._columns = [opened.columns[position] for position in self._key_positions]
        for position in positions:
            column = opened.columns[position]
            self._columns += [column, column._replace(cleansed=True)]
        self._columns.append(Column("Record", pa.int64()))
        self._columns += [Column("Reason", pa.string())] * len(positions)
        self._spool = Spool(self._columns)
        self.callback(self._spool.close)
        self._is_empty = True

    def write(self, records: pd.DataFrame, corrections: Sequence[Corrections]) -> None:
        """Keep records of the source, as they were read, with the corrections of each column."""
        read = columns_of(records)
        cells: list[object] = [read[position] for position in self._key_positions]
        for position, correction in zip(self._positions, corrections, strict=True):
            cells += [read[position], correction.cells]
        cells.append(pa.array(records.index.to_numpy()))
        cells += [correction.reasons for correction in corrections]
        with opening.reporting("a temporary file"):
            self._spool.add(
                batch_of([column.name for column in self._columns], cells, records.index)
            )
        self._is_empty = False

    def finish(self, checked_together: Sequence[Sequence[int]], actor: str) -> Changes:
        """Change the cells and record the changes, without committing."""
        database = self._database = self.enter_context(connect(self._url, writing=True))
        table = self._table
        with self._reporting(), opening.reporting("a temporary file"):
            database.use_database(table.name.database)
            log = ChangeLog(database, table.name, self._changes_table)
            if self._is_empty:
                refuse_bad_keys(database, table.name, table.key, table.name.name)
                return Changes(changed=0, skipped=0, run=None, changes_table=log.name)
            log.lock()
            log.create_if_missing()
            update = CellUpdate(database, table)
            self._stage(update)
            wanted = update.run(checked_together)
            run, changed = log.record(update, actor)
        return Changes(changed, wanted - changed, run if changed else None, log.name)

    def commit(self) -> None:
        """Make the changes and their record last."""
        with self._reporting():
            self._database.connection.commit()

    def _stage(self, update: CellUpdate) -> None:
        """Check that each correction fits its column, and fill the update's stage."""
        names = [column.name for column in self._columns]  # an error must name the real column
        types = [column.type for column in update.wanted.columns]
        target = Target(
            url=self._url,
            identity=None,
            table=self._table.name,
            names=names,
            columns=list(map(TableColumn, names, types)),
        )
        rows = OutgoingRows(self._database, target, self._columns, self._spool)
        rows.refuse_misfits(self._source.name)
        update.wanted.fill(rows.batches())
        for column, old, new, _ in update.staged:
            update.dialect.keep_types(update.wanted.table, old, new, column.type)

    def _reporting(self) -> AbstractContextManager[None]:
        return reporting(f"write {self._source.name} in", self._database)
