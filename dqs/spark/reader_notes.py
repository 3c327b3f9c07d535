"""Bringing the notes on how a source was read from Spark's workers to the driver."""

from dataclasses import fields

from pyspark import Accumulator, AccumulatorParam
from pyspark.sql import SparkSession

from dqs.tables.table import Notes


def gathered_notes(spark: SparkSession) -> Accumulator[Notes]:
    """Make the place to which tasks `add` their notes. It is complete once the job has run."""
    return spark.sparkContext.accumulator(Notes(), _MergingNotes())


class _MergingNotes(AccumulatorParam[Notes]):
    """Keeps the first of each kind of note.

    Counts are not added up: one task reads a whole file, and Spark may run that task again.
    """

    def zero(self, value: Notes) -> Notes:
        return Notes()

    def addInPlace(self, value1: Notes, value2: Notes) -> Notes:
        for note in fields(Notes):
            if not getattr(value1, note.name):
                setattr(value1, note.name, getattr(value2, note.name))
        return value1
