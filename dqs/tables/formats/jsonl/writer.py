"""Writing a table as JSON Lines."""

from collections.abc import Sequence
from typing import IO

import pandas as pd

from dqs.columnar.cells import cells_of, columns_of
from dqs.tables.formats.interface import FormatWriter
from dqs.tables.formats.jsonl.exact_json import encode
from dqs.tables.places import Destination
from dqs.tables.table import Column, distinct_names


class JsonLinesWriter(FormatWriter):
    """Writes each row as one JSON object, with a key for every column."""

    def __init__(
        self, stream: IO[bytes], destination: Destination, columns: Sequence[Column]
    ) -> None:
        self._stream = stream
        names = distinct_names(columns, "JSON Lines", compare_by=str)
        self._prefixes = [f"{encode(name)}: " for name in names]

    def write(self, batch: pd.DataFrame) -> None:
        """Write a line for each row."""
        members_by_column = []
        for prefix, column in zip(self._prefixes, columns_of(batch), strict=True):
            members_by_column.append([prefix + encode(cell) for cell in cells_of(column)])
        lines = (f"{{{', '.join(members)}}}\n" for members in zip(*members_by_column, strict=True))
        self._stream.write("".join(lines).encode())
