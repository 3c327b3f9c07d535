"""The commands `dqs terms extract` and `dqs terms lookup`."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Option

from dqs.cli.options.basic import MinRecords, Store
from dqs.cli.options.freetext import (
    CaseSensitive,
    ExclusionsOf,
    TermColumn,
    TextColumn,
    excludes,
    takes_terms,
)
from dqs.cli.options.spark import Spark, importing_spark
from dqs.cli.options.tables import reads, writes
from dqs.cli.terminal.printing import print_table, tell
from dqs.cli.terminal.progress import showing_progress
from dqs.errors import counted
from dqs.jobs.knowledge.importing import ListOf
from dqs.jobs.output import Output
from dqs.jobs.session import Session
from dqs.tables.places import Destination, Source

if TYPE_CHECKING:
    import pandas as pd

app = typer.Typer(help="Find terms in free text: a column, a .txt file or a folder of files.")

Propose = Annotated[
    str | None,
    Option(metavar="DOMAIN", help="Queue the terms found for review, in this domain of --kb."),
]
_LONGEST_PREVIEW_CELL = 120


@app.command()
@reads
@writes
@excludes
def extract(
    source: Source,
    output: Output,
    exclude: ListOf | None,
    column: TextColumn = None,
    kb: ExclusionsOf = None,
    propose: Propose = None,
    type: Annotated[Literal["noun", "phrase", "both"], Option(help="What to report.")] = "noun",
    score: Annotated[Literal["frequency", "tfidf"], Option(help="What to rank by.")] = "frequency",
    threshold: Annotated[int, Option(min=1, metavar="N", help="The lowest frequency.")] = 2,
    max_length: Annotated[int, Option(min=1, metavar="N", help="The most words in a phrase.")] = 12,
    case_sensitive: CaseSensitive = False,
    term_column: TermColumn = "Term",
    score_column: Annotated[
        str, Option(metavar="NAME", help="The heading of the scores.")
    ] = "Score",
    min_records: MinRecords = None,
    spark: Spark = None,
    store: Store = None,
) -> None:
    """List the nouns and noun phrases of texts, highest score first."""
    from dqs.freetext.extraction import Extraction
    from dqs.jobs.text import terms as term_jobs
    from dqs.jobs.text.requests import ExtractRequest

    to = output.destination(source)
    options = Extraction(
        type=type,
        score=score,
        threshold=threshold,
        max_length=max_length,
        case_sensitive=case_sensitive,
    )
    request = ExtractRequest(
        column=column,
        exclude=exclude,
        kb=kb,
        propose=propose,
        options=options,
        term_column=term_column,
        score_column=score_column,
        min_records=min_records,
    )
    if spark:
        with importing_spark():
            from dqs.spark import text_commands
        result = text_commands.extract(Session(store), spark, source, request, to)
    else:
        with showing_progress("rows") as progress:
            result = term_jobs.extract(Session(store), source, request, to=to, progress=progress)
    _report(result, to, "term")


@app.command()
@reads
@writes
@takes_terms
def lookup(
    source: Source,
    output: Output,
    terms: ListOf | None,
    column: TextColumn = None,
    kb: ExclusionsOf = None,
    propose: Propose = None,
    domain: Annotated[
        str | None, Option(metavar="NAME", help="Look for the values of this domain of --kb.")
    ] = None,
    case_sensitive: CaseSensitive = False,
    totals: Annotated[bool, Option("--totals", help="Write a line for each term only.")] = False,
    term_column: TermColumn = "Term",
    frequency_column: Annotated[
        str, Option(metavar="NAME", help="The heading of the frequencies.")
    ] = "Frequency",
    key: Annotated[
        str | None, Option(metavar="COLUMN", help="Write only this column of each hit's row.")
    ] = None,
    min_records: MinRecords = None,
    spark: Spark = None,
    store: Store = None,
) -> None:
    """Count reference terms in each row."""
    from dqs.jobs.text import terms as term_jobs
    from dqs.jobs.text.requests import LookupRequest

    to = output.destination(source)
    request = LookupRequest(
        column=column,
        terms=terms,
        kb=kb,
        domain=domain,
        propose=propose,
        case_sensitive=case_sensitive,
        totals=totals,
        term_column=term_column,
        frequency_column=frequency_column,
        key=key,
        min_records=min_records,
    )
    if spark:
        with importing_spark():
            from dqs.spark import text_commands
        result = text_commands.lookup(Session(store), spark, source, request, to)
    else:
        with showing_progress("rows") as progress:
            result = term_jobs.lookup(Session(store), source, request, to=to, progress=progress)
    _report(result, to, "term" if totals else "hit")


def _report(result: "pd.DataFrame", to: Destination, noun: str) -> None:
    """Print the preview, if there is one, then what was found and the job's notes."""
    if len(result):
        rows = result.astype(object).where(result.notna(), None).to_numpy().tolist()
        shortened = [list(map(_shortened, row)) for row in rows]
        print_table(list(result.columns), shortened, counts=False)
    figures = result.attrs
    where = "" if to.location == "-" else f", written to {to.name}"
    tell(f"Found {counted(figures['length'], noun)} in {counted(figures['rows'], 'row')}{where}.")
    if to.preview and len(result) < figures["length"]:
        tell(f"This shows the first {len(result)}. Write the whole result with -o FILE.")
    for note in figures["notes"]:
        tell(note)


def _shortened(cell: object) -> object:
    return cell[:_LONGEST_PREVIEW_CELL] if isinstance(cell, str) else cell
