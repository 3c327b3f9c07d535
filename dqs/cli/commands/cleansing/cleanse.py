"""The command `dqs cleanse`, which describes a job, runs it, and tells how it went."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from dqs.cleansing.verdict import Status
from dqs.cli.options.basic import (
    KB_HELP,
    ChangesTable,
    Map,
    MinRecords,
    Names,
    Report,
    Store,
    SummaryFile,
    parse_map,
)
from dqs.cli.options.save_job import SaveJob, saving_job
from dqs.cli.options.spark import Spark, importing_spark
from dqs.cli.options.tables import reads, writes
from dqs.cli.terminal.gates import stop_at_gates
from dqs.cli.terminal.printing import print_table, tell, visible
from dqs.cli.terminal.progress import showing_progress
from dqs.cli.terminal.wording import COMMAND_LINE
from dqs.errors import counted
from dqs.jobs.cleanse.description import CleanseJob
from dqs.jobs.faults import JobError, WrongValueError
from dqs.jobs.output import STANDARD_OUTPUT, Output
from dqs.jobs.session import Session
from dqs.tables.places import Source

if TYPE_CHECKING:
    from dqs.jobs.cleanse.summary import Summary

_LONGEST_PREVIEW_CELL = 200


@reads
@writes
def cleanse(
    source: Source,
    kb: Annotated[str, Option(metavar="KB", help=KB_HELP)],
    map: Map,
    output: Output,
    data_only: Annotated[
        bool, Option("--data-only", help="Write the source's own columns, cleansed.")
    ] = False,
    fill: Annotated[
        bool, Option("--fill", help="Fill a blank member of a composite, if one value fits.")
    ] = False,
    key: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="A column that identifies a record. May be repeated."),
    ] = None,
    in_place: Annotated[
        bool, Option("--in-place", help="Correct the cells of the source's table. Needs --key.")
    ] = False,
    changes_table: ChangesTable = None,
    merge: Annotated[
        bool, Option("--merge", help="Update the table's rows that have the key, and add the rest.")
    ] = False,
    since: Annotated[
        str | None,
        Option(metavar="COLUMN", help="Read only what is new since the last run, by this column."),
    ] = None,
    full: Annotated[bool, Option("--full", help="With --since, read all and start over.")] = False,
    rejects: Annotated[
        str | None, Option(metavar="DEST", help="Write the Invalid records here instead.")
    ] = None,
    rejects_table: Annotated[
        str | None,
        Option(metavar="NAME", help="Their table. Without --rejects, beside the result."),
    ] = None,
    fail_on: Annotated[
        list[str] | None,
        Option(
            metavar="[COLUMN=]STATUS[:PERCENT]",
            help="Write no result and exit with 3 if more records than that, or cells of the"
            " column, are so or worse. May be repeated.",
        ),
    ] = None,
    min_records: MinRecords = None,
    names: Names = None,
    propose: Annotated[
        bool, Option("--propose", help="Queue New and Suggested values for review.")
    ] = False,
    report: Report = None,
    summary: SummaryFile = None,
    auto_correct: Annotated[
        float | None, Option(metavar="0..1", help="The confidence from which a guess is applied.")
    ] = None,
    suggest: Annotated[
        float | None, Option(metavar="0..1", help="The confidence from which a guess is suggested.")
    ] = None,
    save_job: SaveJob = None,
    spark: Spark = None,
    store: Store = None,
) -> None:
    """Cleanse the mapped columns of a table."""
    with _wrong_values_as_wrong_usage():
        job = CleanseJob(
            kb=kb,
            map=parse_map(map),
            data_only=data_only,
            fill=fill,
            auto_correct=auto_correct,
            suggest=suggest,
            propose=propose,
            source=source,
            output=output,
            rejects=rejects,
            rejects_table=rejects_table,
            report=report,
            summary=summary,
            fail_on=fail_on or (),
            min_records=min_records,
            names=names,
            key=key or (),
            merge=merge,
            since=since,
            full=full,
            in_place=in_place,
            changes_table=changes_table,
        )
    if spark and save_job:
        raise typer.BadParameter("A job file does not run on Spark.", param_hint="--save-job")
    session = Session(store)
    with saving_job(session, job, save_job):
        outcome = _run(session, job, spark)
        tell_outcome(outcome, job)
    stop_at_gates(outcome.gates_met)


def tell_outcome(summary: "Summary", job: CleanseJob) -> None:
    """Print the preview if there is one, and then the summary."""
    _print_preview(summary)
    _tell_summary(summary, job)


@contextmanager
def _wrong_values_as_wrong_usage() -> Iterator[None]:
    """Exit with 2, as for any option that cannot be parsed. Other faults of a job exit with 1."""
    try:
        yield
    except JobError as error:
        wrong_values = [fault for fault in error.faults if isinstance(fault, WrongValueError)]
        if not wrong_values:
            raise
        first = wrong_values[0]
        others = [visible(fault.message) for fault in error.faults if fault is not first]
        text = "\n  ".join([first.advice, *others])
        raise typer.BadParameter(text, param_hint=first.option.as_flag()) from None


def _run(session: Session, job: CleanseJob, spark_master: str | None) -> "Summary":
    if spark_master:
        with importing_spark():
            from dqs.spark import cleanse_command
        return cleanse_command.cleanse(session, spark_master, job)
    from dqs.jobs.cleanse.tables import cleanse_table

    with showing_progress("records") as progress:
        return cleanse_table(session, job, wording=COMMAND_LINE, progress=progress)


def _print_preview(summary: "Summary") -> None:
    """Print a line for each mapped cell, since a whole record seldom fits on a screen."""
    if summary.preview is None:
        return
    rows = []
    for number, record in summary.preview.fillna("").iterrows():
        for column in summary.columns:
            source, output, status, reason, suggestion = (
                record[f"{column}_{field}"][:_LONGEST_PREVIEW_CELL]
                for field in ("Source", "Output", "Status", "Reason", "Suggestion")
            )
            advice = f"; suggests {suggestion}" if suggestion else ""
            rows.append([number, column, source, output, status, reason + advice])
    print_table(["Row", "Column", "Source", "Output", "Status", "Reason"], rows)
    has_more = len(summary.preview) < sum(summary.records.values())
    shown = f"the first {len(summary.preview)} records" if has_more else "the mapped columns"
    tell("")
    tell(f"This shows {shown}. Write the whole result with -o FILE.")


def _tell_summary(summary: "Summary", job: CleanseJob) -> None:
    written = job.destinations.due(summary.failed)
    where = ""
    if written.result and written.result.location != STANDARD_OUTPUT:
        where = f" into {written.result.name}"
    tell(f"Cleansed {counted(sum(summary.records.values()), 'record')} with {summary.kb}{where}.")
    headings, *counts = summary.table()
    print_table([str(heading) for heading in headings], counts, sys.stderr)
    for note in summary.spacing_lines() + summary.all_notes:
        tell(note)
    if written.rejects:
        invalid = counted(summary.records[Status.INVALID], "Invalid record")
        tell(f"Wrote {invalid} to {written.rejects.name}.")
