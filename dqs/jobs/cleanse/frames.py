"""Cleansing a DataFrame or an Arrow table into a new one."""

from contextlib import ExitStack, nullcontext

import pandas as pd
import pyarrow as pa

from dqs.cleansing.batches.cleanser import CleansedBatch
from dqs.cleansing.layout import ResultLayout
from dqs.columnar.cells import batch_of, columns_of
from dqs.columnar.snake_names import styled_names
from dqs.jobs.cleanse.description import CleanseJob
from dqs.jobs.cleanse.in_store import run_in_store
from dqs.jobs.cleanse.runner import Sink
from dqs.jobs.session import Session
from dqs.tables.frames import Frame, as_pandas, like
from dqs.tables.table import Column, Table

_BATCH_ROWS = 200_000


def cleanse_frame(session: Session, job: CleanseJob, given: Frame) -> Frame:
    """Return a cleansed frame of the same kind. One of pandas has the version in `attrs["kb"]`."""
    frame = as_pandas(given)
    collector = _FrameCollector()
    summary = run_in_store(session, job, nullcontext(_as_table(frame)), [collector])
    result = pd.concat(collector.parts)
    label_of = {str(label): label for label in frame.columns}  # a label need not be a text
    names = styled_names(list(result.columns), job.names)
    result.columns = pd.Index([label_of.get(name, name) for name in names])
    result.index = frame.index
    result.attrs["kb"] = summary.kb
    return like(given, result, collector.origins)


def _as_table(frame: pd.DataFrame) -> Table:
    """A frame with no rows is one empty batch, so that its result has typed columns too."""
    starts = range(0, max(len(frame), 1), _BATCH_ROWS)
    batches = (frame.iloc[start : start + _BATCH_ROWS] for start in starts)
    return Table("the DataFrame", [Column(str(label)) for label in frame.columns], batches)


class _FrameCollector(Sink):
    """Keeps each batch's result, with the columns that dqs made in pandas's everyday types."""

    def start(self, source: Table, layout: ResultLayout, cleanup: ExitStack) -> None:
        self._layout = layout
        self.origins = [
            source.names[column.origin] if column.is_copy and column.origin is not None else None
            for column in layout.columns
        ]
        self.parts: list[pd.DataFrame] = []

    def add(self, batch: CleansedBatch) -> None:
        columns = [
            cells if column.is_copy else _decoded(cells)
            for column, cells in zip(self._layout.columns, columns_of(batch.result), strict=True)
        ]
        self.parts.append(batch_of(self._layout.names, columns, batch.result.index))


def _decoded(cells: pd.Series) -> object:
    kind = cells.dtype
    if isinstance(kind, pd.ArrowDtype) and pa.types.is_dictionary(kind.pyarrow_dtype):
        return pa.array(cells.array).dictionary_decode().to_pandas().array
    return cells
