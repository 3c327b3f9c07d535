"""Finding the rows that have arrived late, with a stamp before the mark.

The mark keeps a census of the source's rows before it, and each run takes that census again. A row
that a merge updates has moved out of it, and the destination still shows from where. In each range
that differs for another reason, rows have arrived or have been deleted. The source's rows in those
ranges are looked up in the destination, and the missing ones are taken.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dqs.errors import ConflictError
from dqs.messages import Option, Remedy
from dqs.tables.batches.spool import Spool
from dqs.tables.sql.nightly.census import Census
from dqs.tables.sql.nightly.delivered import DeliveredTable
from dqs.tables.sql.nightly.sources import SplitSource
from dqs.tables.sql.nightly.stamps import Stamp, is_before, stamp_of, stamps_in
from dqs.tables.table import Column


class EarlierRuns(NamedTuple):
    """What the earlier runs have left, in which to look rows up."""

    tables: Sequence[DeliveredTable]
    census: Census
    key: Sequence[int]  # the positions of the source's columns that identify a row, if any do
    merging: bool
    has_rejects_file: bool
    purged_until: Stamp | None  # someone has deleted the rows before this from the result


class LateRows:
    """Counts a source's rows before the mark, and finds those that no run has taken.

    The stamps are in the column at `position`. `census` starts with the rows that the database
    leaves out, and `set_aside` is given the other old rows as they are read.
    """

    def __init__(
        self, source: SplitSource, columns: Sequence[Column], position: int, census: Census
    ) -> None:
        self._source = source
        self._position = position
        self.census = census
        self._new_rows = Spool(columns)
        self._old_rows = Spool(columns)
        self._candidates = Spool(columns)
        self.count = 0

    def set_aside(self, batch: pd.DataFrame, stamps: Sequence[Stamp]) -> None:
        """Count and keep rows that were read although they are before the mark."""
        self.census.add_stamps(stamps)
        self._old_rows.add(batch)

    def after(
        self, new_rows: Iterator[pd.DataFrame], earlier: EarlierRuns
    ) -> Iterator[pd.DataFrame]:
        """Pass the new rows on, and then give the late ones."""
        for batch in new_rows:
            if earlier.merging:
                self._new_rows.add(batch)
            yield batch
        change = self._unexplained_change(earlier)
        # A record may also seem missing because it went to a file of rejects, or because its row
        # was edited. Where taking it again would repeat it, a mere loss of rows is no reason to.
        repeats_nothing = earlier.merging and not earlier.has_rejects_file
        ranges = {start for start, count in change.counts.items() if repeats_nothing or count >= 0}
        row_count = self._gather_candidates(change, ranges)
        if not row_count:
            return
        is_missing, look_alike = self._search(earlier, row_count)
        start = 0
        for batch in self._candidates.as_added():
            missing = batch.iloc[np.flatnonzero(is_missing[start : start + len(batch)])]
            start += len(batch)
            stamps = stamps_in(missing, self._position)
            for stamp in stamps:
                if stamp is not None and change.range_of(stamp) in ranges:
                    change.counts[change.range_of(stamp)] -= 1
            late = missing.iloc[_not_purged(stamps, earlier.purged_until)]
            self.count += len(late)
            if len(late):
                yield late
        if look_alike and any(count > 0 for count in change.counts.values()):
            raise ConflictError(
                f"A record of {self._source.name} has arrived with a stamp before the mark, and dqs"
                " cannot tell it from those that it has taken.",
                remedy=Remedy(
                    "Name the column that identifies a record with ",
                    Option("key"),
                    ", or start over with ",
                    Option("full", True),
                    ".",
                ),
            )

    def close(self) -> None:
        """Delete the temporary files."""
        for spool in self._new_rows, self._old_rows, self._candidates:
            spool.close()

    def _unexplained_change(self, earlier: EarlierRuns) -> Census:
        """Work out how the census has changed, other than by the updates that were just read."""
        change = self.census.plus(earlier.census, -1)
        if not (change.counts and earlier.merging):
            return change
        updated = Census(change.width)
        for table in earlier.tables:
            stamps = map(stamp_of, table.stored_cells(self._new_rows, earlier.key, self._position))
            updated.add_stamps(
                stamp
                for stamp in stamps
                if stamp is not None and is_before(stamp, self._source.mark)
            )
        return change.plus(updated)

    def _gather_candidates(self, change: Census, ranges: set[int]) -> int:
        """Keep the source's old rows that lie in these ranges of a census, and count them."""
        if not ranges:
            return 0

        def in_ranges(batch: pd.DataFrame) -> pd.DataFrame:
            stamps = stamps_in(batch, self._position)
            return batch[[at is not None and change.range_of(at) in ranges for at in stamps]]

        left_out = self._source.left_out(change.width, ranges)
        if not self._source.picks_ranges:
            left_out = map(in_ranges, left_out)
        row_count = 0
        for batch in chain(map(in_ranges, self._old_rows.as_added()), left_out):
            if len(batch):
                self._candidates.add(batch)
                row_count += len(batch)
        return row_count

    def _search(self, earlier: EarlierRuns, row_count: int) -> tuple[NDArray[np.bool_], bool]:
        """Say which candidates no table has, and whether some could not be told apart."""
        is_missing = np.ones(row_count, bool)
        look_alike = False
        for table in earlier.tables:
            identifying = dict.fromkeys([self._position, *(earlier.key or table.telling_columns())])
            search = table.search(self._candidates, row_count, list(identifying))
            is_missing &= ~search.is_found
            look_alike |= search.look_alike
        return is_missing, look_alike


def _not_purged(stamps: Sequence[Stamp | None], purged_until: Stamp | None) -> list[int]:
    """List the rows that are not as old as those which were deleted from the result on purpose."""
    return [
        row
        for row, stamp in enumerate(stamps)
        if stamp is not None and (purged_until is None or not is_before(stamp, purged_until))
    ]
