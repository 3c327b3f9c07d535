"""Building, loading and dumping TF-IDF vectors."""

import os
import pickle
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa

from dqs.columnar.cells import as_text
from dqs.columnar.column_names import find_column
from dqs.columnar.totals import Totals
from dqs.errors import ConflictError
from dqs.freetext import vectors
from dqs.freetext.exclusions import token_lists
from dqs.jobs.progress import Progress
from dqs.jobs.runs.recording import recording
from dqs.jobs.session import Session
from dqs.jobs.text import texts
from dqs.tables import vector_folder
from dqs.tables.files import opening
from dqs.tables.places import Source
from dqs.tables.texts import KEY, is_folder


class Built(NamedTuple):
    documents: int
    terms: int
    notes: list[str]


def build(
    session: Session,
    source: texts.TextSource,
    path: str | os.PathLike[str],
    column: str | None = None,
    *,
    key: str | None = None,
    exclude: texts.TermList | None = None,
    stop_words: texts.TermList | None = None,
    kb: str | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> Built:
    """Write a folder of vectors. `options` are the fields of `Vectorizing`.

    With no `key` column, a text's key is its path, its row's number or its DataFrame index.
    """
    chosen, folder = vectors.Vectorizing(**options), Path(path)
    source = texts.as_source(source)
    vector_folder.check_free(folder, overwrite)
    if isinstance(source, Source) and is_folder(source):
        key = key or KEY
        refuse_inside(source, folder)
    knowledge = session.load_or_empty(kb)
    exclusions = texts.exclusions(knowledge, exclude)
    count = counter(chosen, stop_words)
    totals, batches = Totals(vectors.TOTALS, ["term"]), 0
    # Weights need the totals of the whole corpus, so each batch's counts wait on disk.
    with (
        recording(
            session, "vectors build", source, column=column, key=key, **asdict(chosen)
        ) as run,
        opening.reporting("a temporary file"),
        tempfile.TemporaryFile() as spool,
    ):
        run.kb = knowledge
        with texts.opening(source, column, [key] if key else []) as opened:
            table = opened.table
            position = None if key is None else find_column(str(key), table.names, table.name)
            for batch, counts in opened.map(count, progress):
                keys = (
                    pd.Series(batch.index.to_flat_index())
                    if position is None
                    else batch.iloc[:, position]
                )
                pickle.dump((as_text(keys), counts), spool, pickle.HIGHEST_PROTOCOL)
                totals.add(counts.totals())
                batches += 1
        dictionary = vectors.choose_dictionary(totals.table(), opened.rows, chosen, exclusions)

        run.counts = {"rows": opened.rows, "terms": len(dictionary)}

        def weigh(spooled: tuple[pa.Array, vectors.Counts]) -> pa.RecordBatch:
            tf = vectors.term_frequencies(spooled[1], dictionary)
            weights = vectors.weights(tf, dictionary, opened.rows, chosen)
            return vector_folder.vector_batch(spooled[0], tf, weights)

        spool.seek(0)
        weighed = texts.in_parallel(weigh, (pickle.load(spool) for _ in range(batches)))
        vector_folder.write(
            folder, dictionary, weighed, {"documents": opened.rows, **asdict(chosen)}
        )
    return Built(opened.rows, len(dictionary), table.notes.lines())


def refuse_inside(source: Source, folder: Path) -> None:
    if folder.resolve().is_relative_to(Path(source.location).resolve()):
        raise ConflictError(f"{folder} is inside the source, which dqs never writes.")


def counter(
    options: vectors.Vectorizing, stop_words: texts.TermList | None
) -> Callable[[pa.Array], vectors.Counts]:
    if isinstance(stop_words, str) and stop_words == "none":
        stop_words = []
    lines = vectors.STOP_WORDS if stop_words is None else texts.read_terms(stop_words)
    stopped = {word.lower() for words in token_lists(list(lines)) for word in words}
    return partial(vectors.count, ngrams=options.ngrams, stop_words=stopped)


def load(path: str | os.PathLike[str]) -> vector_folder.Vectors:
    """The vectors as SciPy sparse matrices, with their keys and terms."""
    return vector_folder.load(Path(path))


def dump(
    path: str | os.PathLike[str],
    *,
    count: bool = False,
    num_items: int | None = None,
    facets: bool = False,
    terms: bool = False,
) -> Iterator[str]:
    """Lines of text: the vectors, or how many there are. `facets` adds how many have each key."""
    words = vector_folder.read_dictionary(Path(path))["term"].to_pylist()
    batches = vector_folder.read_batches(Path(path), ["key"] + ["indices", "weights"] * (not count))
    keys: Counter[str] = Counter()
    for row in islice((row for batch in batches for row in batch.to_pylist()), num_items):
        keys[(row["key"] or "") if facets else ""] += 1
        if not count:
            entries = zip(row["indices"], row["weights"], strict=True)
            value = ",".join(f"{words[i] if terms else i}:{weight}" for i, weight in entries)
            yield f"Key: {row['key'] or ''}: Value: {{{value}}}"
    if count:
        yield f"Count: {keys.total()}"
    if facets:
        yield from (f"Facet: {key}: Count: {number}" for key, number in sorted(keys.items()))
