"""Picking out of a source the rows that no earlier run has read.

A row whose stamp is before the mark is old. Any other may be old too: it shares the mark's stamp,
or has none. Such rows are told apart by fingerprints, which are kept with the mark.
"""

import hashlib
from array import array
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta

import numpy as np
import pandas as pd

from dqs.columnar.cells import as_text, render
from dqs.tables.sql.nightly.census import Census
from dqs.tables.sql.nightly.stamps import Stamp, is_before, stamp_of, stamps_in, without_zones

# The mark stays this far behind the clock. A row that is committed a little after it was stamped
# then needs no search, and a stamp in the future does not make all the rows until that day late.
_SETTLING_TIME = timedelta(hours=1)
_FINGERPRINT = np.dtype("<u8")


class KnownRows:
    """The rows that the last run read, and that its mark does not rule out.

    `positions` are those of the columns that the fingerprints were made of.
    """

    def __init__(self, fingerprints: bytes, positions: Sequence[int]) -> None:
        self.positions = positions
        all_prints = np.frombuffer(fingerprints, _FINGERPRINT)
        self._distinct, self._counts = np.unique(all_prints, return_counts=True)

    def __bool__(self) -> bool:
        return len(self._distinct) > 0

    def tick_off(self, fingerprints: Sequence[int]) -> list[bool]:
        """Say which rows are known. Of identical rows, only as many are as there were then."""
        wanted = np.array(fingerprints, _FINGERPRINT)
        places = np.searchsorted(self._distinct, wanted).clip(max=len(self._distinct) - 1)
        are_known = [False] * len(wanted)
        for row in np.flatnonzero(self._distinct[places] == wanted):
            if self._counts[places[row]]:
                self._counts[places[row]] -= 1
                are_known[row] = True
        return are_known


class NewRows:
    """Filters a source's batches, and works out the next mark as it does.

    The stamps are in the column at `position`. The next fingerprints are made of the columns at
    `identifying`. The rows that are before the old mark go to `set_aside`, with their stamps.
    `passed` counts the others that the mark has moved beyond.
    """

    def __init__(
        self,
        position: int,
        identifying: Sequence[int],
        mark: Stamp | None,
        known: KnownRows,
        set_aside: Callable[[pd.DataFrame, list[Stamp]], None],
        from_database: bool,
    ) -> None:
        self._from_database = from_database
        self._set_aside = set_aside
        self._position = position
        self._identifying = identifying
        self._old_mark = mark
        self._known = known
        # A stamp without a zone may be in UTC or in local time.
        now = min(datetime.now(), datetime.now(UTC).replace(tzinfo=None))
        self._settled_until = now - _SETTLING_TIME
        self._at_mark = array("Q")
        self._beyond_mark = array("Q")
        self.mark = mark
        self.passed = Census()
        self.without_stamp = 0

    @property
    def fingerprints(self) -> bytes:
        """Those of the rows that the next run will have to recognize."""
        return np.array(self._at_mark + self._beyond_mark, _FINGERPRINT).tobytes()

    def filter(self, batches: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        """Give the new rows of each batch that has any."""
        for batch in batches:
            stamps = stamps_in(batch, self._position)
            if old := _stamps_before(self._old_mark, stamps):
                self._set_aside(batch.iloc[list(old)], list(old.values()))
                rows = [row for row in range(len(batch)) if row not in old]
                batch, stamps = batch.iloc[rows], [stamps[row] for row in rows]
            self.without_stamp += stamps.count(None)
            self._advance_mark(stamps)
            self._remember(batch, stamps)
            unread = self._unread(batch)
            if len(unread):
                yield unread

    def _advance_mark(self, stamps: Sequence[Stamp | None]) -> None:
        mark = self.mark
        for stamp in stamps:
            if stamp is None or is_before(self._settled_until, stamp):
                continue
            if mark is None or is_before(mark, stamp):
                mark = stamp
        if mark != self.mark:
            if self.mark is not None:
                self.passed.add_stamps([self.mark], times=len(self._at_mark))
            self.mark = mark
            self._at_mark = array("Q")

    def _remember(self, batch: pd.DataFrame, stamps: Sequence[Stamp | None]) -> None:
        passed = _stamps_before(self.mark, stamps)
        self.passed.add_stamps(passed.values())
        rows = [row for row in range(len(batch)) if row not in passed]
        fingerprints = self._fingerprints(batch.iloc[rows], self._identifying)
        for row, fingerprint in zip(rows, fingerprints, strict=True):
            if self.mark is not None and stamps[row] == self.mark:
                self._at_mark.append(fingerprint)
            else:
                self._beyond_mark.append(fingerprint)

    def _unread(self, batch: pd.DataFrame) -> pd.DataFrame:
        if not self._known:
            return batch
        are_known = self._known.tick_off(self._fingerprints(batch, self._known.positions))
        return batch.iloc[[row for row, is_known in enumerate(are_known) if not is_known]]

    def _fingerprints(self, batch: pd.DataFrame, positions: Sequence[int]) -> list[int]:
        """Digest the cells that each row has at these positions."""
        columns = [self._texts(batch.iloc[:, position]) for position in positions]
        digests = (
            hashlib.blake2b(ascii(cells).encode(), digest_size=_FINGERPRINT.itemsize).digest()
            for cells in zip(*columns, strict=True)
        )
        return list(map(int.from_bytes, digests))

    def _texts(self, column: pd.Series) -> list[str | None]:
        """Write cells as text, and a database's times in UTC, whatever the session's zone is."""
        if column.dtype == object:
            cells = column.tolist()
            return [
                render(stamp_of(cell) if isinstance(cell, datetime) else cell) for cell in cells
            ]
        return list(as_text(without_zones(column) if self._from_database else column).to_pylist())


def _stamps_before(mark: Stamp | None, stamps: Sequence[Stamp | None]) -> dict[int, Stamp]:
    """Pick the stamps that are before the mark, by their rows."""
    if mark is None:
        return {}
    return {
        row: stamp
        for row, stamp in enumerate(stamps)
        if stamp is not None and is_before(stamp, mark)
    }
