"""What the jobs on free text share: their source, their exclusions, and running on both cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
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
from dqs.errors import ConflictError, InputError
from dqs.jobs.knowledge import importing
from dqs.jobs.progress import Progress
from dqs.knowledge.records import KnowledgeBase
from dqs.tables.places import Destination, Source
from dqs.tables.table import Table, table_of_frame
from dqs.tables.texts import TEXT, is_folder, open_texts
from dqs.tables.writing import refuse_overlap
from dqs.text.keys import key

TextSource: TypeAlias = str | os.PathLike[str] | Source | pd.DataFrame | Iterable[str | None]
TermList: TypeAlias = (
    str | os.PathLike[str] | Source | importing.ListOf | pd.DataFrame | Iterable[str]
)

_THREADS = min(os.cpu_count() or 1, 4)
_TEXT_BYTES = 1 << 20  # tokenising takes about 40 times this

T = TypeVar("T")
R = TypeVar("R")


@dataclass
class Texts:
    """An open source, and the position of its column of text."""

    table: Table
    position: int
    rows: int = 0

    def map(
        self, work: Callable[[pa.Array], R], progress: Progress | None
    ) -> Iterator[tuple[pd.DataFrame, R]]:
        """Each batch, in order, with what `work` makes of its texts."""
        for batch, result in in_parallel(lambda part: (part[0], work(part[1])), self._parts()):
            self.rows += len(batch)
            if progress:
                progress(self.rows, self.table.share_read())
            yield batch, result

    def _parts(self) -> Iterator[tuple[pd.DataFrame, pa.Array]]:
        for batch in self.table.batches:
            texts = as_text(batch.iloc[:, self.position])
            yield from ((batch.iloc[part], texts[part]) for part in parts_of(texts))


def parts_of(texts: pa.Array) -> list[slice]:
    return slices(np.asarray(pc.binary_length(texts).fill_null(0)), _TEXT_BYTES)


def slices(sizes: np.ndarray, most_bytes: int) -> list[slice]:
    """Runs of items whose sizes add up to about that much."""
    filled = np.cumsum(sizes + 8) // most_bytes
    starts = np.flatnonzero(np.diff(filled, prepend=-1)).tolist()
    return [slice(start, end) for start, end in pairwise([*starts, len(sizes)])]


def as_source(source: TextSource) -> Source | pd.DataFrame:
    if isinstance(source, str | os.PathLike):
        return Source(os.fspath(source))
    if isinstance(source, Source | pd.DataFrame):
        return source
    series = source if isinstance(source, pd.Series) else _series(source)
    return series.to_frame(TEXT if series.name is None else series.name)


@contextmanager
def opening(
    source: Source | pd.DataFrame, column: str | None, others: Sequence[str] = ()
) -> Iterator[Texts]:
    if isinstance(source, pd.DataFrame):
        yield _texts(table_of_frame(source), column)
    else:
        with open_texts(source, column, others) as table:
            yield _texts(table, column or (TEXT if is_folder(source) else None))


def read_terms(terms: TermList | None) -> list[str]:
    """A list given in Python, or the first column of a file or a table."""
    if terms is None:
        return []
    if isinstance(terms, str | os.PathLike | Source | pd.DataFrame):
        terms = importing.ListOf(terms)
    if isinstance(terms, importing.ListOf):
        cells = [row.cells[0] for row in terms.read().rows]
    else:
        cells = as_text(_series(terms)).drop_null().to_pylist()
    return [cell.strip() for cell in cells if cell.strip()]


def exclusions(kb: KnowledgeBase, exclude: TermList | None) -> list[str]:
    return [*kb.exclusions, *read_terms(exclude)]


def refuse_writing_over(terms: TermList | None, to: Destination | None) -> None:
    place = terms.source if isinstance(terms, importing.ListOf) else terms
    if isinstance(place, str | os.PathLike):
        place = Source(os.fspath(place))
    if isinstance(place, Source):
        refuse_overlap(place, [to])
        if to and to.table and to.location == place.location and key(to.table) == key(place.name):
            raise ConflictError(f"{to.table} holds the list of terms, which dqs never writes.")


def in_parallel(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """In order, and only a few items ahead. NumPy and Arrow release the GIL."""
    with ThreadPoolExecutor(_THREADS) as pool:
        running: deque[Future[R]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > _THREADS:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def _series(texts: Iterable[str | None]) -> pd.Series:
    return pd.Series(list(importing.iterable(texts)), dtype=object)


def _texts(table: Table, column: str | None) -> Texts:
    if column is not None:
        return Texts(table, find_column(str(column), table.names, table.name))
    if len(table.columns) != 1:
        shown = ", ".join(table.names[:20])
        raise InputError(
            f"Name the column of text with --column. {table.name} has {shown}. Only a .txt file"
            " is read as lines."
        )
    return Texts(table, 0)
