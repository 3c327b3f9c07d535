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
from dqs.freetext.extraction import Extraction
from dqs.freetext.finding import Lookup
from dqs.jobs.results import refuse_repeats
from dqs.jobs.session import Session, StoreLocation
from dqs.jobs.text import texts
from dqs.jobs.text.requests import ExtractRequest, LookupRequest
from dqs.jobs.text.term_lists import TermList, all_exclusions
from dqs.jobs.text.terms import finder_of
from dqs.knowledge.records import KnowledgeBase
from dqs.spark.workers import Batches, Shared, listed, map_batches, picked


def extract(
    frame: DataFrame,
    column: str | None = None,
    *,
    exclude: TermList | DataFrame | None = None,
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
    """List the terms of a Spark DataFrame, with the options of `dqs.terms.extract`."""
    options = Extraction(
        type=type,
        score=score,
        threshold=threshold,
        max_length=max_length,
        case_sensitive=case_sensitive,
    )
    request = ExtractRequest(
        column=column,
        exclude=listed(exclude),
        kb=kb,
        options=options,
        term_column=term_column,
        score_column=score_column,
    )
    return extract_with(Session(store).load_or_empty(kb), frame, request)


def lookup(
    frame: DataFrame,
    column: str | None = None,
    *,
    terms: TermList | DataFrame | None = None,
    kb: str | None = None,
    domain: str | None = None,
    case_sensitive: bool = False,
    totals: bool = False,
    term_column: str = "Term",
    frequency_column: str = "Frequency",
    key: str | None = None,
    store: StoreLocation = None,
) -> DataFrame:
    """Count known terms in a Spark DataFrame, with the options of `dqs.terms.lookup`."""
    request = LookupRequest(
        column=column,
        terms=listed(terms),
        kb=kb,
        domain=domain,
        case_sensitive=case_sensitive,
        totals=totals,
        term_column=term_column,
        frequency_column=frequency_column,
        key=key,
    )
    return lookup_with(Session(store).load_or_empty(kb), frame, request)


def extract_with(kb: KnowledgeBase, frame: DataFrame, request: ExtractRequest) -> DataFrame:
    """Do the work of `extract`, with a knowledge base that is loaded already."""
    options = request.options
    refuse_repeats([request.term_column, request.score_column], generated=2)
    exclusions = all_exclusions(kb, request.exclude)
    source = picked(frame, request.column)
    rows = source.count() if options.score == "tfidf" else 0  # only TF-IDF needs this pass

    def count(batches: Batches) -> Iterator[list[pa.Array]]:
        return (extraction.count(part, options).columns for _, part in text_parts(batches))

    def score(batches: Batches) -> Iterator[list[list[Any]]]:
        tables = [pa.table(batch.columns, schema=extraction.COUNTS) for batch in batches]
        if not tables:
            return
        if terms := scoring.score(pa.concat_tables(tables), rows, options, exclusions):
            yield [[term.text for term in terms], [term.score for term in terms]]

    totals = summed(map_batches(source, count, fields_of(extraction.COUNTS)), *extraction.KEYS)
    score_type = DoubleType() if options.score == "tfidf" else LongType()
    fields = [("term", StringType()), ("score", score_type)]
    # All spellings of a term meet in one partition, which is then scored as the whole would be.
    scored = map_batches(totals.repartition("term"), score, fields)
    ranked = scored.orderBy(functions.desc("score"), functions.lower("term"), "term")
    return ranked.toDF(request.term_column, request.score_column)


def lookup_with(kb: KnowledgeBase, frame: DataFrame, request: LookupRequest) -> DataFrame:
    """Do the work of `lookup`, with a knowledge base that is loaded already."""
    shared_finder = Shared(frame, uuid4().hex, finder_of(kb, request))
    if request.totals or request.column is None:
        source = picked(frame, request.column)
        position = 0
    else:
        source = frame
        position = find_column(request.column, frame.columns, "the source")
    fields: list[tuple[str, DataType]] = [("term", StringType()), ("frequency", LongType())]
    names = [request.term_column, request.frequency_column]
    keeps_rows = not request.totals
    carried = list(range(len(frame.columns)))
    if request.key is not None:
        carried = [find_column(request.key, frame.columns, "the source")]
    if keeps_rows:
        carried_fields = [frame.schema[index] for index in carried]
        fields += [(field.name, field.dataType) for field in carried_fields]
        names += [field.name for field in carried_fields]
    else:
        names.append("Rows")
    refuse_repeats(names, generated=2)

    def find(batches: Batches) -> Iterator[list[pa.Array]]:
        finder, terms = shared_finder.built(_with_terms_in_arrow)
        for batch, part in text_parts(batches, position):
            hits = finder.find(part)
            row_columns = batch.select(carried).take(hits.rows).columns if keeps_rows else []
            yield [terms.take(hits.terms), hits.frequencies, *row_columns]

    lines = map_batches(source, find, fields)
    if request.totals:
        lines = lines.groupBy("term").agg(functions.sum("frequency"), functions.count("frequency"))
        lines = lines.orderBy(functions.lower("term"), "term")
    return lines.toDF(*names)


def text_parts(batches: Batches, position: int = 0) -> Iterator[tuple[pa.RecordBatch, pa.Array]]:
    """Cut batches into parts small enough to tokenise. Yield each with its column of text."""
    for batch in batches:
        cells = render_array(batch.column(position), exact=False)
        for part in texts.parts_of(cells):
            yield batch[part], cells[part]


def fields_of(schema: pa.Schema) -> list[tuple[str, DataType]]:
    """List the names and Spark types of an Arrow schema."""
    return [(field.name, field.dataType) for field in from_arrow_schema(schema)]


def summed(counts: DataFrame, *keys: str) -> DataFrame:
    """Group by the keys, and add up every other column."""
    sums = (functions.sum(name).alias(name) for name in counts.columns if name not in keys)
    return counts.groupBy(*keys).agg(*sums)


def _with_terms_in_arrow(finder: Lookup) -> tuple[Lookup, pa.Array]:
    return finder, pa.array(finder.terms, pa.string())
