"""What is done psycopg's own way: COPY, and reading without loss."""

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
_AS_VALUES = {"bool", "int2", "int4", "int8", "float4", "float8", "numeric", "bytea"}
_AS_TIMES = {"date", "time", "timestamp", "timestamptz"}


def describe(connection: Any, query: str) -> tuple[list[str], list[tuple[int, int]]]:
    """The names of a query's columns, and the OID and modifier of each type, without running it."""
    with connection.cursor(name="dqs_query") as cursor:
        result = cursor.execute(query).pgresult
        names = [column.name for column in cursor.description or ()]
        return names, [(result.ftype(at), result.fmod(at)) for at in range(len(names))]


def stream(connection: Any, query: str) -> Generator[Sequence[Any]]:
    """A query's rows, few at a time. With FETCH, so few would cost a round trip each."""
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
            adapters.register_loader(kind.oid, _or_text(usual))
        elif kind.name not in _AS_VALUES:
            adapters.register_loader(kind.oid, TextLoader)


def _or_text(usual: type[Loader]) -> type[Loader]:
    class TimeOrText(Loader):
        """Python has no date for `infinity` or a year BC."""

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
    """Arrow quotes each string and writes nothing for NULL, just as COPY reads them."""
    statement = sql.SQL("COPY {} ({}) FROM STDIN (FORMAT csv, ENCODING 'UTF8')").format(
        sql.Identifier(*table), sql.SQL(", ").join(map(sql.Identifier, names))
    )
    options = pyarrow.csv.WriteOptions(include_header=False, batch_size=8192)
    with connection.cursor() as cursor, cursor.copy(statement) as pipe:
        for columns in batches:
            texts = [c if pa.types.is_floating(c.type) else render_array(c, True) for c in columns]
            rows = io.BytesIO()
            pyarrow.csv.write_csv(pa.table(texts, names=list(names)), rows, options)
            pipe.write(rows.getbuffer())
