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
    term_frequencies,
    weights,
)
from dqs.jobs.session import Session, StoreLocation
from dqs.jobs.text import texts
from dqs.jobs.text.vectors import Built, counter
from dqs.spark.terms import fields_of, summed, text_parts
from dqs.spark.workers import Batches, Shared, listed, map_batches, picked
from dqs.tables import vector_folder


def vectors(
    frame: DataFrame,
    path: str | os.PathLike[str],
    column: str,
    *,
    key: str,
    exclude: texts.TermList | DataFrame | None = None,
    stop_words: texts.TermList | DataFrame | None = None,
    kb: str | None = None,
    weighting: Weighting = "tfidf",
    min_support: int = 2,
    min_df: int = 1,
    max_df_percent: float = 99,
    norm: float | None = None,
    ngrams: int = 1,
    overwrite: bool = False,
    store: StoreLocation = None,
) -> Built:
    """As `dqs.vectors.build`. Every node must see `path`."""
    chosen = Vectorizing(
        weighting=weighting,
        min_support=min_support,
        min_df=min_df,
        max_df_percent=max_df_percent,
        norm=norm,
        ngrams=ngrams,
    )
    folder = Path(path)
    vector_folder.check_free(folder, overwrite)
    exclusions = texts.exclusions(Session(store).load_or_empty(kb), listed(exclude))
    count, source = counter(chosen, listed(stop_words)), picked(frame, column, key)
    documents = source.count()

    def total(batches: Batches) -> Iterator[list[pa.Array]]:
        return (count(part).totals().columns for _, part in text_parts(batches))

    totals = summed(map_batches(source, total, fields_of(TOTALS)), "term")
    frequent = totals.filter(functions.col("count") >= chosen.min_support).toArrow().cast(TOTALS)
    dictionary = choose_dictionary(frequent, documents, chosen, exclusions)
    shared = Shared(frame, uuid4().hex, dictionary)

    def weigh(batches: Batches) -> Iterator[list[pa.Array]]:
        known = shared.built(pa.Table.combine_chunks)
        for batch, part in text_parts(batches):
            tf, keys = term_frequencies(count(part), known), render_array(batch.column(1), False)
            yield vector_folder.vector_batch(
                keys, tf, weights(tf, known, documents, chosen)
            ).columns

    weighed = map_batches(source, weigh, fields_of(vector_folder.SCHEMA))
    with vector_folder.writing(
        folder, dictionary, {"documents": documents, **asdict(chosen)}
    ) as place:
        weighed.write.parquet(f"file:{place.resolve()}")
    return Built(documents, len(dictionary), [])
