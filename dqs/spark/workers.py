"""Getting knowledge and batches to Spark's workers, which never open the store."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Generic, TypeVar
from weakref import WeakKeyDictionary

import pyarrow as pa
from pyspark import Broadcast, SparkContext
from pyspark.sql import DataFrame, functions
from pyspark.sql.pandas.types import to_arrow_type
from pyspark.sql.types import AtomicType, DataType, StructField, StructType, TimestampType

from dqs.columnar.column_names import find_column
from dqs.errors import InputError
from dqs.jobs.text.term_lists import TermList

T = TypeVar("T")
Batches = Iterable[pa.RecordBatch]

_MOST_BUILT = 4
_sent: WeakKeyDictionary[SparkContext, dict[str, Broadcast[Any]]] = WeakKeyDictionary()
_built: dict[object, Any] = {}


class Shared(Generic[T]):
    """A value that is broadcast once for each name, such as a version's content hash."""

    def __init__(self, frame: DataFrame, name: str, value: T) -> None:
        context = checked(frame).sparkSession.sparkContext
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


def arrow_type(kind: DataType) -> pa.DataType | None:
    """None for a type that is nested or has a time zone. Such a column only passes through."""
    plain = isinstance(kind, AtomicType) and not isinstance(kind, TimestampType)
    return to_arrow_type(kind) if plain else None


def checked(frame: DataFrame) -> DataFrame:
    if not isinstance(frame, DataFrame):
        raise InputError("dqs.spark takes a Spark DataFrame. For pandas, leave out `.spark`.")
    return frame


def listed(terms: "TermList | DataFrame | None") -> "TermList | None":
    """A list of terms goes to every worker, so one in a DataFrame comes to the driver first."""
    return terms.toArrow().to_pandas() if isinstance(terms, DataFrame) else terms


def numbered(frame: DataFrame) -> DataFrame:
    """With columns named c0, c1 and so on. Spark reads a dot in a name as a path."""
    return frame.toDF(*(f"c{position}" for position in range(len(frame.columns))))


def picked(frame: DataFrame, *columns: str | None) -> DataFrame:
    """These columns alone. None stands for the only one."""
    if len(checked(frame).columns) != 1 and None in columns:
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
    kinds = [arrow_type(kind) for _, kind in fields]

    def run(batches: Batches) -> Iterator[pa.RecordBatch]:
        for columns in work(batches):
            table = pa.table(list(columns), names=schema.names)
            cast = [
                c.cast(kind) if kind else c for c, kind in zip(table.columns, kinds, strict=True)
            ]
            yield from pa.table(cast, names=schema.names).to_batches()

    return numbered(frame).mapInArrow(run, schema).toDF(*(name for name, _ in fields))
