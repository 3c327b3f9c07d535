"""The command `dqs match`, which describes a job, runs it, and tells how it went."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from dqs.cli.options import Store, parse_map
from dqs.cli.printing import print_table, tell
from dqs.cli.progress import showing_progress
from dqs.cli.tables import reads, writes
from dqs.cli.wording import COMMAND_LINE
from dqs.errors import counted
from dqs.jobs.match.description import MatchJob, other_source
from dqs.jobs.output import STANDARD_OUTPUT, Output
from dqs.jobs.session import Session
from dqs.tables.places import Source

if TYPE_CHECKING:
    from dqs.jobs.match.summary import MatchSummary


@reads
@writes
def match(
    source: Source,
    output: Output,
    key: Annotated[
        str | None, Option(metavar="COLUMN", help="It names each record. Default: the row number.")
    ] = None,
    on: Annotated[
        list[str] | None,
        Option(metavar="COLUMN[:ROLE]", help="Compare only this. May be repeated. Default: all."),
    ] = None,
    must: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="Records match only if this agrees. May be repeated."),
    ] = None,
    kb: Annotated[
        str | None, Option(metavar="KB", help="KB (its newest version), KB@N or KB@draft.")
    ] = None,
    map: Annotated[
        list[str] | None,
        Option(metavar="COLUMN=DOMAIN", help="Compare a column as cleansed. May be repeated."),
    ] = None,
    with_: Annotated[
        str | None,
        Option("--with", metavar="OTHER", help="Link each record to one in this file or database."),
    ] = None,
    with_table: Annotated[
        str | None,
        Option(metavar="[SCHEMA.]NAME", help="The other table. Without --with, beside the source."),
    ] = None,
    with_query: Annotated[
        str | None, Option(metavar="SQL", help="A query that gives the other table.")
    ] = None,
    with_sheet: Annotated[
        str | None,
        Option(metavar="NAME", help="The other table's sheet. Without --with, of the source."),
    ] = None,
    with_encoding: Annotated[
        str | None, Option(metavar="NAME", help="Of the other file. Default: detected.")
    ] = None,
    with_delimiter: Annotated[
        str | None, Option(metavar="CHAR", help="Of the other file. Default: detected.")
    ] = None,
    with_header_row: Annotated[
        int | None, Option(min=1, metavar="N", help="Of the other file. Default: detected.")
    ] = None,
    with_key: Annotated[
        str | None, Option(metavar="COLUMN", help="The other table's key. Default: as --key.")
    ] = None,
    with_column: Annotated[
        list[str] | None,
        Option(metavar="COLUMN=OTHER", help="A column's name in the other table. May be repeated."),
    ] = None,
    one_to_one: Annotated[
        bool, Option("--one-to-one", help="Give no two records the same partner.")
    ] = False,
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
    store: Store = None,
) -> None:
    """Find the duplicates in a table, or link its records to those of another."""
    from dqs.jobs.match.tables import match_table

    reading = {
        "table": with_table,
        "query": with_query,
        "sheet": with_sheet,
        "encoding": with_encoding,
        "delimiter": with_delimiter,
        "header_row": with_header_row,
    }
    job = MatchJob(
        source=source,
        output=output,
        key=key,
        on=on or (),
        must=must or (),
        kb=kb,
        map=parse_map(map or []),
        with_=other_source(source, with_, **reading),
        with_key=with_key,
        with_column=_parse_pairing(with_column or []),
        one_to_one=one_to_one,
        pairs=pairs,
        pairs_table=pairs_table,
        previous=previous,
        previous_table=previous_table,
    )
    with showing_progress("records") as progress:
        outcome = match_table(Session(store), job, wording=COMMAND_LINE, progress=progress)
    _tell_summary(outcome, job)


def _parse_pairing(pairs: list[str]) -> dict[str, str]:
    pairing: dict[str, str] = {}
    for pair in pairs:
        column, _, other = (part.strip() for part in pair.partition("="))
        if not (column and other):
            raise typer.BadParameter(f"{pair!r} is not COLUMN=OTHER.", param_hint="--with-column")
        if pairing.setdefault(column, other) != other:
            raise typer.BadParameter(f"{column!r} is paired twice.", param_hint="--with-column")
    return pairing


def _tell_summary(summary: "MatchSummary", job: MatchJob) -> None:
    places = job.destinations
    against = f" with those of {summary.other}" if summary.other else ""
    where = ""
    if places.result and places.result.location != STANDARD_OUTPUT:
        where = f" into {places.result.name}"
    tell(f"Compared {counted(sum(summary.records.values()), 'record')}{against}{where}.")
    headings, *columns = summary.table()
    print_table(headings, columns, sys.stderr)
    for line in summary.findings() + summary.notes:
        tell(line)
    if places.pairs:
        tell(f"Wrote {counted(sum(summary.pairs.values()), 'pair')} to {places.pairs.name}.")
