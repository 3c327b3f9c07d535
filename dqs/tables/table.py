"""An open source."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import pandas as pd

from dqs.errors import counted


@dataclass
class Notes:
    """What a reader passed over or decided, for the summary."""

    empty_rows: int = 0
    title_rows: int = 0
    encoding: str | None = None

    def lines(self) -> list[str]:
        lines = []
        if self.encoding:
            lines.append(f"Read as {self.encoding}. If that is wrong, give --encoding.")
        if self.title_rows:
            lines.append(f"Skipped {counted(self.title_rows, 'row')} above the header.")
        if self.empty_rows:
            lines.append(f"Skipped {counted(self.empty_rows, 'empty row')}.")
        return lines


@dataclass
class Table:
    """Each batch's index holds the numbers of its rows, as a spreadsheet would show them."""

    name: str
    columns: list[str]
    batches: Iterator[pd.DataFrame]
    notes: Notes = field(default_factory=Notes)
    share_read: Callable[[], float | None] = lambda: None
