"""Writing a command's result from Spark, as a folder of parts that appears whole or not at all."""

import codecs
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, Observation, functions
from pyspark.sql.types import LongType, StringType

from dqs.columnar.cells import render_array
from dqs.errors import ConflictError, InputError
from dqs.messages import Message, Option, Remedy
from dqs.spark.workers import Batches, map_batches
from dqs.tables.formats.csv.writer import guard
from dqs.tables.places import Destination, Source

_LONGEST_SCRATCH_STEM = 40  # so that the scratch folder's name is never too long


class StagedFolder:
    """A result that is written into a hidden folder beside its destination, then renamed.

    `guarded` counts the cells that got an apostrophe, so that no spreadsheet runs them.
    """

    def __init__(self, destination: Destination, source: Source) -> None:
        self._destination = destination
        self._path = Path(destination.location).resolve()
        self._check_format()
        self._check_free(Path(source.location).resolve())
        stem = self._path.name[:_LONGEST_SCRATCH_STEM]
        self._scratch = self._path.with_name(f".{stem}.{secrets.token_hex(4)}.tmp")
        self._new = self._scratch / "new"
        self._old = self._scratch / "old"
        self.guarded = 0

    def write(self, frame: DataFrame) -> None:
        """Have Spark compute the rows and write them. The destination does not change yet."""
        if self._path.suffix == ".parquet":
            frame.write.parquet(f"file:{self._new}")
        else:
            self._write_csv(frame)

    def commit(self) -> None:
        """Put the new folder in the destination's place."""
        if self._path.exists():
            self._path.rename(self._old)
        self._new.rename(self._path)

    def close(self) -> None:
        """Remove the hidden folder. If a commit stopped halfway, the old result is put back."""
        if self._old.exists() and not self._path.exists():
            self._old.rename(self._path)
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _check_format(self) -> None:
        spark = Option("spark")
        if self._destination.table or self._path.suffix not in (".csv", ".parquet"):
            raise InputError(
                Message(
                    "With ",
                    spark,
                    ", give ",
                    Option("output"),
                    " a name that ends in .csv or .parquet.",
                )
            )
        encoding = self._destination.encoding
        if encoding and codecs.lookup(encoding).name != "utf-8":
            raise InputError(
                Message(
                    "Spark writes UTF-8, so ",
                    Option("to_encoding"),
                    " does not go with ",
                    spark,
                    ".",
                )
            )

    def _check_free(self, source_path: Path) -> None:
        name = self._destination.name
        if self._path.is_relative_to(source_path) or source_path.is_relative_to(self._path):
            raise ConflictError(f"{name} is the source, or part of it, which dqs never writes.")
        if self._path.exists() and not self._destination.overwrite:
            remedy = Remedy("Replace it with ", Option("overwrite", True), ".")
            raise ConflictError(f"{name} already exists.", remedy=remedy)
        if self._path.is_dir() and not (self._path / "_SUCCESS").exists():
            raise ConflictError(
                f"{name} is a folder that Spark did not write.", remedy="Name another."
            )

    def _write_csv(self, frame: DataFrame) -> None:
        """Render and guard the cells as dqs does on one machine. Spark only quotes them."""
        verbatim = self._destination.verbatim

        def render(batches: Batches) -> Iterator[list[pa.Array]]:
            for batch in batches:
                guarded = [guard(render_array(column, True), verbatim) for column in batch.columns]
                guarded_per_row = np.sum([np.asarray(is_risky) for _, is_risky in guarded], axis=0)
                yield [*(cells for cells, _ in guarded), guarded_per_row]

        header, _ = guard(pa.array(frame.columns), verbatim)
        text_fields = [(f"c{position}", StringType()) for position in range(len(header))]
        rendered = map_batches(frame, render, [*text_fields, ("guarded", LongType())])
        observation = Observation()
        counted = rendered.observe(observation, functions.sum("guarded").alias("guarded"))
        counted.drop("guarded").toDF(*header.to_pylist()).write.csv(
            f"file:{self._new}",
            header=True,
            sep=self._destination.separator.replace("\\", "\\\\"),
            escape='"',
            ignoreLeadingWhiteSpace=False,
            ignoreTrailingWhiteSpace=False,
        )
        self.guarded = int(observation.get["guarded"] or 0)
