"""Using psycopg directly for what SQLAlchemy lacks: COPY, and reading without loss."""

import io
from collections.abc import Generator, Iterable, Sequence
from typing import Any

import psycopg
import pyarrow as pa
import pyarrow.csv
from psycopg import sql
from psycopg.adapt import Loader
from psycopg.types.string import TextLoader

from dqs.columnar.cells import render_array

_ROWS_PER_CHUNK = 16
_ROWS_PER_CSV_BATCH = 8192
# The types that are read as Python's values or times. All others are read as text.
_AS_VALUES = {"bool", "int2", "int4", "int8", "float4", "float8", "numeric", "bytea"}
_AS_TIMES = {"date", "time", "timestamp", "timestamptz"}


def describe(connection: Any, query: str) -> tuple[list[str], list[tuple[int, int]]]:
    """Find a query's column names, and each type's OID and modifier, without running it."""
    with connection.cursor(name="dqs_query") as cursor:
        result = cursor.execute(query).pgresult
        names = [column.name for column in cursor.description or ()]
        return names, [
            (result.ftype(position), result.fmod(position)) for position in range(len(names))
        ]


def stream(connection: Any, query: str) -> Generator[Sequence[Any]]:
    """Stream a query's rows a few at a time. With FETCH, each few would cost a round trip."""
    with connection.cursor() as cursor:
        _load_exactly(cursor.adapters)
        chunked = psycopg.capabilities.has_stream_chunked()  # from libpq 17 on
        yield from cursor.stream(query, size=_ROWS_PER_CHUNK if chunked else 1)


def _load_exactly(adapters: Any) -> None:
    """Read as text what Python's own types would change: JSON's numbers, an interval's months."""
    for kind in list(adapters.types):
        if kind.array_oid:
            adapters.register_loader(kind.array_oid, TextLoader)
        if kind.name in _AS_TIMES:
            usual = adapters.get_loader(kind.oid, psycopg.pq.Format.TEXT)
            adapters.register_loader(kind.oid, _falling_back_to_text(usual))
        elif kind.name not in _AS_VALUES:
            adapters.register_loader(kind.oid, TextLoader)


def _falling_back_to_text(usual: type[Loader]) -> type[Loader]:
    """Make a loader that gives text for what the usual one refuses: `infinity` or a year BC."""

    class TimeOrText(Loader):
        def __init__(self, oid: int, context: Any = None) -> None:
            self._load = usual(oid, context).load

        def load(self, data: Any) -> object:
            try:
                return self._load(data)
            except psycopg.DataError:
                return bytes(data).decode()

    return TimeOrText


def copy(
    connection: Any, table: Sequence[str], names: Sequence[str], batches: Iterable[list[pa.Array]]
) -> None:
    """Load batches into a table with COPY.

    They are sent as Arrow's CSV, which quotes every text and writes nothing for NULL, just as COPY
    expects.
    """
    statement = sql.SQL("COPY {} ({}) FROM STDIN (FORMAT csv, ENCODING 'UTF8')").format(
        sql.Identifier(*table), sql.SQL(", ").join(map(sql.Identifier, names))
    )
    options = pyarrow.csv.WriteOptions(include_header=False, batch_size=_ROWS_PER_CSV_BATCH)
    with connection.cursor() as cursor, cursor.copy(statement) as pipe:
        for columns in batches:
            texts = [
                cells if pa.types.is_floating(cells.type) else render_array(cells, exact=True)
                for cells in columns
            ]
            rows = io.BytesIO()
            pyarrow.csv.write_csv(pa.table(texts, names=list(names)), rows, options)
            pipe.write(rows.getbuffer())
