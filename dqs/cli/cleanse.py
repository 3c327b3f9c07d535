"""`dqs cleanse`"""

import re
import sys
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from dqs.cleansing.verdict import Status
from dqs.cli.options import AutoCorrect, Map, Store, Suggest, parse_map
from dqs.cli.printing import print_table, tell
from dqs.cli.progress import showing_progress
from dqs.cli.spark import Spark, on_spark
from dqs.cli.tables import Output, reads, writes
from dqs.errors import counted
from dqs.jobs.session import Session
from dqs.system.urls import is_url
from dqs.tables.places import Destination, Source

if TYPE_CHECKING:
    from dqs.jobs.cleanse.tables import Request, Summary

_FAILED_ON_STATUS = 3
_LONGEST_PREVIEW_CELL = 200


@reads
@writes
def cleanse(
    source: Source,
    kb: Annotated[str, Option(metavar="KB", help="KB (its newest version), KB@N or KB@draft.")],
    map: Map,
    output: Output,
    data_only: Annotated[
        bool, Option("--data-only", help="Write the source's own columns, cleansed.")
    ] = False,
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
            metavar="STATUS[:PERCENT]",
            help="Write no result and exit with 3 if more records than that are so or worse."
            " May be repeated.",
        ),
    ] = None,
    propose: Annotated[
        bool, Option("--propose", help="Queue New and Suggested values for review.")
    ] = False,
    report: Annotated[str | None, Option(metavar="FILE", help="Write a report, as HTML.")] = None,
    summary: Annotated[
        str | None, Option(metavar="FILE", help="Write the figures, as JSON.")
    ] = None,
    auto_correct: AutoCorrect = None,
    suggest: Suggest = None,
    spark: Spark = None,
    store: Store = None,
) -> None:
    """Cleanse the mapped columns of a table."""
    mapping, limits = parse_map(map), [_parse_fail_on(text) for text in fail_on or () if text]
    from dqs.jobs.cleanse.tables import FailOn, Request, cleanse_table

    # Beside --append, --overwrite can only mean the files.
    files = report or summary or (rejects and not is_url(rejects))
    tables = replace(output, overwrite=False) if output.append and files else output
    main, others = tables.with_rejects(source, rejects, rejects_table)
    if others and not others.table:
        others = replace(others, overwrite=output.overwrite)
    request = Request(
        source,
        kb,
        mapping,
        destination=None if main.preview else main,
        rejects=others,
        fail_on=[FailOn(*limit) for limit in limits],
        data_only=data_only and not main.preview,
        auto_correct=auto_correct,
        suggest=suggest,
        propose=propose,
        report=None if report is None else Destination(report, overwrite=output.overwrite),
        summary=None if summary is None else Destination(summary, overwrite=output.overwrite),
    )
    if spark:
        done = on_spark(Session(store), "cleanse", spark)(request)
    else:
        with showing_progress("records") as progress:
            done = cleanse_table(Session(store), request, progress=progress)
    _print_preview(done)
    _tell_summary(done, request)
    if done.failed:
        raise typer.Exit(_FAILED_ON_STATUS)


def _parse_fail_on(text: str) -> tuple[Status, Fraction]:
    names = "|".join(Status)
    found = re.fullmatch(rf"({names})(?::(\d+\.?\d*|\.\d+)%?)?", text, re.IGNORECASE | re.ASCII)
    if not found or Fraction(found[2] or 0) > 100:
        raise typer.BadParameter(
            f"Give one of {', '.join(Status)}, and perhaps a percentage: invalid:2.5.",
            param_hint="--fail-on",
        )
    return Status(found[1].capitalize()), Fraction(found[2] or 0)


def _print_preview(summary: "Summary") -> None:
    """A line for each mapped cell, since a whole record seldom fits on a screen."""
    if summary.preview is None:
        return
    rows = []
    for number, record in summary.preview.fillna("").iterrows():
        for column in summary.columns:
            source, output, status, reason, suggestion = (
                record[f"{column}_{part}"][:_LONGEST_PREVIEW_CELL]
                for part in ("Source", "Output", "Status", "Reason", "Suggestion")
            )
            advice = f"; suggests {suggestion}" if suggestion else ""
            rows.append([number, column, source, output, status, reason + advice])
    print_table(["Row", "Column", "Source", "Output", "Status", "Reason"], rows)
    more = len(summary.preview) < sum(summary.records.values())
    shown = f"the first {len(summary.preview)} records" if more else "the mapped columns"
    tell("")
    tell(f"This shows {shown}. Write the whole result with -o FILE.")


def _tell_summary(summary: "Summary", request: "Request") -> None:
    total = sum(summary.records.values())
    written = request.destination and request.destination.location != "-" and not summary.failed
    where = f" into {request.destination.name}" if request.destination and written else ""
    tell(f"Cleansed {counted(total, 'record')} with {summary.kb}{where}.")
    headings, *counts = summary.counts()
    print_table([str(heading) for heading in headings], counts, sys.stderr)
    for note in summary.notes:
        tell(note)
    if request.rejects and not (summary.failed and request.rejects.append):
        invalid = counted(summary.records[Status.INVALID], "Invalid record")
        tell(f"Wrote {invalid} to {request.rejects.name}.")
    for limit in request.fail_on:
        if limit.is_met(summary.records):
            count = limit.count(summary.records)
            tell(
                f"--fail-on is met: {count:,} of {counted(total, 'record')} ({count / total:.1%})"
                f" came out {limit.status} or worse. The result was not written."
            )
