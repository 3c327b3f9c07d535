"""Looking a source's rows up in the tables that earlier runs have written.

The database does the comparing, since only it knows in which form it has stored each cell.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from dqs.tables.batches.spool import Spool
from dqs.tables.sql.connecting import connect, reporting
from dqs.tables.sql.database import Database
from dqs.tables.sql.outgoing import OutgoingRows
from dqs.tables.sql.staging import Stage
from dqs.tables.sql.target import Target
from dqs.tables.sql.types import TableColumn, TypeKind
from dqs.tables.table import Column

_ROW_NUMBER = "dqs_row_number"
# Where there is no key, some columns of these kinds stand in for one.
_TELLING_KINDS = TypeKind.INTEGER, TypeKind.TEXT, TypeKind.UUID
_MOST_TELLING_COLUMNS = 8


class Search(NamedTuple):
    """Which of some rows a table has. If some `look_alike`, it may have fewer than it seems."""

    is_found: NDArray[np.bool_]
    look_alike: bool


class DeliveredTable:
    """The table of the result or of the rejects, which must exist.

    `positions` maps the position of each column of the source that the table gets unchanged to its
    position in `columns`. All other positions here are those in the source.
    """

    def __init__(
        self, target: Target, columns: Sequence[Column], positions: Mapping[int, int]
    ) -> None:
        assert target.columns is not None
        self._target = target
        self._written = {source: columns[position] for source, position in positions.items()}
        self._stored = {
            source: target.columns[position]
            for source, position in positions.items()
            if not target.columns[position].generated
        }

    def telling_columns(self) -> list[int]:
        """Choose columns by which to know a row that has no key."""
        telling = [at for at, column in self._stored.items() if column.type.kind in _TELLING_KINDS]
        return telling[:_MOST_TELLING_COLUMNS]

    def stored_cells(self, rows: Spool, key: Sequence[int], position: int) -> Iterator[object]:
        """Give the cell that the table has in one column, for each of these rows that it has."""
        if position not in self._stored:
            return
        with self._connecting() as database:
            comparable = self._comparable(database, rows, key)
            if comparable != list(key):
                return
            joined = self._joined(database, self._staged(database, rows, key), key)
            column = database.quote(self._stored[position].name)
            with database.run(f"SELECT t.{column} FROM {joined}") as result:
                yield from (cell for (cell,) in result.rows)

    def search(self, rows: Spool, row_count: int, identifying: Sequence[int]) -> Search:
        """Find out which rows the table has, going by their cells in the `identifying` columns."""
        with self._connecting() as database:
            comparable = self._comparable(database, rows, identifying)
            if not comparable:
                return Search(np.ones(row_count, bool), look_alike=True)
            stage = self._staged(database, rows, comparable)
            is_found = np.zeros(row_count, bool)
            joined = self._joined(database, stage, comparable)
            with database.run(f"SELECT DISTINCT s.{_ROW_NUMBER} FROM {joined}") as result:
                is_found[np.fromiter((number for (number,) in result.rows), np.int64)] = True
            return Search(is_found, look_alike=stage.has_repeated_key())

    @contextmanager
    def _connecting(self) -> Iterator[Database]:
        """Connect for writing, which temporary tables need. Nothing is committed."""
        with connect(self._target.url, writing=True) as database, reporting("read", database):
            database.use_database(self._target.table.database)
            yield database

    def _comparable(self, database: Database, rows: Spool, positions: Sequence[int]) -> list[int]:
        """Leave out each column with a NULL, which equals nothing, or a cell that does not fit."""
        comparable = []
        for position in positions:
            if position not in self._stored:
                continue
            with self._outgoing(database, rows, [position]) as outgoing:
                has_null = any(cells.null_count for [cells] in outgoing.batches())
                if not has_null and outgoing.first_misfit() is None:
                    comparable.append(position)
        return comparable

    def _staged(self, database: Database, rows: Spool, positions: Sequence[int]) -> Stage:
        by_name = {self._stored[position].name: self._stored[position] for position in positions}
        number = TableColumn(_ROW_NUMBER, database.column_type("bigint"))
        stage = Stage(database, self._target.table, by_name, list(by_name), [number])
        with self._outgoing(database, rows, positions) as outgoing:
            stage.fill(_numbered(outgoing.batches()))
        return stage

    def _joined(self, database: Database, stage: Stage, positions: Sequence[int]) -> str:
        names = [self._stored[position].name for position in positions]
        return database.joined(self._target.table, stage.table, names)

    @contextmanager
    def _outgoing(
        self, database: Database, rows: Spool, positions: Sequence[int]
    ) -> Iterator[OutgoingRows]:
        """Put some columns of the rows into the form in which they would go into the table."""
        written = [self._written[position] for position in positions]
        stored = [self._stored[position] for position in positions]
        with closing(Spool(written)) as chosen:
            for batch in rows.as_added():
                chosen.add(batch.iloc[:, list(positions)])
            yield OutgoingRows(database, self._target.with_only(stored), written, chosen)


def _numbered(batches: Iterable[list[pa.Array]]) -> Iterator[list[pa.Array]]:
    """Add a column that numbers the rows from 0."""
    start = 0
    for batch in batches:
        end = start + len(batch[0])
        yield [*batch, pa.array(np.arange(start, end))]
        start = end
