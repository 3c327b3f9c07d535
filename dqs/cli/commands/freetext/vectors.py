"""The commands `dqs vectors build` and `dqs vectors dump`."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from dqs.cli.options.basic import Overwrite, Store
from dqs.cli.options.freetext import ExclusionsOf, TextColumn, excludes
from dqs.cli.options.spark import Spark, importing_spark
from dqs.cli.options.tables import reads
from dqs.cli.terminal.printing import tell, visible
from dqs.cli.terminal.progress import showing_progress
from dqs.errors import counted
from dqs.jobs.knowledge.importing import ListOf
from dqs.jobs.session import Session
from dqs.tables.places import Source

app = typer.Typer(help="Turn free text into TF-IDF vectors.")


def _parse_norm(text: str) -> float:
    """Read `2`, `L2` or `inf`."""
    return float(text.lower().removeprefix("l"))


@app.command()
@reads
@excludes
def build(
    source: Source,
    output: Annotated[str, Option("--output", "-o", metavar="DIR", help="The folder to write.")],
    exclude: ListOf | None,
    column: TextColumn = None,
    key: Annotated[
        str | None,
        Option(metavar="NAME", help="The column of keys. Default: row numbers or paths."),
    ] = None,
    kb: ExclusionsOf = None,
    weighting: Annotated[Literal["tf", "tfidf", "mahout"], Option(help="The weights.")] = "tfidf",
    min_support: Annotated[
        int, Option(min=1, metavar="N", help="Drop words that occur fewer times.")
    ] = 2,
    min_df: Annotated[int, Option(min=1, metavar="N", help="Drop words in fewer texts.")] = 1,
    max_df_percent: Annotated[
        float, Option(min=0, max=100, metavar="PERCENT", help="Drop words in more of the texts.")
    ] = 99,
    norm: Annotated[
        float | None,
        Option(metavar="P", parser=_parse_norm, help="Scale vectors to a p-norm of 1: 1, 2, inf."),
    ] = None,
    ngrams: Annotated[
        int, Option(min=1, metavar="N", help="Also count runs of up to N words.")
    ] = 1,
    stop_words: Annotated[
        str | None, Option(metavar="FILE", help="Words to skip in place of Lucene's 33, or `none`.")
    ] = None,
    overwrite: Overwrite = False,
    spark: Spark = None,
    store: Store = None,
) -> None:
    """Write a dictionary, word counts, document frequencies and vectors, as Parquet."""
    from dqs.freetext.vectors import Vectorizing
    from dqs.jobs.text import vectors as vector_jobs
    from dqs.jobs.text.requests import VectorRequest

    options = Vectorizing(
        weighting=weighting,
        min_support=min_support,
        min_df=min_df,
        max_df_percent=max_df_percent,
        norm=norm,
        ngrams=ngrams,
    )
    request = VectorRequest(
        folder=Path(output),
        column=column,
        key=key,
        exclude=exclude,
        stop_words=stop_words,
        kb=kb,
        options=options,
        overwrite=overwrite,
    )
    if spark:
        with importing_spark():
            from dqs.spark import text_commands
        summary = text_commands.build(Session(store), spark, source, request)
    else:
        with showing_progress("texts") as progress:
            summary = vector_jobs.build(Session(store), source, request, progress=progress)
    vectors = counted(summary.documents, "vector")
    tell(f"Wrote {vectors} over {counted(summary.terms, 'term')} to {output}.")
    for note in summary.notes:
        tell(note)


@app.command()
def dump(
    folder: Annotated[str, Argument(metavar="DIR", help="A folder of vectors.")],
    count: Annotated[bool, Option("--count", help="Print only how many there are.")] = False,
    num_items: Annotated[int | None, Option(min=0, metavar="N", help="Only the first N.")] = None,
    facets: Annotated[bool, Option("--facets", help="Then count the vectors of each key.")] = False,
    terms: Annotated[bool, Option("--terms", help="Show words in place of indices.")] = False,
) -> None:
    """Print vectors as text."""
    from dqs.jobs.text import vectors as vector_jobs

    for line in vector_jobs.dump(
        folder, count=count, num_items=num_items, facets=facets, terms=terms
    ):
        print(visible(line))
