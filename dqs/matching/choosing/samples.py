"""Taking a sample of a column's cells that does not depend on the order of the rows."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.matching.preparing.words import clipped, folded

_SAMPLE_SIZE = 500


@dataclass(frozen=True)
class ColumnSample:
    """A column's name, and folded cells that are spread evenly over it. Blanks are left out."""

    name: str
    cells: list[str]
    filled_count: int
    distinct_cells: pa.Array

    @property
    def distinct_share(self) -> float:
        """How many distinct cells there are for each filled one."""
        return len(self.distinct_cells) / max(self.filled_count, 1)

    def share_where(self, holds: Callable[[str], object]) -> float:
        """Return the share of the cells of which something holds."""
        return sum(1 for cell in self.cells if holds(cell)) / max(len(self.cells), 1)

    def share_like(self, pattern: str) -> float:
        """Return the share of the cells that are of a pattern from end to end."""
        return self.share_where(re.compile(pattern).fullmatch)

    def share_with(self, pattern: str) -> float:
        """Return the share of the cells in which a pattern occurs."""
        return self.share_where(re.compile(pattern).search)


def sample_of(name: str, column: pa.ChunkedArray) -> ColumnSample:
    """Sample a column at even steps through its sorted cells."""
    texts = clipped(column)
    tallies = pc.value_counts(texts.filter(pc.not_equal(texts, "")))
    tallies = tallies.take(pc.sort_indices(tallies.field("values")))
    ends = np.cumsum(np.asarray(tallies.field("counts")))
    filled_count = int(ends[-1]) if len(ends) else 0

    size = min(filled_count, _SAMPLE_SIZE)
    steps = (np.arange(size) + 0.5) * filled_count / max(size, 1)
    cells = folded(tallies.field("values").take(np.searchsorted(ends, steps))).to_pylist()
    return ColumnSample(
        name=name,
        cells=[cell for cell in cells if cell],
        filled_count=filled_count,
        distinct_cells=tallies.field("values"),
    )
