"""Delivering the table that a job makes: to a destination, as a preview, or to a Python caller."""

from collections.abc import Sequence
from contextlib import ExitStack

import pandas as pd
import pyarrow as pa

from dqs.columnar.cells import batch_of
from dqs.errors import InputError, quoted
from dqs.jobs import gates
from dqs.messages import Option, Remedy
from dqs.tables.places import Destination, Source
from dqs.tables.table import Column
from dqs.tables.writing import Writer, commit, guard_notes, open_writers
from dqs.text.keys import key

PREVIEW_ROWS = 50


class Result(ExitStack):
    """The table that a job makes, collected batch by batch.

    Inside a `with` block, call `start`, then `add` for each batch, and `finish` once the source is
    closed. The rows are written to the destination `to`. Without one they are kept in memory, and
    for a preview only the first are kept.
    """

    def __init__(self, source: Source | pd.DataFrame | None, to: Destination | None) -> None:
        super().__init__()
        self._source = source if isinstance(source, Source) else None
        self._destination = to
        self._columns: list[Column] = []
        self._writer: Writer | None = None
        self._kept: list[pd.DataFrame] = []
        self._rows = 0

    def start(self, generated: Sequence[Column], carried_over: Sequence[Column] = ()) -> list[str]:
        """Set the columns, those that the job generates first, and return their names."""
        self._columns = [*generated, *carried_over]
        names = [column.name for column in self._columns]
        refuse_repeats(names, len(generated))
        if self._destination and not self._destination.preview:
            writers = open_writers(self._source, [self._destination], self._columns)
            [self._writer] = self.enter_context(writers)
        return names

    def add(self, batch: pd.DataFrame) -> None:
        """Write the next rows, or keep them."""
        if self._writer:
            if len(batch):
                self._writer.write(batch)
        elif self._destination is None:
            self._kept.append(batch)
        elif self._rows < PREVIEW_ROWS:
            self._kept.append(batch[: PREVIEW_ROWS - self._rows])
        self._rows += len(batch)

    def refuse_too_few(self, min_records: int | None) -> None:
        """Raise a `GateError` if the rows are too few to be written."""
        gates.refuse_too_few(self._rows, min_records, self._destination)

    def finish(self, notes: Sequence[str], **about: object) -> pd.DataFrame:
        """Commit what was written, and return the rows that were kept.

        The frame's `attrs` hold `about`, the `notes`, and the `length` of the whole result.
        """
        if self._writer:
            notes = [*notes, *guard_notes(self._writer.guarded)]
            facts = [
                [name.capitalize(), value] for name, value in about.items() if value is not None
            ]
            commit([self._writer], [*facts, *([note] for note in notes)])
        frame = pd.concat(self._kept) if self._kept else self._empty_frame()
        frame.attrs.update(about, length=self._rows, notes=list(notes))
        return frame

    def _empty_frame(self) -> pd.DataFrame:
        names = [column.name for column in self._columns]
        arrays = [pa.array([], column.type) for column in self._columns]
        return batch_of(names, arrays, pd.RangeIndex(0))


def refuse_repeats(names: Sequence[str], generated: int) -> None:
    """Refuse a result in which one of the first `generated` columns shares its name with another.

    The columns after those come from the source, and may repeat each other as they did there.
    """
    keys = [key(name) for name in names]
    for name in names[:generated]:
        if keys.count(key(name)) > 1:
            raise InputError(
                f"The result would have two columns {quoted(name)}.",
                remedy=Remedy("Rename one with an option such as ", Option("term_column"), "."),
            )
