"""Cleansing a Spark DataFrame."""

from collections.abc import Iterator, Mapping

import pandas as pd
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import from_arrow_type
from pyspark.sql.types import ByteType, TimestampType

from dqs.cleansing.batches.cleanser import Cleanser
from dqs.cleansing.plan import Compiled, Plan
from dqs.columnar.cells import arrow_of, batch_of, columns_of
from dqs.errors import InputError, quoted
from dqs.jobs.session import Session, StoreLocation
from dqs.knowledge.records import KnowledgeBase
from dqs.spark.workers import Batches, Shared, arrow_type, checked, map_batches
from dqs.store.formats.snapshot import content_hash


def cleanse(
    frame: DataFrame,
    kb: str,
    map: Mapping[str, str],
    *,
    data_only: bool = False,
    auto_correct: float | None = None,
    suggest: float | None = None,
    store: StoreLocation = None,
) -> DataFrame:
    """As `dqs.cleanse`. The version is fixed now, however late the result is computed."""
    return cleansed(
        checked(frame), Session(store).load(kb), map, data_only, (auto_correct, suggest)
    )


def cleansed(
    frame: DataFrame,
    kb: KnowledgeBase,
    mapping: Mapping[str, str],
    data_only: bool,
    thresholds: tuple[float | None, float | None],
    with_severities: bool = False,
) -> DataFrame:
    """`with_severities` adds a last column for each of `mapping`: its position in `Status`."""
    Plan(Compiled(kb, *thresholds), mapping)  # a wrong mapping is refused here, not on a worker
    options = tuple(mapping.items()), tuple(frame.columns), data_only, thresholds
    layout, fields = _cleanser(kb, *options), []
    for column in layout.columns:
        own = None if column.origin is None else frame.schema[column.origin].dataType
        kind = pa.timestamp("us") if isinstance(own, TimestampType) else own and arrow_type(own)
        kept = own and layout.keeps_type(column, kind or pa.null())
        fields.append((column.name, own if own and kept else from_arrow_type(column.type)))
    fields += [(f"severity {n}", ByteType()) for n in range(len(mapping) * with_severities)]
    shared, names = Shared(frame, kb.content_hash or content_hash(kb), kb), frame.columns

    def work(batches: Batches) -> Iterator[list[pa.Array]]:
        cleanser: Cleanser = shared.built(_cleanser, *options)
        for batch in batches:
            result = cleanser.cleanse(batch_of(names, batch.columns, pd.RangeIndex(len(batch))))
            verdicts = [result.judged[name][0] for name in cleanser.plan.judges if with_severities]
            severities = (each.verdicts["severity"].take(each.indices) for each in verdicts)
            yield [*(_arrow(column) for column in columns_of(result.batch)), *severities]

    return map_batches(frame, work, fields)


def _cleanser(
    kb: KnowledgeBase,
    mapping: tuple[tuple[str, str], ...],
    names: tuple[str, ...],
    data_only: bool,
    thresholds: tuple[float | None, float | None],
) -> Cleanser:
    plan = Plan(Compiled(kb, *thresholds), dict(mapping))
    return Cleanser(plan, names, "the source", data_only=data_only)


def _arrow(column: pd.Series) -> pa.Array:
    if (array := arrow_of(column)) is None:
        raise InputError(f"A correction does not fit the type of {quoted(str(column.name))}.")
    return array
