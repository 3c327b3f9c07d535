"""`dqs terms`"""

from functools import partial
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Option

from dqs.cli.options import Store
from dqs.cli.printing import print_table, tell
from dqs.cli.progress import showing_progress
from dqs.cli.spark import Spark, on_spark
from dqs.cli.tables import Output, reads, writes
from dqs.cli.texts import CaseSensitive, ExclusionsOf, TermColumn, TextColumn, excludes, takes_terms
from dqs.errors import counted
from dqs.jobs.knowledge.importing import ListOf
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
    max_length: Annotated[int, Option(min=1, metavar="N", help="A phrase's most words.")] = 12,
    case_sensitive: CaseSensitive = False,
    term_column: TermColumn = "Term",
    score_column: Annotated[str, Option(metavar="NAME", help="That of the scores.")] = "Score",
    spark: Spark = None,
    store: Store = None,
) -> None:
    """List the nouns and noun phrases of texts, highest score first."""
    from dqs.jobs.text import terms as term_jobs

    to = output.destination(source)
    session = Session(store)
    with showing_progress("rows") as progress:
        job = (
            on_spark(session, "extract", spark)
            if spark
            else partial(term_jobs.extract, session, progress=progress)
        )
        found = job(
            source,
            column,
            exclude=exclude,
            kb=kb,
            propose=propose,
            type=type,
            score=score,
            threshold=threshold,
            max_length=max_length,
            case_sensitive=case_sensitive,
            term_column=term_column,
            score_column=score_column,
            to=to,
        )
    _report(found, to, "term")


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
        str, Option(metavar="NAME", help="That of the frequencies.")
    ] = "Frequency",
    spark: Spark = None,
    store: Store = None,
) -> None:
    """Count reference terms in each row."""
    from dqs.jobs.text import terms as term_jobs

    to = output.destination(source)
    session = Session(store)
    with showing_progress("rows") as progress:
        job = (
            on_spark(session, "lookup", spark)
            if spark
            else partial(term_jobs.lookup, session, progress=progress)
        )
        found = job(
            source,
            column,
            terms=terms,
            kb=kb,
            propose=propose,
            domain=domain,
            case_sensitive=case_sensitive,
            totals=totals,
            term_column=term_column,
            frequency_column=frequency_column,
            to=to,
        )
    _report(found, to, "term" if totals else "hit")


def _report(found: "pd.DataFrame", to: Destination, noun: str) -> None:
    about = found.attrs
    if len(found):
        cells = found.astype(object).where(found.notna(), None).to_numpy().tolist()
        short = [[c[:_LONGEST_PREVIEW_CELL] if isinstance(c, str) else c for c in r] for r in cells]
        print_table(list(found.columns), short, counts=False)
    where = "" if to.location == "-" else f", written to {to.name}"
    tell(f"Found {counted(about['length'], noun)} in {counted(about['rows'], 'row')}{where}.")
    if to.preview and len(found) < about["length"]:
        tell(f"This shows the first {len(found)}. Write the whole result with -o FILE.")
    for note in about["notes"]:
        tell(note)
