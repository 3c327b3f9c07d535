"""Cleansing a Spark DataFrame. Each worker puts its batches through the usual `Cleanser`."""

import json
from collections.abc import Iterator, Mapping

import pandas as pd
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import from_arrow_type
from pyspark.sql.types import ByteType, DataType, StringType, TimestampType

from dqs.cleansing.batches.cleanser import Cleanser
from dqs.cleansing.batches.reject_reasons import reject_reasons
from dqs.cleansing.layout import ResultColumn, ResultLayout
from dqs.columnar.cells import arrow_of, batch_of, columns_of
from dqs.columnar.snake_names import styled_names
from dqs.errors import InputError, quoted
from dqs.jobs.cleanse.description import CleanseJob
from dqs.jobs.cleanse.in_store import plan_of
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
    fill: bool = False,
    names: str | None = None,
    auto_correct: float | None = None,
    suggest: float | None = None,
    store: StoreLocation = None,
) -> DataFrame:
    """Cleanse the mapped columns of a Spark DataFrame, as `dqs.cleanse` does for pandas.

    The version is fixed now, however late the result is computed.
    """
    job = CleanseJob(
        kb=kb,
        map=map,
        data_only=data_only,
        fill=fill,
        names=names,
        auto_correct=auto_correct,
        suggest=suggest,
    )
    columns = checked(frame).columns
    version = Session(store).load(job.kb)
    return cleansed(frame, job, version, layout_of(job, version, columns))


def layout_of(job: CleanseJob, version: KnowledgeBase, names: list[str]) -> ResultLayout:
    """Lay out the result. On the driver, this refuses a wrong mapping before any work starts."""
    return ResultLayout(plan_of(job, version), names, "the source", data_only=job.data_only)


def cleansed(
    frame: DataFrame,
    job: CleanseJob,
    version: KnowledgeBase,
    layout: ResultLayout,
    *,
    for_command: bool = False,
) -> DataFrame:
    """Describe the result to Spark, which computes it later.

    `for_command` adds a column with the reasons why a record is Invalid. After it come the grades
    by which a summary counts: each mapped column's, in the mapping's order, and the record's.
    """
    types = [_spark_type(column, layout, frame) for column in layout.columns]
    fields = list(zip(styled_names(layout.names, job.names), types, strict=True))
    if for_command:
        fields.append(("reasons", StringType()))
        fields += [(f"grade {n}", ByteType()) for n in range(len(job.map) + 1)]
    shared = Shared(frame, version.content_hash or content_hash(version), version)
    names = tuple(frame.columns)
    # As a text, the job also tells a worker whether it has built this cleanser before.
    job_as_json = json.dumps(job.without_places().to_data())

    def cleanse_partition(batches: Batches) -> Iterator[list[pa.Array]]:
        cleanser: Cleanser = shared.built(_new_cleanser, job_as_json, names)
        for source in batches:
            batch = cleanser.cleanse(batch_of(names, source.columns, pd.RangeIndex(len(source))))
            columns = [_as_arrow(column) for column in columns_of(batch.result)]
            if for_command:
                columns.append(reject_reasons(batch))
                columns += [batch.column_grades[name] for name in cleanser.layout.plan.judges]
                columns.append(batch.record_grades)
            yield columns

    return map_batches(frame, cleanse_partition, fields)


def _new_cleanser(version: KnowledgeBase, job_as_json: str, names: tuple[str, ...]) -> Cleanser:
    job = CleanseJob.from_data(json.loads(job_as_json))
    return Cleanser(layout_of(job, version, list(names)))


def _spark_type(column: ResultColumn, layout: ResultLayout, source: DataFrame) -> DataType:
    if column.origin is not None:
        source_type = source.schema[column.origin].dataType
        is_timestamp = isinstance(source_type, TimestampType)
        as_arrow = pa.timestamp("us") if is_timestamp else arrow_type(source_type)
        if layout.keeps_type(column, as_arrow or pa.null()):
            return source_type
    return from_arrow_type(column.type)


def _as_arrow(column: pd.Series) -> pa.Array:
    array = arrow_of(column)
    if array is None:
        raise InputError(f"A correction does not fit the type of {quoted(str(column.name))}.")
    return array
