"""Turn free text into TF-IDF vectors, and read them back."""

import os
from collections.abc import Iterator
from pathlib import Path

from dqs.freetext.vectors import Vectorizing, Weighting
from dqs.jobs.progress import Progress
from dqs.jobs.session import Session, StoreLocation
from dqs.jobs.text import vectors
from dqs.jobs.text.requests import VectorRequest
from dqs.jobs.text.term_lists import TermList
from dqs.jobs.text.texts import TextSource
from dqs.tables.freetext.vector_folder import Vectors


def build(
    source: TextSource,
    path: str | os.PathLike[str],
    column: str | None = None,
    *,
    key: str | None = None,
    exclude: TermList | None = None,
    stop_words: TermList | None = None,
    kb: str | None = None,
    weighting: Weighting = "tfidf",
    min_support: int = 2,
    min_df: int = 1,
    max_df_percent: float = 99,
    norm: float | None = None,
    ngrams: int = 1,
    overwrite: bool = False,
    progress: Progress | None = None,
    store: StoreLocation = None,
) -> vectors.VectorSummary:
    """Write a vector for each text, and their dictionary, to the folder `path`.

    `key` names the column that identifies a text. Without it, the key is the file's path, the
    row's number or the DataFrame's index. A word must occur `min_support` times, in at least
    `min_df` texts and at most `max_df_percent` of them. `norm` scales each vector to a p-norm of
    1, and `ngrams` also counts runs of up to that many words.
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
        exclude=exclude,
        stop_words=stop_words,
        kb=kb,
        options=options,
        overwrite=overwrite,
    )
    return vectors.build(Session(store), source, request, progress=progress)


def load(path: str | os.PathLike[str]) -> Vectors:
    """Read a folder of vectors as SciPy sparse arrays, with their keys and terms."""
    return vectors.load(path)


def dump(
    path: str | os.PathLike[str],
    *,
    count: bool = False,
    num_items: int | None = None,
    facets: bool = False,
    terms: bool = False,
) -> Iterator[str]:
    """Yield a line of text for each vector, or for the first `num_items`.

    `terms` shows words in place of their indices. `count` gives only how many vectors there are,
    and `facets` adds how many have each key.
    """
    return vectors.dump(path, count=count, num_items=num_items, facets=facets, terms=terms)
