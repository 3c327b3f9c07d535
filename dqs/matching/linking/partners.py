"""Giving each row of a link its partner row, once the records have been scored.

Scores are of distinct records, but decisions and the one-to-one rule are about rows. The rows of
the second table are numbered after those of the first.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from dqs.matching.arrays import Flags, Ints, Pairs, first_of_each, pairs_of
from dqs.matching.preparing.records import Records, rows_by_record
from dqs.similarity.arrays import joined_ranges


class Rows:
    """The rows that each record stands for, in the order of their keys."""

    def __init__(
        self, records: Records, row_count: int, keys: pa.Array | None, other_keys: pa.Array | None
    ) -> None:
        self._row_count = row_count
        self.ordered = np.append(
            rows_by_record(records.record_of_row[:row_count], keys),
            rows_by_record(records.record_of_row[row_count:], other_keys) + row_count,
        )
        self.ends = np.cumsum(records.copies)
        self.starts = self.ends - records.copies

    def of_records(self, records: Ints) -> tuple[Ints, Ints]:
        """Return how many rows each of the records has, and all those rows in turn."""
        counts = self.ends[records] - self.starts[records]
        return counts, self.ordered[joined_ranges(self.starts[records], counts)]

    def of_decisions(self, decided: Sequence[tuple[int, int]]) -> Pairs:
        """Number the rows of decided pairs, and sort the pairs by content and key."""
        first, second = pairs_of(decided)
        places = Pairs(first, second + self._row_count).through(np.argsort(self.ordered))
        return places.distinct().through(self.ordered)


class PartnerChooser:
    """Picks, for a row and a record that it is offered, one of that record's rows."""

    def __init__(self, rows: Rows, decided: Pairs, different: Pairs, one_to_one: bool) -> None:
        self._rows = rows
        self._one_to_one = one_to_one
        self._taken = set(decided.second.tolist()) if one_to_one else set()
        self._first_free: dict[int, int] = {}
        self._rejected: dict[int, set[int]] = defaultdict(set)
        for row, partner in zip(different.first.tolist(), different.second.tolist(), strict=True):
            self._rejected[row].add(partner)

    def choose(self, offers: Pairs, is_strong: Flags) -> tuple[Ints, Flags]:
        """Return each offer's partner row, or -1 if none is allowed, and whether it is linked.

        Offers come likeliest first, and a row is linked by its first strong one that can be met.
        """
        partners = self._rows.ordered[self._rows.starts[offers.second]]
        for offer in np.flatnonzero(np.isin(offers.first, list(self._rejected))):
            record = int(offers.second[offer])
            start = self._rows.starts[record]
            partners[offer] = self._first_allowed(int(offers.first[offer]), record, start, set())

        strong = np.flatnonzero(is_strong & (partners >= 0))
        is_linked = np.zeros(offers.size, bool)
        if not self._one_to_one:
            is_linked[strong[first_of_each(offers.first[strong])]] = True
            return partners, is_linked

        linked_rows = set()
        rows, records = offers.take(strong)
        for offer, row, record in zip(strong, rows.tolist(), records.tolist(), strict=True):
            if row not in linked_rows and (partner := self._take_free_row(row, record)) >= 0:
                linked_rows.add(row)
                partners[offer] = partner
                is_linked[offer] = True
        return partners, is_linked

    def _take_free_row(self, row: int, record: int) -> int:
        start = self._first_free.get(record, self._rows.starts[record])
        while start < self._rows.ends[record] and self._rows.ordered[start] in self._taken:
            start += 1
        self._first_free[record] = start
        partner = self._first_allowed(row, record, start, self._taken)
        self._taken.add(partner)
        return partner

    def _first_allowed(self, row: int, record: int, start: int, taken: set[int]) -> int:
        rejected = self._rejected.get(row, ())
        copies = map(int, self._rows.ordered[start : self._rows.ends[record]])
        return next((copy for copy in copies if copy not in taken and copy not in rejected), -1)
