"""Cleansing from file to file on Spark, for the command line.

Spark reads, counts and writes, where on one machine the runner and its sinks do. The job, the
layout, the cleanser and the summary are the same.
"""

from contextlib import ExitStack, closing

from pyspark.sql import Column, DataFrame, Observation, functions

from dqs.cleansing.batches.grades import STATUS_OF_GRADE, WORST_GRADE_OF
from dqs.cleansing.layout import REJECT_REASON, ResultLayout
from dqs.cleansing.verdict import Status
from dqs.columnar.snake_names import styled_names
from dqs.errors import InputError
from dqs.jobs.cleanse.description import CleanseJob
from dqs.jobs.cleanse.in_store import RunCounts, recording_cleanse
from dqs.jobs.cleanse.summary import GradeCounts, Summary
from dqs.jobs.output import STANDARD_OUTPUT
from dqs.jobs.session import Session
from dqs.messages import Message, Option
from dqs.spark import cluster, sources
from dqs.spark.cleansing import cleansed, layout_of
from dqs.spark.reader_notes import gathered_notes
from dqs.spark.staged_folder import StagedFolder
from dqs.spark.workers import numbered
from dqs.tables.places import Destination, Source
from dqs.tables.writing import guard_notes, refuse_overlap


def cleanse(session: Session, master: str, job: CleanseJob) -> Summary:
    """Cleanse the job's source on the Spark at `master`, into folders of parts."""
    source = _checked_source(job)
    places = job.destinations
    refuse_overlap(None, [places.result, places.rejects])
    with recording_cleanse(session, job, source, spark=True) as run, ExitStack() as cleanup:
        run.kb = session.load(job.kb)

        def staged(place: Destination) -> StagedFolder:
            return cleanup.enter_context(closing(StagedFolder(place, source)))

        result_folder = staged(places.result or Destination(STANDARD_OUTPUT))
        rejects_folder = staged(places.rejects) if places.rejects else None
        spark = cleanup.enter_context(cluster.session(master))
        notes = gathered_notes(spark)
        frame = sources.read(spark, source, list(job.map), notes, free_text=False).drop(sources.ROW)
        layout = layout_of(job, run.kb, frame.columns)
        rows = numbered(cleansed(frame, job, run.kb, layout, for_command=True))
        if rejects_folder:
            cleanup.callback(rows.cache().unpersist)  # both folders are written from these rows
        *column_counts, record_counts = _write(
            rows, layout, job.names, result_folder, rejects_folder
        )
        columns = dict(zip(job.map, column_counts, strict=True))
        summary = Summary.of(job, layout, record_counts, columns)
        summary.notes.extend(notes.value.lines())

        due = places.due(summary.failed)
        candidates = (rejects_folder, due.rejects), (result_folder, due.result)
        folders = [folder for folder, place in candidates if folder and place]
        for folder in folders:
            folder.commit()
        summary.notes.extend(guard_notes(sum(folder.guarded for folder in folders)))
        RunCounts(run).commit(summary)
    return summary


def _checked_source(job: CleanseJob) -> Source:
    """Return the job's source, unless the job asks for what Spark cannot do."""
    if job.propose or job.report or job.summary:
        options = Option("propose"), ", ", Option("report"), " and ", Option("summary")
        raise InputError(Message(*options, " do not go with ", Option("spark"), "."))
    for name in "merge", "since", "in_place":
        if getattr(job, name):
            raise InputError(Message(Option(name), " does not go with ", Option("spark"), "."))
    return job.needed_source()


def _write(
    rows: DataFrame,
    layout: ResultLayout,
    style: str | None,
    result_folder: StagedFolder,
    rejects_folder: StagedFolder | None,
) -> list[GradeCounts]:
    """Write the rows without their grades, and return the counts of each of those columns."""
    result_columns = rows.columns[: len(layout.names)]
    reasons_column, *grade_columns = rows.columns[len(layout.names) :]

    def as_result(some_rows: DataFrame) -> DataFrame:
        return some_rows.select(*result_columns).toDF(*styled_names(layout.names, style))

    observation = Observation()
    counted_rows = rows.observe(observation, *_grade_counts(grade_columns))
    if rejects_folder:
        is_invalid = functions.col(grade_columns[-1]) == WORST_GRADE_OF[Status.INVALID]
        result_folder.write(as_result(counted_rows.filter(~is_invalid)))
        rejects = rows.filter(is_invalid)
        rejects = rejects.select(*layout.arrange_rejects(result_columns, reasons_column))
        names = layout.arrange_rejects(layout.names, REJECT_REASON)
        rejects_folder.write(rejects.toDF(*styled_names(names, style)))
    else:
        result_folder.write(as_result(counted_rows))
    counts = observation.get
    return [
        [int(counts[f"{column} {grade}"] or 0) for grade in range(len(STATUS_OF_GRADE))]
        for column in grade_columns
    ]


def _grade_counts(grade_columns: list[str]) -> list[Column]:
    return [
        functions.count_if(functions.col(column) == grade).alias(f"{column} {grade}")
        for column in grade_columns
        for grade in range(len(STATUS_OF_GRADE))
    ]
