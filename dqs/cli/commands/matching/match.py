"""The command `dqs match`, which describes a job, runs it, and tells how it went."""

import sys
from typing import TYPE_CHECKING, Annotated

from typer import Option

from dqs.cli.options.basic import KB_HELP, MinRecords, Names, Report, Store, SummaryFile, parse_map
from dqs.cli.options.matching import (
    Cleansed,
    Key,
    Must,
    On,
    OtherTable,
    Survive,
    WithColumn,
    WithKey,
    links,
    parse_pairing,
)
from dqs.cli.options.save_job import SaveJob, saving_job
from dqs.cli.options.tables import reads, writes
from dqs.cli.terminal.gates import stop_at_gates
from dqs.cli.terminal.printing import print_table, tell
from dqs.cli.terminal.progress import showing_progress
from dqs.cli.terminal.wording import COMMAND_LINE
from dqs.errors import counted
from dqs.jobs.match.description import Destinations, MatchJob
from dqs.jobs.output import STANDARD_OUTPUT, Output
from dqs.jobs.session import Session
from dqs.tables.places import Source

if TYPE_CHECKING:
    from dqs.jobs.match.examples import Examples
    from dqs.jobs.match.summary import MatchSummary

_LONGEST_PREVIEW_CELL = 60


@reads
@writes
@links
def match(
    source: Source,
    output: Output,
    other: OtherTable,
    key: Key = None,
    on: On = None,
    must: Must = None,
    kb: Annotated[str | None, Option(metavar="KB", help=KB_HELP)] = None,
    policy: Annotated[
        str | None, Option(metavar="NAME", help="Use this set-up from the knowledge base.")
    ] = None,
    map: Cleansed = None,
    with_key: WithKey = None,
    with_column: WithColumn = None,
    one_to_one: Annotated[
        bool, Option("--one-to-one", help="Give no two records the same partner.")
    ] = False,
    golden: Annotated[
        str | None, Option(metavar="DEST", help="Write one record for each cluster.")
    ] = None,
    golden_table: Annotated[
        str | None, Option(metavar="NAME", help="Their table. Without --golden, beside the result.")
    ] = None,
    survive: Survive = None,
    pairs: Annotated[
        str | None, Option(metavar="DEST", help="Write the pairs, with their evidence.")
    ] = None,
    pairs_table: Annotated[
        str | None, Option(metavar="NAME", help="Their table. Without --pairs, beside the result.")
    ] = None,
    previous: Annotated[
        str | None, Option(metavar="RESULT", help="Keep the cluster ids of this earlier result.")
    ] = None,
    previous_table: Annotated[
        str | None, Option(metavar="NAME", help="Its table. Without --previous, beside the result.")
    ] = None,
    min_records: MinRecords = None,
    names: Names = None,
    report: Report = None,
    summary: SummaryFile = None,
    save_job: SaveJob = None,
    store: Store = None,
) -> None:
    """Find the duplicates in a table, or link its records to those of another."""
    from dqs.jobs.match.tables import match_table

    job = MatchJob(
        source=source,
        output=output,
        key=key,
        on=on or (),
        must=must or (),
        kb=kb,
        policy=policy,
        map=parse_map(map or []),
        with_=other(source),
        with_key=with_key,
        with_column=parse_pairing(with_column or []),
        one_to_one=one_to_one,
        golden=golden,
        golden_table=golden_table,
        survive=survive or (),
        pairs=pairs,
        pairs_table=pairs_table,
        previous=previous,
        previous_table=previous_table,
        min_records=min_records,
        names=names,
        report=report,
        summary=summary,
    )
    session = Session(store)
    with saving_job(session, job, save_job):
        with showing_progress("records") as progress:
            outcome = match_table(session, job, wording=COMMAND_LINE, progress=progress)
        tell_outcome(outcome, job)
    stop_at_gates(outcome.gates_met)


def tell_outcome(summary: "MatchSummary", job: MatchJob) -> None:
    """Print the preview if there is one, and then the summary."""
    if summary.preview:
        _print_preview(summary.preview)
    _tell_summary(summary, job)


def _print_preview(preview: "Examples") -> None:
    """Show some clusters and pairs, which say more than the result's first records would."""
    sections = {
        "The largest clusters": preview.largest,
        "The weakest matches": [] if preview.largest else preview.weakest,
        "The likeliest Possible pairs": preview.possible,
    }
    for title, examples in sections.items():
        if not examples:
            continue
        rows: list[list[str]] = []
        for example in examples:
            for record in example.records:
                rows.append([cell[:_LONGEST_PREVIEW_CELL] for cell in record])
            rows.append([""] * len(preview.headings))
        print(f"{title}:")
        print_table(preview.headings, rows)
    tell("Write the whole result, with the reason for each match, with -o FILE.")


def _tell_summary(summary: "MatchSummary", job: MatchJob) -> None:
    places = Destinations() if summary.failed else job.destinations
    against = f" with those of {summary.other}" if summary.other else ""
    where = ""
    if places.result and places.result.location != STANDARD_OUTPUT:
        where = f" into {places.result.name}"
    tell(f"Compared {counted(sum(summary.records.values()), 'record')}{against}{where}.")
    headings, *columns = summary.table()
    print_table(headings, columns, sys.stderr)
    for line in summary.findings() + summary.notes:
        tell(line)
    if places.golden and summary.clusters:
        tell(
            f"Wrote {counted(summary.clusters.entities, 'golden record')} to {places.golden.name}."
        )
    if places.pairs:
        tell(f"Wrote {counted(sum(summary.pairs.values()), 'pair')} to {places.pairs.name}.")
        if any(summary.pairs.values()) and (job.key or job.policy):
            tell("Decide on them with `dqs pair review`, or under Decision and `dqs pair import`.")
