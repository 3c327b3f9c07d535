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

FORMAT = 1
DICTIONARY, VECTORS = "dictionary.parquet", "vectors.parquet"
SCHEMA = pa.schema(
    {
        "key": pa.string(),
        "indices": pa.list_(pa.int32()),
        "tf": pa.list_(pa.int32()),
        "weights": pa.list_(pa.float64()),
    }
)

_PLAIN = {"use_dictionary": False, "write_statistics": False}  # neither pays for its time here


@dataclass(frozen=True)
class Vectors:
    """The matrices have a row for each key and a column for each term."""

    matrix: sparse.csr_array
    tf: sparse.csr_array
    keys: list[str]
    terms: list[str]
    counts: np.ndarray
    document_frequencies: np.ndarray


def vector_batch(keys: pa.Array, tf: sparse.csr_array, weights: np.ndarray) -> pa.RecordBatch:
    lists = (pa.ListArray.from_arrays(tf.indptr, each) for each in (tf.indices, tf.data, weights))
    return pa.record_batch([keys, *lists], SCHEMA)


def check_free(folder: Path, overwrite: bool) -> None:
    if is_url(str(folder)):
        raise InputError("Vectors are written to a folder: give its path, not a URL.")
    if folder.exists() and not folder.is_dir():
        raise ConflictError(f"{folder} is a file. Name a folder.")
    if not overwrite and any(folders.current(folder, n).exists() for n in (DICTIONARY, VECTORS)):
        raise ConflictError(
            f"{folder} already holds vectors.",
            remedy=Remedy("Replace them with ", Option("overwrite", True), "."),
        )


@contextmanager
def writing(folder: Path, dictionary: pa.Table, about: dict[str, Any]) -> Iterator[Path]:
    """Write the dictionary, and give the place for the vectors: a file, or a folder of parts."""
    indices = pa.array(np.arange(len(dictionary), dtype=np.int32))
    metadata = {"dqs": json.dumps({"format": FORMAT, **about})}
    indexed = dictionary.add_column(0, "index", indices).replace_schema_metadata(metadata)
    with opening.reporting(str(folder)), folders.replacing(folder) as scratch:
        with (scratch / DICTIONARY).open("wb") as stream:
            pq.write_table(indexed, stream, **_PLAIN)
        yield scratch / VECTORS


def write(
    folder: Path, dictionary: pa.Table, batches: Iterable[pa.RecordBatch], about: dict[str, Any]
) -> None:
    with (
        writing(folder, dictionary, about) as place,
        place.open("wb") as stream,
        pq.ParquetWriter(stream, SCHEMA, **_PLAIN) as writer,
    ):
        for batch in batches:
            writer.write_batch(batch)


def read_dictionary(folder: Path) -> pa.Table:
    dictionary = _open(folder, DICTIONARY)[0].read()
    about = json.loads((dictionary.schema.metadata or {}).get(b"dqs", "{}"))
    if about.get("format") != FORMAT:
        cause = "a newer dqs" if "format" in about else "another program"
        raise InputError(f"The vectors in {folder} were written by {cause}.")
    return dictionary


def read_batches(folder: Path, columns: list[str]) -> Iterator[pa.RecordBatch]:
    for part in _open(folder, VECTORS):
        yield from part.iter_batches(1024, columns=columns)


def load(folder: Path) -> Vectors:
    dictionary = read_dictionary(folder)
    vectors = pa.concat_tables(part.read() for part in _open(folder, VECTORS))
    bounds = np.concatenate([[0], np.cumsum(pc.list_value_length(vectors["indices"]))])
    indices, weights, tf = (
        np.array(pc.list_flatten(vectors[n])) for n in ("indices", "weights", "tf")
    )
    shape = len(vectors), len(dictionary)
    return Vectors(
        sparse.csr_array((weights, indices, bounds), shape),
        sparse.csr_array((tf, indices.copy(), bounds.copy()), shape),
        vectors["key"].to_pylist(),
        dictionary["term"].to_pylist(),
        dictionary["count"].to_numpy(),
        dictionary["document_frequency"].to_numpy(),
    )


def _open(folder: Path, name: str) -> list[pq.ParquetFile]:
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
