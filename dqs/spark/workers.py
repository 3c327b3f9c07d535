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
from dqs.messages import Message, Option

Value = TypeVar("Value")
Batches = Iterable[pa.RecordBatch]

_MOST_KEPT_BY_A_WORKER = 4
# On the driver: what each running Spark has been sent, by name.
_broadcasts: WeakKeyDictionary[SparkContext, dict[str, Broadcast[Any]]] = WeakKeyDictionary()
# On a worker: what its earlier tasks have built, the oldest first.
_built_on_this_worker: dict[object, Any] = {}


class Shared(Generic[Value]):
    """A value that all workers get. It is sent once for each name, such as a content hash."""

    def __init__(self, frame: DataFrame, name: str, value: Value) -> None:
        context = checked(frame).sparkSession.sparkContext
        sent = _broadcasts.setdefault(context, {})
        if name not in sent:
            sent[name] = context.broadcast(value)
        self._name = name
        self._broadcast = sent[name]

    def built(self, build: Callable[..., Any], *arguments: object) -> Any:
        """On a worker, return `build(value, *arguments)`, which is kept for its later tasks."""
        key = self._name, arguments
        if key not in _built_on_this_worker:
            if len(_built_on_this_worker) >= _MOST_KEPT_BY_A_WORKER:
                oldest = next(iter(_built_on_this_worker))
                del _built_on_this_worker[oldest]
            _built_on_this_worker[key] = build(self._broadcast.value, *arguments)
        return _built_on_this_worker[key]


def arrow_type(spark_type: DataType) -> pa.DataType | None:
    """Return the Arrow type of a simple column, or None if it is nested or has a time zone."""
    if isinstance(spark_type, AtomicType) and not isinstance(spark_type, TimestampType):
        return to_arrow_type(spark_type)
    return None


def checked(frame: DataFrame) -> DataFrame:
    """Return what a caller passed, unless it is not a Spark DataFrame."""
    if not isinstance(frame, DataFrame):
        raise InputError(
            "dqs.spark takes a Spark DataFrame.", remedy="For pandas, leave out `.spark`."
        )
    return frame


def listed(terms: "TermList | DataFrame | None") -> "TermList | None":
    """Bring a list of terms to the driver if it is in Spark, since every worker needs all of it."""
    return terms.toArrow().to_pandas() if isinstance(terms, DataFrame) else terms


def numbered(frame: DataFrame) -> DataFrame:
    """Rename the columns c0, c1 and so on, since Spark reads a dot in a name as a path."""
    return frame.toDF(*(f"c{position}" for position in range(len(frame.columns))))


def picked(frame: DataFrame, *columns: str | None) -> DataFrame:
    """Select some columns by name, and number them. None stands for a frame's only column."""
    names = checked(frame).columns
    if len(names) != 1 and None in columns:
        raise unnamed_column_error(names)
    positions = [0 if name is None else find_column(name, names, "the source") for name in columns]
    selection = (functions.col(f"c{position}") for position in positions)
    return numbered(numbered(frame).select(*selection))


def unnamed_column_error(names: Sequence[str]) -> InputError:
    """Build the error for a frame in which any of these columns may be the one of text."""
    choices = ", ".join(names)
    return InputError(Message("Name the column of text with ", Option("column"), f": {choices}."))


def map_batches(
    frame: DataFrame,
    work: Callable[[Batches], Iterable[Sequence[Any]]],
    fields: Sequence[tuple[str, DataType]],
) -> DataFrame:
    """Run `work` on each partition, for a result whose columns have these names and types.

    `work` is given the partition's batches, and yields the columns of each batch of the result.
    """
    names = [name for name, _ in fields]
    spark_types = [spark_type for _, spark_type in fields]
    schema = StructType(
        [StructField(f"c{position}", spark_type) for position, spark_type in enumerate(spark_types)]
    )
    arrow_types = [arrow_type(spark_type) for spark_type in spark_types]

    def run(batches: Batches) -> Iterator[pa.RecordBatch]:
        for columns in work(batches):
            table = pa.table(list(columns), names=schema.names)
            typed_columns = [
                column.cast(wanted) if wanted else column
                for column, wanted in zip(table.columns, arrow_types, strict=True)
            ]
            yield from pa.table(typed_columns, names=schema.names).to_batches()

    return numbered(frame).mapInArrow(run, schema).toDF(*names)
