"""The command line's files on Spark. They must be where every node sees them."""

import codecs
import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, Observation, SparkSession, functions
from pyspark.sql.types import LongType, StringType

from dqs.columnar.cells import as_text, columns_of, render_array
from dqs.errors import ConflictError, InputError, StorageError, quoted
from dqs.spark.workers import Batches, map_batches
from dqs.system.urls import is_url
from dqs.tables import formats
from dqs.tables.formats.csv.writer import guard
from dqs.tables.formats.parquet.parts import is_parquet_folder, parts_of
from dqs.tables.freetext import texts
from dqs.tables.places import Destination, Source
from dqs.tables.reading import open_file, open_table, table_of
from dqs.tables.table import Notes

ROW = "dqs row"
_DQS_ERROR = re.compile(r"^dqs\.errors\.\w+: (.*)", re.MULTILINE)


def start(master: str) -> SparkSession:
    builder = SparkSession.builder.master(master).appName("dqs")
    settings = {"spark.sql.session.timeZone": "UTC", "spark.log.level": "OFF"}
    if master.startswith("local"):
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        os.environ.setdefault("SPARK_LOCAL_HOSTNAME", "localhost")
        settings |= {"spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false"}
    return builder.config(map=dict(settings)).getOrCreate()


@contextmanager
def session(master: str) -> Iterator[SparkSession]:
    """A failure on a worker becomes one line, as it would on one machine."""
    if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        raise InputError("Spark needs Java 17 or later, which is not installed.")
    own = SparkSession.getActiveSession() is None
    try:
        spark = start(master)
        try:
            yield spark
        finally:
            if own:
                spark.stop()
    except (PySparkException, Py4JError) as error:
        if found := _DQS_ERROR.search(str(error)):
            raise InputError(found[1]) from None
        cause = next((line for line in str(error).splitlines() if "error occurred" not in line), "")
        raise StorageError(f"Spark failed: {cause.strip(': ')[:500]}") from None


def read(spark: SparkSession, source: Source, wanted: Sequence[str], free_text: bool) -> DataFrame:
    """The source's columns, and last ROW: each row's number."""
    path = Path(source.location).resolve()
    if source.location == "-" or is_url(source.location):
        raise InputError("With --spark, the source is a Parquet or CSV file, or a folder.")
    whole = replace(source, location=str(path), label=source.location)
    if path.is_dir() and not is_parquet_folder(str(path)):
        if not free_text:
            raise InputError(f"{source.name} is a folder, but not one of Parquet files.")
        return _read_folder(spark, whole)
    if path.is_dir():
        parts_of(source.location)  # refuses what is more than Parquet files
    else:
        with open_file(source) as file:
            if file.format is formats.CSV:
                return _read_text(spark, whole, wanted, free_text)
            if file.format is not formats.PARQUET:
                raise InputError(f"With --spark, {source.name} must be Parquet or CSV.")
            for column in table_of(file, source, ()).columns:
                if pa.types.is_timestamp(column.type) and column.type.unit == "ns":
                    raise InputError(
                        f"Spark cannot read the nanoseconds of {quoted(column.name)}. Save"
                        f" {source.name} with microseconds, or leave out --spark."
                    )
    # As on one machine: `zip=02108/` keeps its zero, and a column that only some parts have counts.
    spark.conf.set("spark.sql.sources.partitionColumnTypeInference.enabled", "false")
    escaped = re.sub(r"[][{}*?\\]", r"\\\g<0>", str(path))
    frame = spark.read.parquet(f"file:{escaped}", mergeSchema=True)
    return frame.select("*", (functions.col("_metadata.row_index") + 1).alias(ROW))


def _read_text(
    spark: SparkSession, source: Source, wanted: Sequence[str], free_text: bool
) -> DataFrame:
    """Line breaks in cells keep a file from being split, so one task reads it, as dqs does."""
    opening = (
        partial(texts.open_texts, source, None)
        if free_text and not wanted
        else partial(open_table, source, wanted)
    )
    with opening() as table:
        names = table.names

    def work(_: Batches) -> Iterator[list[pa.Array]]:
        with opening() as table:
            for batch in table.batches:
                yield [*map(as_text, columns_of(batch)), pa.array(batch.index)]

    fields = [*((name, StringType()) for name in names), (ROW, LongType())]
    frame = map_batches(spark.range(1, numPartitions=1), work, fields)
    return frame.repartition(max(spark.sparkContext.defaultParallelism, 2))


def _read_folder(spark: SparkSession, source: Source) -> DataFrame:
    def work(batches: Batches) -> Iterator[list[list[object]]]:
        for batch in batches:
            for paths in batched_paths(batch.column(0).to_pylist()):
                rows = [texts.read_file(source, path, Notes()) for path in paths]
                yield [*map(list, zip(*rows, strict=True)), [0] * len(rows)]

    def batched_paths(paths: list[bytes]) -> Iterator[list[Path]]:
        return (
            [Path(os.fsdecode(p)) for p in paths[at : at + 64]] for at in range(0, len(paths), 64)
        )

    paths = spark.createDataFrame(
        [(os.fsencode(p),) for p in texts.files_in(source)], "path binary"
    )
    fields = [(texts.KEY, StringType()), (texts.TEXT, StringType()), (ROW, LongType())]
    return map_batches(paths, work, fields)


class StagedFolder:
    """Spark writes a result as a folder of parts: beside its destination, renamed at `commit`."""

    def __init__(self, destination: Destination, source: Source) -> None:
        self._destination, self._path = destination, Path(destination.location).resolve()
        name, read = destination.name, Path(source.location).resolve()
        if destination.table or self._path.suffix not in (".csv", ".parquet"):
            raise InputError("With --spark, give -o a name that ends in .csv or .parquet.")
        if destination.encoding and codecs.lookup(destination.encoding).name != "utf-8":
            raise InputError("Spark writes UTF-8, so --to-encoding does not go with --spark.")
        if self._path.is_relative_to(read) or read.is_relative_to(self._path):
            raise ConflictError(f"{name} is the source, or part of it, which dqs never writes.")
        if self._path.exists() and not destination.overwrite:
            raise ConflictError(f"{name} already exists. Replace it with --overwrite.")
        if self._path.is_dir() and not (self._path / "_SUCCESS").exists():
            raise ConflictError(f"{name} is a folder that Spark did not write. Name another.")
        self._scratch = self._path.with_name(f".{self._path.name[:40]}.{secrets.token_hex(4)}.tmp")
        self.guarded = 0

    def write(self, frame: DataFrame) -> None:
        place, verbatim = f"file:{self._scratch / 'new'}", self._destination.verbatim
        if self._path.suffix == ".parquet":
            frame.write.parquet(place)
            return

        def cells(batches: Batches) -> Iterator[list[pa.Array]]:
            for batch in batches:
                guarded = [guard(render_array(column, True), verbatim) for column in batch.columns]
                counts = np.sum([np.asarray(risky) for _, risky in guarded], axis=0)
                yield [*(cells for cells, _ in guarded), counts]

        names = guard(pa.array(frame.columns), verbatim)[0].to_pylist()
        fields = [*((f"c{n}", StringType()) for n in range(len(names))), ("guarded", LongType())]
        seen = Observation()
        counted = map_batches(frame, cells, fields).observe(
            seen, functions.sum("guarded").alias("n")
        )
        as_they_are = {"ignoreLeadingWhiteSpace": False, "ignoreTrailingWhiteSpace": False}
        writer = counted.drop("guarded").toDF(*names).write
        separator = self._destination.separator.replace("\\", "\\\\")
        writer.options(header=True, escape='"', sep=separator, **as_they_are).csv(place)
        self.guarded = int(seen.get["n"] or 0)

    def commit(self) -> None:
        if self._path.exists():
            self._path.rename(self._scratch / "old")
        (self._scratch / "new").rename(self._path)

    def close(self) -> None:
        if (self._scratch / "old").exists() and not self._path.exists():
            (self._scratch / "old").rename(self._path)
        shutil.rmtree(self._scratch, ignore_errors=True)
