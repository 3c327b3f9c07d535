"""The table of Possible and Matched pairs, with the evidence column by column."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa

from dqs.columnar.cells import batch_of
from dqs.jobs.match.comparison import Comparison
from dqs.jobs.match.outputs.result_table import VERDICT_COLUMNS, shown_confidences
from dqs.jobs.match.runner import Matches
from dqs.jobs.pairs import sheets
from dqs.matching import status_labels
from dqs.similarity.arrays import Ints
from dqs.tables.table import Column
from dqs.text.keys import key

_PAIRS_PER_BATCH = 250_000
_NO_ROWS = np.empty(0, np.int64)


class PairsTable:
    """The columns of the pairs, and their batches. With keys, it is a sheet to decide on."""

    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self._compared = comparison.setup.columns
        self._firsts = comparison.records
        self._seconds = comparison.partners
        first_key, second_key = sheets.KEYS
        self.columns = [
            *self._deciding_columns(_NO_ROWS, _NO_ROWS),
            self._firsts.key_column(first_key),
            self._seconds.key_column(second_key),
            *VERDICT_COLUMNS,
        ]
        for column in self._compared:
            # The cells of a column called Key must not pass for the keys.
            name = f"{column.name} Column" if key(column.name) == "key" else column.name.strip()
            self.columns += [Column(f"{name} {end}", pa.string()) for end in (1, 2, "Agreement")]

    def batches(self, matches: Matches) -> Iterator[pd.DataFrame]:
        """Give the Possible pairs and then the Matched ones, the likeliest of each first."""
        pairs = matches.links.pairs
        names = [column.name for column in self.columns]
        order = np.argsort(pairs.status, kind="stable")
        for start in range(0, max(len(order), 1), _PAIRS_PER_BATCH):
            chosen = order[start : start + _PAIRS_PER_BATCH]
            firsts, seconds = pairs.first[chosen], pairs.second[chosen]
            evidence = pairs.evidence.take(chosen)
            cells = [
                *self._deciding_columns(firsts, seconds).values(),
                self._firsts.key_cells(firsts).array,
                self._seconds.key_cells(seconds).array,
                status_labels(pairs.status[chosen]),
                shown_confidences(pairs.confidence[chosen]),
                evidence.reasons(),
            ]
            for column in self._compared:
                cells += [
                    self._firsts.field_texts_at(column.name, firsts),
                    self._comparison.partner_texts(column, seconds),
                    evidence.words(column.name),
                ]
            yield batch_of(names, cells, pd.RangeIndex(start + 1, start + 1 + len(chosen)))

    def _deciding_columns(self, firsts: Ints, seconds: Ints) -> dict[Column, pa.Array]:
        """A decision is stored by key, so there is nothing to decide on without keys."""
        first_key, second_key = self._firsts.key_name, self._seconds.key_name
        if first_key is None or second_key is None:
            return {}
        return sheets.deciding_columns(
            first_key,
            None if self._seconds is self._firsts else second_key,
            self._firsts.keys.take(firsts).combine_chunks(),
            self._seconds.keys.take(seconds).combine_chunks(),
        )
