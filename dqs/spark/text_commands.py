"""Running the jobs on free text on Spark, from file to file, for the command line."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pandas as pd
from pyspark.sql import DataFrame

from dqs.errors import InputError
from dqs.jobs.gates import refuse_too_few
from dqs.jobs.runs.recording import recording
from dqs.jobs.session import Session
from dqs.jobs.text.requests import ExtractRequest, LookupRequest, VectorRequest
from dqs.jobs.text.term_lists import refuse_writing_over
from dqs.jobs.text.vectors import VectorSummary, refuse_inside
from dqs.knowledge.records import KnowledgeBase
from dqs.messages import Message, Option, Remedy
from dqs.spark import cluster, sources
from dqs.spark.reader_notes import gathered_notes
from dqs.spark.staged_folder import StagedFolder
from dqs.spark.terms import extract_with, lookup_with
from dqs.spark.weighting import vectors_with
from dqs.spark.workers import numbered, unnamed_column_error
from dqs.tables.freetext.texts import KEY, TEXT
from dqs.tables.places import Destination, Source
from dqs.tables.writing import guard_notes


def extract(
    session: Session, master: str, source: Source, request: ExtractRequest, to: Destination
) -> pd.DataFrame:
    """Write the terms of the texts. Like the local job, return an empty table with figures."""
    refuse_writing_over(request.exclude, to)

    def job(kb: KnowledgeBase, frame: DataFrame, column: str) -> DataFrame:
        return extract_with(kb, frame, replace(request, column=column))

    return _write_terms(session, master, source, request, to, name="terms extract", job=job)


def lookup(
    session: Session, master: str, source: Source, request: LookupRequest, to: Destination
) -> pd.DataFrame:
    """Write the counts of known terms. Like the local job, return an empty table with figures."""
    refuse_writing_over(request.terms, to)

    def job(kb: KnowledgeBase, frame: DataFrame, column: str) -> DataFrame:
        return lookup_with(kb, frame, replace(request, column=column))

    return _write_terms(session, master, source, request, to, name="terms lookup", job=job)


def build(session: Session, master: str, source: Source, request: VectorRequest) -> VectorSummary:
    """Write a folder of vectors. Without a column of keys, paths or row numbers are the keys."""
    refuse_inside(source, request.folder)
    named_columns = [name for name in (request.column, request.key) if name]
    keyed_by_path = request.key is None and Path(source.location).is_dir()
    if keyed_by_path:
        request = replace(request, key=KEY)
    recorded = request.recorded_options()
    with (
        recording(session, "vectors build", source, spark=True, **recorded) as run,
        cluster.session(master) as spark,
    ):
        run.kb = session.load_or_empty(request.kb)
        notes = gathered_notes(spark)
        frame = sources.read(spark, source, named_columns, notes, free_text=True)
        column = _text_column(frame.drop(sources.ROW), request.column)
        if keyed_by_path and frame.columns[:2] != [KEY, TEXT]:
            raise InputError(
                "A folder of Parquet files has no row numbers.",
                remedy=Remedy("Give ", Option("key"), "."),
            )
        request = replace(request, column=column, key=request.key or sources.ROW)
        summary = vectors_with(run.kb, frame, request)
        summary.notes.extend(notes.value.lines())
        run.counts = {"rows": summary.documents, "terms": summary.terms}
    return summary


def _write_terms(
    session: Session,
    master: str,
    source: Source,
    request: ExtractRequest | LookupRequest,
    to: Destination,
    *,
    name: str,
    job: Callable[[KnowledgeBase, DataFrame, str], DataFrame],
) -> pd.DataFrame:
    """Read the source, run `job` on it and its column of text, and write and record the result."""
    if request.propose:
        raise InputError(Message(Option("propose"), " does not go with ", Option("spark"), "."))
    has_line_per_term = isinstance(request, ExtractRequest) or request.totals
    with (
        recording(session, name, source, spark=True, **request.recorded_options()) as run,
        closing(StagedFolder(to, source)) as folder,
        cluster.session(master) as spark,
    ):
        run.kb = session.load_or_empty(request.kb)
        named_columns = [request.column] if request.column else []
        notes = gathered_notes(spark)
        frame = sources.read(spark, source, named_columns, notes, free_text=True).drop(sources.ROW)
        result = job(run.kb, frame, _text_column(frame, request.column)).cache()
        try:
            # A ranked list is small, and keeps its order only in one file.
            folder.write(result.coalesce(1) if has_line_per_term else result)
            length = result.count()
            terms = length if has_line_per_term else _count_distinct_terms(result)
            run.counts = {"rows": frame.count(), "terms": terms}
        finally:
            result.unpersist()
        refuse_too_few(length, request.min_records, to)
        folder.commit()
    all_notes = notes.value.lines() + guard_notes(folder.guarded)
    figures = pd.DataFrame()
    figures.attrs.update(rows=run.counts["rows"], length=length, notes=all_notes)
    return figures


def _count_distinct_terms(lines: DataFrame) -> int:
    """Count the different terms in a result, whose first column they are."""
    safely_named = numbered(lines)
    return safely_named.select(safely_named.columns[0]).distinct().count()


def _text_column(frame: DataFrame, column: str | None) -> str:
    """Give the name of the column of text. It need not be named if there is no choice."""
    if column is None and frame.columns != [KEY, TEXT] and len(frame.columns) > 1:
        raise unnamed_column_error(frame.columns)
    return column or frame.columns[-1]
