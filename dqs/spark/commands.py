"""What `--spark` runs: cleansing from file to file."""

from contextlib import ExitStack, closing

from pyspark.sql import DataFrame, Observation, functions

from dqs.cleansing.verdict import SEVERITY, Status
from dqs.errors import InputError
from dqs.jobs.cleanse.tables import Request, Summary, options_of
from dqs.jobs.runs.recording import recording
from dqs.jobs.session import Session
from dqs.spark import files
from dqs.spark.cleansing import cleansed
from dqs.spark.workers import numbered
from dqs.tables.places import Destination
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


def _own(frame: DataFrame) -> DataFrame:
    return frame.drop(files.ROW)
