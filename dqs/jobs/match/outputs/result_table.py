"""The result of a match: every record as it came, and then what was found about it."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from dqs.columnar.cells import batch_of, columns_of
from dqs.jobs.match import headings
from dqs.jobs.match.comparison import Comparison
from dqs.jobs.match.runner import Matches
from dqs.matching import status_labels
from dqs.tables.table import Column

_CONFIDENCE_STEPS = 10_000
VERDICT_COLUMNS = (
    Column(headings.MATCH_STATUS, pa.string(), cleansed=True),
    Column(headings.MATCH_CONFIDENCE, pa.float64(), cleansed=True),
    Column(headings.MATCH_REASON, pa.string(), cleansed=True),
)
CLUSTER_COLUMNS = (
    Column(headings.CLUSTER_ID, pa.string(), cleansed=True),
    Column(headings.CLUSTER_SIZE, pa.int64(), cleansed=True),
)


class MatchTable(Protocol):
    """A table that a match makes. Its columns are known before the match is run."""

    columns: list[Column]

    def batches(self, matches: Matches) -> Iterator[pd.DataFrame]:
        """Give the table's rows."""


class ResultTable:
    """The columns of the result, and its batches."""

    def __init__(self, comparison: Comparison) -> None:
        if comparison.other is None:
            survivor = Column(headings.SURVIVOR, pa.bool_(), cleansed=True)
            added = [*CLUSTER_COLUMNS, *VERDICT_COLUMNS, survivor]
        else:
            added = [comparison.other.key_column(headings.MATCH_KEY), *VERDICT_COLUMNS]
        self._carried = comparison.records.carried_before(added)
        self.columns = [*self._carried.values(), *added]

    def batches(self, matches: Matches) -> Iterator[pd.DataFrame]:
        """Give the source's own batches, with the added columns."""
        names = [column.name for column in self.columns]
        added = _added_cells(matches)
        start = 0
        for batch in matches.comparison.records.batches:
            cells = columns_of(batch.reset_index(drop=True))
            result = batch_of(
                names,
                [
                    *(cells[position] for position in self._carried),
                    *(column[start : start + len(batch)] for column in added),
                ],
                pd.RangeIndex(len(batch)),
            )
            result.index = batch.index
            yield result
            start += len(batch)


def shown_confidences(confidences: NDArray[np.float64]) -> pa.Array:
    """Cut confidences to four places. Rounding up could show a Possible pair at the threshold."""
    steps = np.floor(np.round(confidences * _CONFIDENCE_STEPS, 6))
    return pa.array(steps / _CONFIDENCE_STEPS, mask=np.isnan(confidences))


def _added_cells(matches: Matches) -> list[pa.Array | pd.api.extensions.ExtensionArray]:
    links, clusters, other = matches.links, matches.clusters, matches.comparison.other
    verdicts = [
        status_labels(links.status),
        shown_confidences(links.confidence),
        links.evidence.reasons(),
    ]
    if other is not None:
        return [other.key_cells(links.partner).array, *verdicts]
    assert clusters is not None
    is_survivor = clusters.survivors[clusters.of_row] == np.arange(len(clusters.of_row))
    sizes = clusters.sizes[clusters.of_row]
    return [clusters.ids.take(clusters.of_row), pa.array(sizes), *verdicts, pa.array(is_survivor)]
