"""Term extraction and lookup over a Spark DataFrame. Spark adds up what each batch counted."""

from collections.abc import Iterator
from typing import Any
from uuid import uuid4

import pyarrow as pa
from pyspark.sql import DataFrame, functions
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import DataType, DoubleType, LongType, StringType

from dqs.columnar.cells import render_array
from dqs.columnar.column_names import find_column
from dqs.freetext import extraction, scoring
from dqs.freetext.finding import Lookup
from dqs.jobs.results import refuse_repeats
from dqs.jobs.session import Session, StoreLocation
from dqs.jobs.text import texts
from dqs.jobs.text.terms import finder_of
from dqs.spark.workers import Batches, Shared, listed, map_batches, picked


def extract(
    frame: DataFrame,
    column: str | None = None,
    *,
    exclude: texts.TermList | DataFrame | None = None,
    kb: str | None = None,
    type: extraction.TermType = "noun",
    score: extraction.Score = "frequency",
    threshold: int = 2,
    max_length: int = 12,
    case_sensitive: bool = False,
    term_column: str = "Term",
    score_column: str = "Score",
    store: StoreLocation = None,
) -> DataFrame:
    """As `dqs.terms.extract`."""
    chosen = extraction.Extraction(
        type=type,
        score=score,
        threshold=threshold,
        max_length=max_length,
        case_sensitive=case_sensitive,
    )
    refuse_repeats([term_column, score_column], 2)
    exclusions = texts.exclusions(Session(store).load_or_empty(kb), listed(exclude))
    source = picked(frame, column)
    rows = source.count() if chosen.score == "tfidf" else 0

    def count(batches: Batches) -> Iterator[list[pa.Array]]:
        return (extraction.count(part, chosen).columns for _, part in text_parts(batches))

    def score_terms(batches: Batches) -> Iterator[list[list[Any]]]:
        tables = [pa.table(batch.columns, schema=extraction.COUNTS) for batch in batches]
        if tables and (terms := scoring.score(pa.concat_tables(tables), rows, chosen, exclusions)):
            yield [[term.text for term in terms], [term.score for term in terms]]

    totals = summed(map_batches(source, count, fields_of(extraction.COUNTS)), *extraction.KEYS)
    kind = DoubleType() if chosen.score == "tfidf" else LongType()
    # All spellings of a term meet in one partition, which is then scored as a whole would be.
    scored = map_batches(
        totals.repartition("term"), score_terms, [("t", StringType()), ("s", kind)]
    )
    return scored.orderBy(functions.desc("s"), functions.lower("t"), "t").toDF(
        term_column, score_column
    )


def lookup(
    frame: DataFrame,
    column: str | None = None,
    *,
    terms: texts.TermList | DataFrame | None = None,
    kb: str | None = None,
    domain: str | None = None,
    case_sensitive: bool = False,
    totals: bool = False,
    term_column: str = "Term",
    frequency_column: str = "Frequency",
    store: StoreLocation = None,
) -> DataFrame:
    """As `dqs.terms.lookup`."""
    knowledge = Session(store).load_or_empty(kb)
    shared = Shared(frame, uuid4().hex, finder_of(knowledge, listed(terms), domain, case_sensitive))
    source = picked(frame, column) if totals or column is None else frame
    position = 0 if source is not frame else find_column(column or "", frame.columns, "the source")
    own = [] if totals else [(field.name, field.dataType) for field in frame.schema]
    names = [term_column, frequency_column, *(["Rows"] if totals else frame.columns)]
    refuse_repeats(names, 2)

    def find(batches: Batches) -> Iterator[list[pa.Array]]:
        finder, words = shared.built(_with_words)
        for batch, part in text_parts(batches, position):
            hits = finder.find(part)
            yield [
                words.take(hits.terms),
                hits.frequencies,
                *(batch.take(hits.rows).columns if own else ()),
            ]

    found = map_batches(source, find, [("t", StringType()), ("f", LongType()), *own])
    if totals:
        found = found.groupBy("t").agg(functions.sum("f"), functions.count("f"))
        found = found.orderBy(functions.lower("t"), "t")
    return found.toDF(*names)


def text_parts(batches: Batches, position: int = 0) -> Iterator[tuple[pa.RecordBatch, pa.Array]]:
    for batch in batches:
        cells = render_array(batch.column(position), exact=False)
        yield from ((batch[part], cells[part]) for part in texts.parts_of(cells))


def fields_of(schema: pa.Schema) -> list[tuple[str, DataType]]:
    return [(field.name, field.dataType) for field in from_arrow_schema(schema)]


def summed(counts: DataFrame, *keys: str) -> DataFrame:
    sums = (functions.sum(name).alias(name) for name in counts.columns if name not in keys)
    return counts.groupBy(*keys).agg(*sums)


def _with_words(finder: Lookup) -> tuple[Lookup, pa.Array]:
    return finder, pa.array(finder.terms, pa.string())
