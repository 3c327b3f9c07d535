"""TF-IDF vectors over a Spark DataFrame. Only the dictionary comes to the driver."""

import os
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from uuid import uuid4

import pyarrow as pa
from pyspark.sql import DataFrame, functions

from dqs.columnar.cells import render_array
from dqs.freetext.vectors import (
    TOTALS,
    Vectorizing,
    Weighting,
    choose_dictionary,
)
from dqs.jobs.session import Session, StoreLocation
from dqs.jobs.text.requests import VectorRequest
from dqs.jobs.text.term_lists import TermList, all_exclusions
from dqs.jobs.text.vectors import VectorSummary, weighted_batch, word_counter
from dqs.knowledge.records import KnowledgeBase
from dqs.spark.terms import fields_of, summed, text_parts
from dqs.spark.workers import Batches, Shared, listed, map_batches, picked
from dqs.tables.freetext import vector_folder


def vectors(
    frame: DataFrame,
    path: str | os.PathLike[str],
    column: str,
    *,
    key: str,
    exclude: TermList | DataFrame | None = None,
    stop_words: TermList | DataFrame | None = None,
    kb: str | None = None,
    weighting: Weighting = "tfidf",
    min_support: int = 2,
    min_df: int = 1,
    max_df_percent: float = 99,
    norm: float | None = None,
    ngrams: int = 1,
    overwrite: bool = False,
    store: StoreLocation = None,
) -> VectorSummary:
    """Write vectors for a Spark DataFrame, with the options of `dqs.vectors.build`.

    Every node must see `path`.
    """
    options = Vectorizing(
        weighting=weighting,
        min_support=min_support,
        min_df=min_df,
        max_df_percent=max_df_percent,
        norm=norm,
        ngrams=ngrams,
    )
    request = VectorRequest(
        folder=Path(path),
        column=column,
        key=key,
        exclude=listed(exclude),
        stop_words=listed(stop_words),
        kb=kb,
        options=options,
        overwrite=overwrite,
    )
    return vectors_with(Session(store).load_or_empty(kb), frame, request)


def vectors_with(kb: KnowledgeBase, frame: DataFrame, request: VectorRequest) -> VectorSummary:
    """Do the work of `vectors`, with a knowledge base that is loaded already.

    The texts are read twice: once for the dictionary, and once for the weights.
    """
    options = request.options
    vector_folder.check_free(request.folder, request.overwrite)
    exclusions = all_exclusions(kb, request.exclude)
    count = word_counter(options, request.stop_words)
    texts_and_keys = picked(frame, request.column, request.key)
    documents = texts_and_keys.count()

    def add_up(batches: Batches) -> Iterator[list[pa.Array]]:
        return (count(part).totals().columns for _, part in text_parts(batches))

    totals = summed(map_batches(texts_and_keys, add_up, fields_of(TOTALS)), "term")
    frequent = totals.filter(functions.col("count") >= options.min_support).toArrow().cast(TOTALS)
    dictionary = choose_dictionary(frequent, documents, options, exclusions)
    shared_dictionary = Shared(frame, uuid4().hex, dictionary)

    def weigh(batches: Batches) -> Iterator[list[pa.Array]]:
        local_dictionary = shared_dictionary.built(pa.Table.combine_chunks)
        for batch, part in text_parts(batches):
            _, key_column = batch.columns
            keys = render_array(key_column, exact=False)
            yield weighted_batch(keys, count(part), local_dictionary, documents, options).columns

    weighted = map_batches(texts_and_keys, weigh, fields_of(vector_folder.SCHEMA))
    metadata = {"documents": documents, **asdict(options)}
    with vector_folder.writing(request.folder, dictionary, metadata) as place:
        weighted.write.parquet(f"file:{place.resolve()}")
    return VectorSummary(documents, len(dictionary), notes=[])
