"""Opening a source so that its database leaves out the rows that are before a mark."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from typing import NamedTuple

import pandas as pd
import sqlalchemy as sa

from dqs.columnar.column_names import find_column
from dqs.errors import StorageError
from dqs.system import databases
from dqs.system.urls import is_url
from dqs.tables.places import Source
from dqs.tables.reading import open_table, with_size_limits
from dqs.tables.sql.connecting import connect, reporting
from dqs.tables.sql.database import Database, without_final_semicolon
from dqs.tables.sql.lookup import existing_table
from dqs.tables.sql.nightly.census import CHECKSUM_MODULUS, Census
from dqs.tables.sql.nightly.stamps import Stamp, condition_from, stamp_of, whole_number_sql
from dqs.tables.sql.reader import read_sql
from dqs.tables.table import Table


class SourceFacts(NamedTuple):
    """What tells a source from all others, however it was typed, and what is known of a table."""

    identity: list[object]
    table_name: str | None = None
    primary_key: Sequence[str] = ()


def inspect_source(source: Source, target_url: sa.URL) -> SourceFacts:
    """Identify a source. One beside the target is still the same after the database has moved."""
    if not is_url(source.location):
        path = source.location if source.location == "-" else os.path.realpath(source.location)
        return SourceFacts([path, source.sheet])
    url = databases.parse_url(source.location)
    home = None if _address(url) == _address(target_url) else _address(url)
    if not source.table:
        return SourceFacts([home, (source.query or "").split()])
    with _connecting(source) as database:
        table = existing_table(database, source.table)
        # The database's own name, which MariaDB has for the schema, is a part of the address.
        parts = [part for part in (table.database, table.schema) if part != url.database]
        return SourceFacts([home, *parts, table.name], table.name, database.primary_key(table))


def _address(url: sa.URL) -> list[object]:
    if file := databases.sqlite_file(url):
        return [str(file.resolve())]
    return [url.host, url.port, url.database]


class _Filter(NamedTuple):
    """The SQL by which a database picks a source's rows by their stamps."""

    column: str  # quoted
    is_new: str  # a condition that holds for each row which is not before the mark, and a few more
    number: str | None  # the stamp as a whole number, if the database can work that out


class SplitSource:
    """A source whose database, if it can, leaves out the rows that are before the mark."""

    def __init__(self, source: Source, column: str, mark: Stamp | None) -> None:
        self._source = source
        self.name = source.name
        self.mark = mark
        self._filter = None
        if mark is not None and is_url(source.location):
            self._filter = _filter_at(source, column, mark)

    @property
    def is_filtered(self) -> bool:
        """Whether any rows are left out. If not, opening the source gives all of them."""
        return self._filter is not None

    @property
    def picks_ranges(self) -> bool:
        """Whether `left_out` gives only the rows of the ranges that it is asked for."""
        return self._filter is not None and self._filter.number is not None

    def open(self, wanted: Sequence[str]) -> AbstractContextManager[Table]:
        """Open the rows that are not left out."""
        if self._filter is None:
            return open_table(self._source, wanted)
        return self._open_where(self._filter.is_new)

    def census_of_left_out(self, width: int) -> Census:
        """Have the database count the rows that it leaves out, in ranges of at least this width."""
        census = Census(width)
        if not (sql := self._filter):
            return census
        with _connecting(self._source) as database:
            if self._source.table:
                rows = database.sql_name(existing_table(database, self._source.table))
            else:
                rows = _as_subquery(self._source)
            rows += f" WHERE NOT ({sql.is_new})"
            if sql.number is None:
                with database.run(f"SELECT {sql.column} FROM {rows}") as result:
                    stamps = (stamp_of(cell) for (cell,) in result.rows)
                    census.add_stamps(stamp for stamp in stamps if stamp is not None)
                return census
            # The offset makes PostgreSQL work each number out once, and expect few groups.
            offset = " OFFSET 0" if database.family == "postgresql" else ""
            numbers = f"(SELECT {sql.number} AS n FROM {rows}{offset}) AS numbers"
            start, checksum = _range_start("n", width), _remainder("n", CHECKSUM_MODULUS)
            query = f"SELECT {start}, COUNT(*), SUM({checksum}) FROM {numbers} GROUP BY {start}"
            with database.run(query) as result:
                census.add_ranges(map(int, row) for row in result.rows if row[0] is not None)
        return census

    def left_out(self, width: int, ranges: Collection[int]) -> Iterator[pd.DataFrame]:
        """Read the rows that are left out in some ranges of a census, or else all of them."""
        if not (sql := self._filter):
            return
        condition = f"NOT ({sql.is_new})"
        if sql.number:
            # Only CASE makes sure that no number is worked out of a date such as `infinity`.
            start = f"CASE WHEN {condition} THEN {_range_start(sql.number, width)} END"
            condition = f"{start} IN ({', '.join(map(str, sorted(ranges)))})"
        with self._open_where(condition) as table:
            yield from table.batches

    @contextmanager
    def _open_where(self, condition: str) -> Iterator[Table]:
        if self._source.table:
            reading = read_sql(self._source, where=condition)
        else:
            reading = read_sql(replace(self._source, query=_filtered(self._source, condition)))
        with reading as table:
            yield with_size_limits(table)


@contextmanager
def _connecting(source: Source) -> Iterator[Database]:
    with connect(databases.parse_url(source.location)) as database, reporting("read", database):
        yield database


def _filter_at(source: Source, column: str, mark: Stamp) -> _Filter | None:
    # Not every query can be a subquery. Any other failure will recur when the source is read.
    with suppress(StorageError), _connecting(source) as database:
        if source.table:
            reading = database.read_table(existing_table(database, source.table), "1 = 0")
        else:
            reading = database.read_query(_filtered(source, "1 = 0"))
        with reading as no_rows:
            position = find_column(column, no_rows.names, source.name)
            name, declared = no_rows.names[position], no_rows.types[position]
        if is_new := condition_from(database, name, declared, mark):
            number = whole_number_sql(database, name, declared, mark)
            return _Filter(database.quote(name), is_new, number)
    return None


def _remainder(number: str, divisor: int) -> str:
    """Write SQL for a remainder that is never negative, as Python's is not."""
    return f"({number} % {divisor} + {divisor}) % {divisor}"


def _range_start(number: str, width: int) -> str:
    """Write SQL for the start of a number's range in a census."""
    return f"{number} - {_remainder(number, width)}"


def _as_subquery(source: Source) -> str:
    return f"({without_final_semicolon(source.query or '')}\n) AS dqs_source"


def _filtered(source: Source, condition: str) -> str:
    return f"SELECT * FROM {_as_subquery(source)} WHERE {condition}"
