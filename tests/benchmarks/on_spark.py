"""Time 3 million rows on Spark, against a row-by-row Python UDF and against one machine.

Times on Spark are taken inside one application, from Parquet to Parquet, after a small warming run.
"""

import os
import time
from functools import partial
from pathlib import Path

import pyarrow.parquet as pq
from pyspark.find_spark_home import _find_spark_home
from pyspark.sql import functions

import dqs.spark
from dqs.spark import cluster
from tests.benchmarks import generated, harness
from tests.benchmarks.cleanse_csv import MAP, ROWS

PARTS = "Output string, Status string, Confidence double, Reason string, Suggestion string"


def with_udf(frame, domains):
    """Add the columns that dqs would, with a Python function that Spark calls for each cell."""

    def judge_with(shared):
        def judge(value):
            stored, leading = shared.value.get(" ".join(value.casefold().split()), (None, None))
            if leading is None:
                return value, "New", 0.0, "New value", None
            if leading == value:
                return value, "Correct", 1.0, "Domain value", None
            reason = "Standardized" if stored == leading else "Corrected to leading value"
            return leading, "Corrected", 1.0, reason, None

        return functions.udf(judge, PARTS, useArrow=False)

    for column, shared in domains.items():
        frame = frame.withColumn("verdict", judge_with(shared)(column))
        parts = [part.split()[0] for part in PARTS.split(", ")]
        frame = frame.withColumns({f"{column}_{part}": frame["verdict"][part] for part in parts})
    return frame.drop("verdict").withColumn(
        "Record Status", functions.greatest("City_Status", "State_Status")
    )


def write_orders(folder):
    """Publish the knowledge and write the orders to Parquet. Return the file and the cities."""
    cities = generated.place_names(15_000)
    generated.publish_places(folder, cities)
    source = folder / "orders.parquet"
    tables = list(generated.orders(ROWS, cities))
    with pq.ParquetWriter(source, tables[0].schema) as writer:
        for table in tables:
            writer.write_table(table, row_group_size=250_000)
    return source, cities


def main(folder):
    """Time the job without Spark, and then three jobs within one Spark application."""
    source, cities = write_orders(folder)
    harness.report(
        "one machine, whole process",
        harness.dqs("cleanse", source, *MAP, "-o", folder / "a.parquet"),
    )

    os.environ["SPARK_HOME"] = _find_spark_home()
    start = time.perf_counter()
    spark = cluster.start("local-cluster[2,1,1024]")
    frame = spark.read.parquet(str(source))
    states = {
        value.text.casefold(): (value.text, value.target or value.text)
        for value in generated.state_values()
    }
    known = {"City": {city.casefold(): (city, city) for city in cities}, "State": states}
    domains = {column: spark.sparkContext.broadcast(values) for column, values in known.items()}
    jobs = {
        "dqs on Spark": lambda rows: dqs.spark.cleanse(
            rows, "bench", {"City": "city", "State": "us-ca-state"}
        ),
        "Python UDF": lambda rows: with_udf(rows, domains),
        "no work in Python": lambda rows: rows.mapInArrow(lambda batches: batches, rows.schema),
    }

    def timed(job, rows):
        began = time.perf_counter()
        job(rows).write.mode("overwrite").parquet(str(folder / "b.parquet"))
        return harness.Run(time.perf_counter() - began, 0)

    for job in jobs.values():
        timed(job, frame.limit(10_000).repartition(2))
    harness.report("starting and warming Spark", f"{time.perf_counter() - start:7.2f} s")
    ours, theirs, _ = harness.alternate(
        {name: partial(timed, job, frame) for name, job in jobs.items()}
    ).values()
    harness.ratio("UDF / dqs", theirs.seconds, ours.seconds)
    spark.stop()


if __name__ == "__main__":
    with harness.workspace() as scratch:
        main(Path(scratch))
