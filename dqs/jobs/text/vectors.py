"""Building, loading and dumping TF-IDF vectors."""

import os
import pickle
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pyarrow as pa

from dqs.columnar.cells import as_text
from dqs.columnar.column_names import find_column
from dqs.columnar.totals import Totals
from dqs.english.tokens import token_lists
from dqs.errors import ConflictError
from dqs.freetext import vectors
from dqs.jobs.progress import Progress
from dqs.jobs.runs.recording import recording
from dqs.jobs.session import Session
from dqs.jobs.text import texts
from dqs.jobs.text.requests import VectorRequest
from dqs.jobs.text.term_lists import TermList, all_exclusions, read_terms
from dqs.system.cores import in_parallel
from dqs.tables.files import opening
from dqs.tables.freetext import vector_folder
from dqs.tables.freetext.texts import KEY, is_folder
from dqs.tables.places import Source


class VectorSummary(NamedTuple):
    """How many vectors were written, over how many terms, and any notes on reading the source."""

    documents: int
    terms: int
    notes: list[str]


class _CountedBatch(NamedTuple):
    """A batch that waits on disk to be weighted."""

    keys: pa.Array
    counts: vectors.Counts


def build(
    session: Session,
    source: texts.TextSource,
    request: VectorRequest,
    *,
    progress: Progress | None = None,
) -> VectorSummary:
    """Write a folder of vectors, one for each text."""
    source = texts.as_source(source)
    vector_folder.check_free(request.folder, request.overwrite)
    if isinstance(source, Source) and is_folder(source):
        request = replace(request, key=request.key or KEY)
        refuse_inside(source, request.folder)
    options = request.options
    knowledge = session.load_or_empty(request.kb)
    exclusions = all_exclusions(knowledge, request.exclude)
    count = word_counter(options, request.stop_words)
    # Weights need the totals of the whole corpus, so each batch's counts wait on disk.
    with (
        recording(session, "vectors build", source, **request.recorded_options()) as run,
        opening.reporting("a temporary file"),
        tempfile.TemporaryFile() as spool,
    ):
        run.kb = knowledge
        totals = Totals(vectors.TOTALS, ["term"])
        batch_count = 0
        with texts.opening(source, request.column, [request.key] if request.key else []) as opened:
            key_position = None
            if request.key is not None:
                key_position = find_column(str(request.key), opened.table.names, opened.table.name)
            for batch, counts in opened.map(count, progress):
                counted = _CountedBatch(_keys_of(batch, key_position), counts)
                pickle.dump(counted, spool, pickle.HIGHEST_PROTOCOL)
                totals.add(counts.totals())
                batch_count += 1

        documents = opened.rows
        dictionary = vectors.choose_dictionary(totals.table(), documents, options, exclusions)
        run.counts = {"rows": documents, "terms": len(dictionary)}

        def weigh(counted: _CountedBatch) -> pa.RecordBatch:
            return weighted_batch(counted.keys, counted.counts, dictionary, documents, options)

        spool.seek(0)
        batches = in_parallel(weigh, (pickle.load(spool) for _ in range(batch_count)))
        metadata = {"documents": documents, **asdict(options)}
        vector_folder.write(request.folder, dictionary, batches, metadata)
    return VectorSummary(documents, len(dictionary), opened.table.notes.lines())


def refuse_inside(source: Source, folder: Path) -> None:
    """Fail if the vectors would be written into the folder that holds the texts."""
    if folder.resolve().is_relative_to(Path(source.location).resolve()):
        raise ConflictError(f"{folder} is inside the source, which dqs never writes.")


def word_counter(
    options: vectors.Vectorizing, stop_words: TermList | None
) -> Callable[[pa.Array], vectors.Counts]:
    """Make the function that counts a batch. `stop_words` is a list, `"none"`, or the default."""
    if stop_words is None:
        lines = list(vectors.STOP_WORDS)
    elif isinstance(stop_words, str) and stop_words == "none":
        lines = []
    else:
        lines = read_terms(stop_words)
    lowered = {word.lower() for words in token_lists(lines) for word in words}
    return partial(vectors.count, ngrams=options.ngrams, stop_words=lowered)


def weighted_batch(
    keys: pa.Array,
    counts: vectors.Counts,
    dictionary: pa.Table,
    documents: int,
    options: vectors.Vectorizing,
) -> pa.RecordBatch:
    """Turn the counts of a batch into its vectors, as the folder stores them."""
    tf = vectors.term_frequencies(counts, dictionary)
    return vector_folder.vector_batch(keys, tf, vectors.weights(tf, dictionary, documents, options))


def _keys_of(batch: pd.DataFrame, key_position: int | None) -> pa.Array:
    """Give the keys of a batch as text. Without a column of keys, its index is used."""
    if key_position is None:
        return as_text(pd.Series(batch.index.to_flat_index()))
    return as_text(batch.iloc[:, key_position])


def load(path: str | os.PathLike[str]) -> vector_folder.Vectors:
    """Read the vectors as SciPy sparse arrays, with their keys and terms."""
    return vector_folder.load(Path(path))


def dump(
    path: str | os.PathLike[str],
    *,
    count: bool = False,
    num_items: int | None = None,
    facets: bool = False,
    terms: bool = False,
) -> Iterator[str]:
    """Describe a folder of vectors in lines of text. `dqs.vectors.dump` explains the options."""
    words = vector_folder.read_dictionary(Path(path))["term"].to_pylist()
    columns = ["key"] if count else ["key", "indices", "weights"]
    batches = vector_folder.read_batches(Path(path), columns)
    total = 0
    count_by_key: Counter[str] = Counter()
    for row in islice((row for batch in batches for row in batch.to_pylist()), num_items):
        key = row["key"] or ""
        total += 1
        if facets:
            count_by_key[key] += 1
        if not count:
            labels = [words[index] for index in row["indices"]] if terms else row["indices"]
            entries = zip(labels, row["weights"], strict=True)
            value = ",".join(f"{label}:{weight}" for label, weight in entries)
            yield f"Key: {key}: Value: {{{value}}}"
    if count:
        yield f"Count: {total}"
    for key, number in sorted(count_by_key.items()):
        yield f"Facet: {key}: Count: {number}"
