"""Where the table that a job makes goes: to a destination, or back to a Python caller."""

from collections.abc import Sequence
from contextlib import ExitStack

import pandas as pd
import pyarrow as pa

from dqs.columnar.cells import batch_of
from dqs.errors import InputError, quoted
from dqs.tables.places import Destination, Source
from dqs.tables.table import Column
from dqs.tables.writing import Writer, commit, guard_notes, open_writers
from dqs.text.keys import key

PREVIEW_ROWS = 50


class Result(ExitStack):
    """`start`, `add` each batch, and `finish` once the source is closed."""

    def __init__(self, source: Source | pd.DataFrame | None, to: Destination | None) -> None:
        super().__init__()
        self._source = source if isinstance(source, Source) else None
        self._to = to
        self._writer: Writer | None = None
        self._kept: list[pd.DataFrame] = []
        self._rows = 0

    def start(self, generated: Sequence[Column], own: Sequence[Column] = ()) -> list[str]:
        """The result's columns: those generated, then the source's own."""
        self._columns = [*generated, *own]
        names = [column.name for column in self._columns]
        refuse_repeats(names, len(generated))
        if self._to and not self._to.preview:
            [self._writer] = self.enter_context(
                open_writers(self._source, [self._to], self._columns)
            )
        return names

    def add(self, batch: pd.DataFrame) -> None:
        if self._writer:
            if len(batch):
                self._writer.write(batch)
        elif self._to is None or self._rows < PREVIEW_ROWS:
            self._kept.append(batch if self._to is None else batch[: PREVIEW_ROWS - self._rows])
        self._rows += len(batch)

    def finish(self, notes: Sequence[str], **about: object) -> pd.DataFrame:
        """What was not written elsewhere. Its `attrs` hold `about`, notes and the full length."""
        if self._writer:
            notes = [*notes, *guard_notes(self._writer.guarded)]
            lines = [
                [name.capitalize(), value] for name, value in about.items() if value is not None
            ]
            commit([self._writer], [*lines, *([note] for note in notes)])
        empty = [pa.array([], column.type) for column in self._columns]
        names = [column.name for column in self._columns]
        frame = pd.concat(self._kept or [batch_of(names, empty, pd.RangeIndex(0))])
        frame.attrs.update(about, length=self._rows, notes=list(notes))
        return frame


def refuse_repeats(names: Sequence[str], generated: int) -> None:
    """The first so many names must each stand once."""
    for name in names[:generated]:
        if [key(other) for other in names].count(key(name)) > 1:
            raise InputError(
                f"The result would have two columns {quoted(name)}. Rename one with the"
                " command's --...-column options."
            )
