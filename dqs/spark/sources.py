"""Reading a command's source into Spark. It must lie where every node sees it."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
from pyspark import Accumulator
from pyspark.sql import DataFrame, SparkSession, functions
from pyspark.sql.types import LongType, StringType

from dqs.columnar.cells import as_text, columns_of
from dqs.errors import InputError, quoted
from dqs.messages import Message, Option, Remedy
from dqs.spark.workers import Batches, map_batches
from dqs.system.urls import is_url
from dqs.tables import formats
from dqs.tables.formats.parquet.parts import is_parquet_folder, parts_of
from dqs.tables.freetext import texts
from dqs.tables.places import Source
from dqs.tables.reading import open_file, open_table, table_of
from dqs.tables.table import Notes, Table

# The name of the last column that `read` gives, which has each row's number.
ROW = "dqs row"

_FILES_PER_BATCH = 64
_GLOB_CHARACTER = re.compile(r"[][{}*?\\]")


def read(
    spark: SparkSession,
    source: Source,
    wanted: Sequence[str],
    notes: Accumulator[Notes],
    *,
    free_text: bool,
) -> DataFrame:
    """Return the source's columns, followed by `ROW`. The `wanted` ones help to find a header.

    For a job on `free_text`, the source may also be a file of lines, or a folder of documents.
    What the reader skips or decides by itself is added to `notes` when Spark reads the rows.
    """
    if source.location == "-" or is_url(source.location):
        complaint = ", the source is a Parquet or CSV file, or a folder."
        raise InputError(Message("With ", Option("spark"), complaint))
    path = Path(source.location).resolve()
    for_workers = replace(source, location=str(path), label=source.location)
    if is_parquet_folder(str(path)):
        parts_of(source.location)  # refuses a folder that has more than Parquet files
        return _read_parquet(spark, path)
    if path.is_dir():
        if not free_text:
            raise InputError(f"{source.name} is a folder, but not one of Parquet files.")
        return _read_documents(spark, for_workers, notes)
    with open_file(source) as file:
        if file.format is formats.CSV:
            return _read_text(spark, for_workers, wanted, notes, free_text)
        if file.format is not formats.PARQUET:
            complaint = f", {source.name} must be Parquet or CSV."
            raise InputError(Message("With ", Option("spark"), complaint))
        _refuse_nanoseconds(table_of(file, source, ()), source)
    return _read_parquet(spark, path)


def _refuse_nanoseconds(table: Table, source: Source) -> None:
    for column in table.columns:
        if pa.types.is_timestamp(column.type) and column.type.unit == "ns":
            raise InputError(
                f"Spark cannot read the nanoseconds of {quoted(column.name)}.",
                remedy=Remedy(
                    f"Save {source.name} with microseconds, or leave out ", Option("spark"), "."
                ),
            )


def _read_parquet(spark: SparkSession, path: Path) -> DataFrame:
    # As on one machine: `zip=02108/` keeps its zero, and a column that only some parts have counts.
    spark.conf.set("spark.sql.sources.partitionColumnTypeInference.enabled", "false")
    escaped = _GLOB_CHARACTER.sub(r"\\\g<0>", str(path))
    frame = spark.read.parquet(f"file:{escaped}", mergeSchema=True)
    return frame.select("*", (functions.col("_metadata.row_index") + 1).alias(ROW))


def _read_text(
    spark: SparkSession,
    source: Source,
    wanted: Sequence[str],
    notes: Accumulator[Notes],
    free_text: bool,
) -> DataFrame:
    """Read a file in one task, with the reader of dqs. A line break may be inside a cell."""

    def opening() -> AbstractContextManager[Table]:
        if free_text and not wanted:
            return texts.open_texts(source, None)
        return open_table(source, wanted)

    def read_file(_: Batches) -> Iterator[list[pa.Array]]:
        with opening() as table:
            for batch in table.batches:
                yield [*map(as_text, columns_of(batch)), pa.array(batch.index)]
        notes.add(table.notes)

    with opening() as table:
        fields = [*((name, StringType()) for name in table.names), (ROW, LongType())]
    frame = map_batches(spark.range(1, numPartitions=1), read_file, fields)
    return frame.repartition(max(spark.sparkContext.defaultParallelism, 2))


def _read_documents(spark: SparkSession, source: Source, notes: Accumulator[Notes]) -> DataFrame:
    """Read each file of a folder as one row. Paths travel as bytes, as they need not be UTF-8."""

    def read_files(batches: Batches) -> Iterator[list[Sequence[object]]]:
        notes_of_task = Notes()
        for batch in batches:
            paths = [Path(os.fsdecode(path)) for path in batch.column(0).to_pylist()]
            for start in range(0, len(paths), _FILES_PER_BATCH):
                some_paths = paths[start : start + _FILES_PER_BATCH]
                rows = [texts.read_file(source, path, notes_of_task) for path in some_paths]
                keys, contents = zip(*rows, strict=True)
                no_row_numbers = [0] * len(rows)
                yield [list(keys), list(contents), no_row_numbers]
        notes.add(notes_of_task)

    encoded_paths = [(os.fsencode(path),) for path in texts.files_in(source)]
    fields = [(texts.KEY, StringType()), (texts.TEXT, StringType()), (ROW, LongType())]
    return map_batches(spark.createDataFrame(encoded_paths, "path binary"), read_files, fields)
