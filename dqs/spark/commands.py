"""What `--spark` runs: the four jobs from file to file."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import pandas as pd
from pyspark.sql import DataFrame, Observation, functions

from dqs.cleansing.verdict import SEVERITY, Status
from dqs.errors import InputError
from dqs.jobs.cleanse.tables import Request, Summary, options_of
from dqs.jobs.runs.recording import recording
from dqs.jobs.session import Session
from dqs.jobs.text.texts import refuse_writing_over
from dqs.jobs.text.vectors import Built, refuse_inside
from dqs.spark import files, terms, weighting
from dqs.spark.cleansing import cleansed
from dqs.spark.workers import numbered
from dqs.tables.places import Destination, Source
from dqs.tables.texts import KEY, TEXT
from dqs.tables.writing import guard_notes, refuse_overlap


def cleanse(session: Session, master: str, request: Request) -> Summary:
    if request.propose or request.report or request.summary:
        raise InputError("--propose, --report and --summary do not go with --spark.")
    refuse_overlap(None, [request.destination, request.rejects])
    with (
        recording(session, "cleanse", request.source, spark=True, **options_of(request)) as run,
        ExitStack() as stack,
    ):
        run.kb = session.load(request.kb)
        main, rejects = (
            stack.enter_context(closing(files.StagedFolder(place, request.source)))
            if place
            else None
            for place in (request.destination or Destination("-"), request.rejects)
        )
        assert main is not None
        spark = stack.enter_context(files.session(master))
        frame = _own(files.read(spark, request.source, list(request.map), False))
        thresholds = request.auto_correct, request.suggest
        result = cleansed(frame, run.kb, request.map, request.data_only, thresholds, True)
        names, seen = result.columns[: -len(request.map)], Observation()
        result = numbered(result)
        if rejects:
            stack.callback(result.cache().unpersist)
        severities = [result[name] for name in result.columns[len(names) :]]
        worst = functions.greatest(*severities, functions.lit(0))
        counts = [
            functions.count_if(column == number).alias(f"{position} {status}")
            for position, column in enumerate([*severities, worst])
            for status, number in SEVERITY.items()
        ]
        invalid = (worst == SEVERITY[Status.INVALID]) & functions.lit(rejects is not None)
        for folder, rows in (
            (main, result.observe(seen, *counts).filter(~invalid)),
            (rejects, result.filter(invalid)),
        ):
            if folder:
                folder.write(rows.select(*result.columns[: len(names)]).toDF(*names))
        *columns, records = (
            {status: int(seen.get[f"{n} {status}"] or 0) for status in Status}
            for n in range(len(severities) + 1)
        )
        failed = request.fails(records)
        written = [folder for folder in (rejects, None if failed else main) if folder]
        for folder in written:
            folder.commit()
        by_column = dict(zip(request.map, columns, strict=True))
        run.counts, run.outcome = (
            {"records": records, "columns": by_column},
            "fail-on" if failed else "done",
        )
    notes = guard_notes(sum(folder.guarded for folder in written))
    return Summary(run.kb.label, records, by_column, notes, failed, None, None)


def extract(
    session: Session, master: str, source: Source, column: str | None, **options: Any
) -> pd.DataFrame:
    return _on_texts(session, "terms extract", terms.extract, master, source, column, **options)


def lookup(
    session: Session, master: str, source: Source, column: str | None, **options: Any
) -> pd.DataFrame:
    return _on_texts(session, "terms lookup", terms.lookup, master, source, column, **options)


def build(
    session: Session,
    master: str,
    source: Source,
    path: str,
    column: str | None,
    *,
    key: str | None,
    **options: Any,
) -> Built:
    refuse_inside(source, Path(path))
    with (
        recording(session, "vectors build", source, spark=True, column=column, key=key) as run,
        files.session(master) as spark,
    ):
        run.kb = session.load_or_empty(options["kb"])
        frame = files.read(spark, source, [name for name in (column, key) if name], True)
        text = _text_column(_own(frame), column)
        if key is None and Path(source.location).is_dir():
            if frame.columns[:2] != [KEY, TEXT]:
                raise InputError("A folder of Parquet files has no row numbers. Give --key.")
            key = KEY
        built = weighting.vectors(
            frame, path, text, key=key or files.ROW, store=session.location, **options
        )
        run.counts = {"rows": built.documents, "terms": built.terms}
    return built


def _on_texts(
    session: Session,
    name: str,
    job: Callable[..., DataFrame],
    master: str,
    source: Source,
    column: str | None,
    *,
    to: Destination,
    propose: str | None,
    **options: Any,
) -> pd.DataFrame:
    """As those jobs do when they write their result, this returns only figures."""
    if propose:
        raise InputError("--propose does not go with --spark.")
    refuse_writing_over(options.get("terms") or options.get("exclude"), to)
    with (
        recording(session, name, source, spark=True, column=column) as run,
        closing(files.StagedFolder(to, source)) as folder,
        files.session(master) as spark,
    ):
        run.kb = session.load_or_empty(options["kb"])
        frame = _own(files.read(spark, source, [column] if column else [], True))
        result = job(frame, _text_column(frame, column), store=session.location, **options).cache()
        try:
            of_terms = job is terms.extract or options["totals"]
            folder.write(result.coalesce(1) if of_terms else result)
            run.counts = {"rows": frame.count(), "length": result.count()}
        finally:
            result.unpersist()
        folder.commit()
    figures = pd.DataFrame()
    figures.attrs.update(run.counts, notes=guard_notes(folder.guarded))
    return figures


def _own(frame: DataFrame) -> DataFrame:
    return frame.drop(files.ROW)


def _text_column(frame: DataFrame, column: str | None) -> str:
    if column is None and frame.columns != [KEY, TEXT] and len(frame.columns) > 1:
        raise InputError(f"Name the column of text with --column: {', '.join(frame.columns)}.")
    return column or frame.columns[-1]
