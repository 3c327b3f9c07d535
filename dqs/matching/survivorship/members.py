"""The records of the clusters that have several, and the order in which a rule prefers them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dqs.matching.survivorship.rules import Preference, SurvivalRule
from dqs.similarity.arrays import Ints

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Members:
    """Records with the number of their cluster. The numbers run from 0, without a gap.

    `texts` has NULL for a blank or a placeholder. `values` are the same cells as they are compared,
    so that synonyms are equal. Where all else is equal, the lowest `tie_breaker` wins. `merits`
    has each record's merit under the rules that go by another column, such as its date.
    """

    cluster: Ints
    texts: pa.Table
    values: pa.Table
    tie_breaker: Ints
    merits: Mapping[SurvivalRule, NDArray[np.float64]]

    def __len__(self) -> int:
        return len(self.cluster)

    @cached_property
    def cluster_count(self) -> int:
        """How many clusters there are."""
        return int(self.cluster.max(initial=-1)) + 1

    def is_filled(self, column: str) -> Flags:
        """Tell of each record whether it has a real value in the column."""
        return np.asarray(pc.is_valid(self.values[column]))

    def places(self, rule: SurvivalRule | None, earlier: Ints | None = None) -> Ints:
        """Give each record a place, the lower the more it is preferred.

        Ties keep their `earlier` places. Without those, the most complete record goes first, then
        the one that agrees most with the others, and then the longest.
        """
        if earlier is None:
            columns = self.values.column_names
            merits = [self._filled(columns), self._agreement(columns), self._length(columns)]
            earlier = _places(self.tie_breaker, merits)
        return earlier if rule is None else _places(earlier, [self._merit(rule)])

    def best(self, places: Ints, is_eligible: Flags) -> Ints:
        """Return the eligible record with the lowest place in each cluster, or -1 if none is."""
        best_place = np.full(self.cluster_count, len(self))
        np.minimum.at(best_place, self.cluster[is_eligible], places[is_eligible])
        record_at_place = np.full(len(self) + 1, -1)
        record_at_place[places] = np.arange(len(self))
        return record_at_place.take(best_place)

    def _merit(self, rule: SurvivalRule) -> np.ndarray:
        columns = self.values.column_names if rule.column is None else [rule.column]
        match rule.preference:
            case Preference.MOST_COMPLETE:
                return self._filled(self.values.column_names)
            case Preference.LONGEST:
                return self._length(columns)
            case Preference.COMMONEST:
                return self._agreement(columns)
            case _:
                return self.merits[rule]

    def _filled(self, columns: list[str]) -> Ints:
        total = np.zeros(len(self), np.int64)
        for name in columns:
            total += self.is_filled(name)
        return total

    def _length(self, columns: list[str]) -> Ints:
        total = np.zeros(len(self), np.int64)
        for name in columns:
            lengths = pc.utf8_length(pc.utf8_trim_whitespace(self.texts[name])).fill_null(0)
            total += lengths.to_numpy() * self.is_filled(name)
        return total

    def _agreement(self, columns: list[str]) -> Ints:
        """Count, over the columns, the records of the same cluster that have the same value."""
        total = np.zeros(len(self), np.int64)
        for name in columns:
            values = pc.utf8_lower(pc.utf8_trim_whitespace(self.values[name])).combine_chunks()
            codes = values.dictionary_encode().indices.fill_null(0).to_numpy()
            is_filled = self.is_filled(name)
            groups, _ = pd.factorize((self.cluster * len(self) + codes)[is_filled])
            total[is_filled] += np.bincount(groups)[groups]
        return total


def _places(earlier: Ints, merits: list[np.ndarray]) -> Ints:
    """Rank by the first merit, the highest first, then by the next, and at last by `earlier`."""
    order = np.lexsort([earlier, *(-merit for merit in reversed(merits))])
    places = np.empty(len(order), np.int64)
    places[order] = np.arange(len(order))
    return places
