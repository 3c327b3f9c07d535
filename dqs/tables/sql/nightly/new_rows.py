"""Picking out of a source the rows that no earlier run has read.

A row whose stamp is before the mark is old. Any other may be old too: it shares the mark's stamp,
or has none. Such rows are told apart by fingerprints, which are kept with the mark.
"""

import hashlib
from array import array
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta

import numpy as np
import pandas as pd

from dqs.columnar.cells import as_text, cells_of, render
from dqs.tables.sql.nightly.stamps import Stamp, is_before, stamp_of

# The mark stays this far behind the clock. A row that is committed a little after it was stamped is
# then not missed, and a stamp in the future does not hide all the rows that come before that day.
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
    `identifying`.
    """

    def __init__(
        self, position: int, identifying: Sequence[int], mark: Stamp | None, known: KnownRows
    ) -> None:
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
        self.without_stamp = 0

    @property
    def fingerprints(self) -> bytes:
        """Those of the rows that the next run will have to recognize."""
        return np.array(self._at_mark + self._beyond_mark, _FINGERPRINT).tobytes()

    def filter(self, batches: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        """Give the new rows of each batch that has any."""
        for batch in batches:
            stamps = list(map(stamp_of, cells_of(batch.iloc[:, self._position])))
            self.without_stamp += stamps.count(None)
            self._advance_mark(stamps)
            self._remember(batch, stamps)
            rows = self._unread_rows(batch, stamps)
            if rows:
                yield batch if len(rows) == len(batch) else batch.iloc[rows]

    def _advance_mark(self, stamps: Sequence[Stamp | None]) -> None:
        mark = self.mark
        for stamp in stamps:
            if stamp is None or is_before(self._settled_until, stamp):
                continue
            if mark is None or is_before(mark, stamp):
                mark = stamp
        if mark != self.mark:
            self.mark = mark
            self._at_mark = array("Q")

    def _remember(self, batch: pd.DataFrame, stamps: Sequence[Stamp | None]) -> None:
        rows = _rows_from(self.mark, stamps)
        fingerprints = _fingerprints(batch, rows, self._identifying)
        for row, fingerprint in zip(rows, fingerprints, strict=True):
            if self.mark is not None and stamps[row] == self.mark:
                self._at_mark.append(fingerprint)
            else:
                self._beyond_mark.append(fingerprint)

    def _unread_rows(self, batch: pd.DataFrame, stamps: Sequence[Stamp | None]) -> list[int]:
        rows = _rows_from(self._old_mark, stamps)
        if not self._known:
            return rows
        fingerprints = _fingerprints(batch, rows, self._known.positions)
        are_known = self._known.tick_off(fingerprints)
        return [row for row, is_known in zip(rows, are_known, strict=True) if not is_known]


def _fingerprints(batch: pd.DataFrame, rows: list[int], positions: Sequence[int]) -> list[int]:
    """Digest the cells that each of these rows has at these positions."""
    chosen = batch.iloc[rows]
    columns = [_texts(chosen.iloc[:, position]) for position in positions]
    digests = (
        hashlib.blake2b(ascii(cells).encode(), digest_size=_FINGERPRINT.itemsize).digest()
        for cells in zip(*columns, strict=True)
    )
    return list(map(int.from_bytes, digests))


def _texts(column: pd.Series) -> list[str | None]:
    """Write cells as text, and times in UTC, since a driver gives them in the session's zone."""
    if column.dtype != object:  # then it is in Arrow, as a driver's times never are
        return list(as_text(column).to_pylist())
    return [
        render(stamp_of(cell) if isinstance(cell, datetime) else cell) for cell in column.tolist()
    ]


def _rows_from(mark: Stamp | None, stamps: Sequence[Stamp | None]) -> list[int]:
    """List the rows that are not known to be before the mark."""
    if mark is None:
        return list(range(len(stamps)))
    return [row for row, stamp in enumerate(stamps) if stamp is None or not is_before(stamp, mark)]
