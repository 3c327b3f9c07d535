"""The folder that holds a corpus's dictionary and vectors, as two Parquet files."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from scipy import sparse

from dqs.errors import ConflictError, InputError
from dqs.messages import Command, Option, Remedy
from dqs.system import folders
from dqs.system.urls import is_url
from dqs.tables.files import opening

FORMAT = 1  # the version of the folder's layout
DICTIONARY = "dictionary.parquet"
VECTORS = "vectors.parquet"
SCHEMA = pa.schema(
    {
        "key": pa.string(),
        "indices": pa.list_(pa.int32()),
        "tf": pa.list_(pa.int32()),
        "weights": pa.list_(pa.float64()),
    }
)

# Neither of these features of Parquet is worth its time here.
_WRITE_OPTIONS = {"use_dictionary": False, "write_statistics": False}
_ROWS_PER_BATCH = 1024


@dataclass(frozen=True)
class Vectors:
    """A corpus's vectors in memory. The matrices have a row for each key and a column for each
    term.

    `matrix` holds the weights, and `tf` how often each term occurs in each text.
    """

    matrix: sparse.csr_array
    tf: sparse.csr_array
    keys: list[str]
    terms: list[str]
    counts: np.ndarray
    document_frequencies: np.ndarray


def vector_batch(keys: pa.Array, tf: sparse.csr_array, weights: np.ndarray) -> pa.RecordBatch:
    """Lay out the term counts and weights of some texts as rows of the vectors file."""
    lists = (
        pa.ListArray.from_arrays(tf.indptr, values) for values in (tf.indices, tf.data, weights)
    )
    return pa.record_batch([keys, *lists], SCHEMA)


def check_free(folder: Path, overwrite: bool) -> None:
    """Refuse a folder to which vectors cannot be written, before any work is done."""
    if is_url(str(folder)):
        raise InputError("Vectors are written to a folder: give its path, not a URL.")
    if folder.exists() and not folder.is_dir():
        raise ConflictError(f"{folder} is a file. Name a folder.")
    if not overwrite and any(
        folders.current(folder, name).exists() for name in (DICTIONARY, VECTORS)
    ):
        raise ConflictError(
            f"{folder} already holds vectors.",
            remedy=Remedy("Replace them with ", Option("overwrite", True), "."),
        )


@contextmanager
def writing(folder: Path, dictionary: pa.Table, about: dict[str, Any]) -> Iterator[Path]:
    """Write the dictionary, and give the path for the vectors: a file, or a folder of parts."""
    indices = pa.array(np.arange(len(dictionary), dtype=np.int32))
    metadata = {"dqs": json.dumps({"format": FORMAT, **about})}
    indexed = dictionary.add_column(0, "index", indices).replace_schema_metadata(metadata)
    with opening.reporting(str(folder)), folders.replacing(folder) as scratch:
        with (scratch / DICTIONARY).open("wb") as stream:
            pq.write_table(indexed, stream, **_WRITE_OPTIONS)
        yield scratch / VECTORS


def write(
    folder: Path, dictionary: pa.Table, batches: Iterable[pa.RecordBatch], about: dict[str, Any]
) -> None:
    """Write the dictionary and the vectors. They replace the folder's old ones in one step."""
    with (
        writing(folder, dictionary, about) as vectors_path,
        vectors_path.open("wb") as stream,
        pq.ParquetWriter(stream, SCHEMA, **_WRITE_OPTIONS) as writer,
    ):
        for batch in batches:
            writer.write_batch(batch)


def read_dictionary(folder: Path) -> pa.Table:
    """Read the terms and their counts, and refuse a folder that this dqs did not write."""
    dictionary = _open_parts(folder, DICTIONARY)[0].read()
    about = json.loads((dictionary.schema.metadata or {}).get(b"dqs", "{}"))
    if about.get("format") != FORMAT:
        author = "a newer dqs" if "format" in about else "another program"
        raise InputError(f"The vectors in {folder} were written by {author}.")
    return dictionary


def read_batches(folder: Path, columns: list[str]) -> Iterator[pa.RecordBatch]:
    """Read some columns of the vectors, a batch at a time."""
    for part in _open_parts(folder, VECTORS):
        yield from part.iter_batches(_ROWS_PER_BATCH, columns=columns)


def load(folder: Path) -> Vectors:
    """Read the whole folder into memory."""
    dictionary = read_dictionary(folder)
    vectors = pa.concat_tables(part.read() for part in _open_parts(folder, VECTORS))
    bounds = np.concatenate([[0], np.cumsum(pc.list_value_length(vectors["indices"]))])
    indices = np.array(pc.list_flatten(vectors["indices"]))
    weights = np.array(pc.list_flatten(vectors["weights"]))
    tf = np.array(pc.list_flatten(vectors["tf"]))
    shape = len(vectors), len(dictionary)
    return Vectors(
        matrix=sparse.csr_array((weights, indices, bounds), shape),
        tf=sparse.csr_array((tf, indices.copy(), bounds.copy()), shape),
        keys=vectors["key"].to_pylist(),
        terms=dictionary["term"].to_pylist(),
        counts=dictionary["count"].to_numpy(),
        document_frequencies=dictionary["document_frequency"].to_numpy(),
    )


def _open_parts(folder: Path, name: str) -> list[pq.ParquetFile]:
    """Open one of the two files, or all its parts if Spark wrote it as a folder."""
    path = folders.current(folder, name)
    if not path.exists():
        raise InputError(
            f"{folder} holds no vectors: it has no {name}.",
            remedy=Remedy("See ", Command("vectors build"), "."),
        )
    parts = sorted(path.glob("part-*.parquet")) if path.is_dir() else [path]
    try:
        return [pq.ParquetFile(pa.memory_map(str(part))) for part in parts]
    except pa.ArrowException:
        raise InputError(f"{path} is damaged.") from None
