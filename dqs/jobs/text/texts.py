"""Reading the texts of a source in small parts, and working on several parts at once."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dqs.columnar.cells import as_text
from dqs.columnar.column_names import find_column
from dqs.errors import InputError
from dqs.jobs.knowledge import importing
from dqs.jobs.progress import Progress
from dqs.messages import Message, Option
from dqs.system.cores import in_parallel
from dqs.tables.freetext.texts import TEXT, is_folder, open_texts
from dqs.tables.places import Source
from dqs.tables.table import Table, table_of_frame

TextSource: TypeAlias = str | os.PathLike[str] | Source | pd.DataFrame | Iterable[str | None]

_TEXT_BYTES = 1 << 20  # tokenising takes about 40 times this much memory
_BYTES_PER_ITEM = 8  # so that a part of empty texts has a limit too
_MOST_COLUMNS_SHOWN = 20

Outcome = TypeVar("Outcome")


@dataclass
class OpenTexts:
    """An open source, the position of its column of text, and how many rows were read so far."""

    table: Table
    position: int
    rows: int = 0

    def map(
        self, work: Callable[[pa.Array], Outcome], progress: Progress | None
    ) -> Iterator[tuple[pd.DataFrame, Outcome]]:
        """Yield each batch, in order, with what `work` makes of its texts."""

        def work_on(batch_and_texts: tuple[pd.DataFrame, pa.Array]) -> tuple[pd.DataFrame, Outcome]:
            batch, texts = batch_and_texts
            return batch, work(texts)

        for batch, outcome in in_parallel(work_on, self._small_batches()):
            self.rows += len(batch)
            if progress:
                progress(self.rows, self.table.share_read())
            yield batch, outcome

    def _small_batches(self) -> Iterator[tuple[pd.DataFrame, pa.Array]]:
        for batch in self.table.batches:
            texts = as_text(batch.iloc[:, self.position])
            for part in parts_of(texts):
                yield batch.iloc[part], texts[part]


def as_source(source: TextSource) -> Source | pd.DataFrame:
    """Turn a path into a `Source`, and a Series or a list of texts into a DataFrame."""
    if isinstance(source, str | os.PathLike):
        return Source(os.fspath(source))
    if isinstance(source, Source | pd.DataFrame):
        return source
    if not isinstance(source, pd.Series):
        source = pd.Series(list(importing.iterable(source)), dtype=object)
    return source.to_frame(TEXT if source.name is None else source.name)


@contextmanager
def opening(
    source: Source | pd.DataFrame, column: str | None, other_columns: Sequence[str] = ()
) -> Iterator[OpenTexts]:
    """Open a source, and find its column of text. A source with one column needs no name."""
    if isinstance(source, pd.DataFrame):
        table = table_of_frame(source)
        yield OpenTexts(table, _position_of_text(table, column))
        return
    with open_texts(source, column, other_columns) as table:
        default_column = TEXT if is_folder(source) else None
        yield OpenTexts(table, _position_of_text(table, column or default_column))


def parts_of(texts: pa.Array) -> list[slice]:
    """Cut texts into parts that are small enough to tokenise at once."""
    return slices_by_size(byte_sizes(texts), _TEXT_BYTES)


def byte_sizes(texts: pa.Array) -> np.ndarray:
    """Give the size of each text in UTF-8. A null has none."""
    return np.asarray(pc.binary_length(texts).fill_null(0))


def slices_by_size(sizes: np.ndarray, most_bytes: int) -> list[slice]:
    """Cut a sequence of items into slices whose sizes add up to about `most_bytes`."""
    slice_of_item = np.cumsum(sizes + _BYTES_PER_ITEM) // most_bytes
    starts = np.flatnonzero(np.diff(slice_of_item, prepend=-1)).tolist()
    return [slice(start, end) for start, end in pairwise([*starts, len(sizes)])]


def _position_of_text(table: Table, column: str | None) -> int:
    if column is not None:
        return find_column(str(column), table.names, table.name)
    if len(table.columns) != 1:
        shown = ", ".join(table.names[:_MOST_COLUMNS_SHOWN])
        raise InputError(
            Message(
                "Name the column of text with ",
                Option("column"),
                f". {table.name} has {shown}. Only a .txt file is read as lines.",
            )
        )
    return 0
