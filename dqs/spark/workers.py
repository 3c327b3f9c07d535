"""Getting knowledge and batches to Spark's workers, which never open the store."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Generic, TypeVar
from weakref import WeakKeyDictionary

import pyarrow as pa
from pyspark import Broadcast, SparkContext
from pyspark.sql import DataFrame, functions
from pyspark.sql.pandas.types import to_arrow_schema
from pyspark.sql.types import DataType, StructField, StructType

from dqs.errors import InputError
from dqs.text.names import find_column

T = TypeVar("T")
Batches = Iterable[pa.RecordBatch]

_MOST_BUILT = 4
_sent: WeakKeyDictionary[SparkContext, dict[str, Broadcast[Any]]] = WeakKeyDictionary()
_built: dict[object, Any] = {}


class Shared(Generic[T]):
    """A value that is broadcast once for each name, such as a version's content hash."""

    def __init__(self, frame: DataFrame, name: str, value: T) -> None:
        context = frame.sparkSession.sparkContext
        sent = _sent.setdefault(context, {})
        if name not in sent:
            sent[name] = context.broadcast(value)
        self._name, self._broadcast = name, sent[name]

    def built(self, build: Callable[..., Any], *arguments: object) -> Any:
        """On a worker: what `build` makes of the value, which its later tasks find made."""
        name = self._name, arguments
        if name not in _built:
            if len(_built) >= _MOST_BUILT:
                del _built[next(iter(_built))]
            _built[name] = build(self._broadcast.value, *arguments)
        return _built[name]


def numbered(frame: DataFrame) -> DataFrame:
    """With columns named c0, c1 and so on. Spark reads a dot in a name as a path."""
    return frame.toDF(*(f"c{position}" for position in range(len(frame.columns))))


def picked(frame: DataFrame, *columns: str | None) -> DataFrame:
    """These columns alone. None stands for the only one."""
    if None in columns and len(frame.columns) != 1:
        raise InputError(f"Name the column of text with --column: {', '.join(frame.columns)}.")
    positions = [0 if c is None else find_column(c, frame.columns, "the source") for c in columns]
    return numbered(numbered(frame).select(*(functions.col(f"c{n}") for n in positions)))


def map_batches(
    frame: DataFrame,
    work: Callable[[Batches], Iterable[Sequence[Any]]],
    fields: Sequence[tuple[str, DataType]],
) -> DataFrame:
    """`work` is given a partition's batches, and yields the columns of batches of the result."""
    schema = StructType([StructField(f"c{n}", kind) for n, (_, kind) in enumerate(fields)])
    arrow = to_arrow_schema(schema)

    def run(batches: Batches) -> Iterator[pa.RecordBatch]:
        for columns in work(batches):
            yield from pa.table(list(columns), names=arrow.names).cast(arrow).to_batches()

    return numbered(frame).mapInArrow(run, schema).toDF(*(name for name, _ in fields))
