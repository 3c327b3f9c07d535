"""Why two records match, column by column. It is kept as numbers, and worded on the way out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from dqs.errors import joined_with_and
from dqs.similarity.arrays import Ints


class Agreement(IntEnum):
    """How two records compare in one column. It is BLANK if either has no value there."""

    BLANK = 0
    SAME = 1
    SIMILAR = 2
    DIFFERENT = 3


class Remark(IntEnum):
    """What a reason says besides how the columns compare."""

    NONE = 0
    NO_PARTNER = 1
    DECIDED_SAME = 2
    KEPT_APART = 3
    CONTESTED = 4
    LEFT_TOGETHER = 5  # the record that linked the two was taken out of their cluster


_REMARK_WORDS = {
    Remark.DECIDED_SAME: "decided to be the same",
    Remark.KEPT_APART: "the rest of the cluster does not agree",
    Remark.CONTESTED: "another record fits too",
    Remark.LEFT_TOGETHER: "matched through a record that was taken out",
}


@dataclass(frozen=True)
class Evidence:
    """The evidence for many pairs: a row of `Agreement`s and a `Remark` for each."""

    columns: tuple[str, ...]
    agreements: NDArray[np.uint8]
    remarks: NDArray[np.uint8]

    def take(self, rows: Ints) -> "Evidence":
        """Return the evidence of the given pairs. A row of -1 stands for having no partner."""
        blank_row = np.zeros((1, len(self.columns)), np.uint8)
        agreements = np.concatenate([self.agreements, blank_row])
        remarks = np.append(self.remarks, np.uint8(Remark.NO_PARTNER))
        return replace(self, agreements=agreements[rows], remarks=remarks[rows])

    def words(self, column: str) -> pa.Array:
        """Say of each pair whether the column is `same`, `similar`, `different` or `blank`."""
        words = pa.array([agreement.name.lower() for agreement in Agreement])
        return words.take(self.agreements[:, self.columns.index(column)])

    def reasons(self) -> pa.Array:
        """Word each pair's evidence: `same phone and ZIP; similar name; birth date differs`.

        Few patterns of evidence occur, so each is worded only once.
        """
        if not len(self.remarks):
            return pa.array([], pa.string())
        table = np.ascontiguousarray(np.column_stack([self.agreements, self.remarks]))
        row_type = pa.binary(table.shape[1])
        rows = pa.Array.from_buffers(row_type, len(table), [None, pa.py_buffer(table)])
        patterns = rows.dictionary_encode()
        reasons = [
            self._reason(agreements, Remark(remark))
            for *agreements, remark in patterns.dictionary.to_pylist()
        ]
        return pa.array(reasons, pa.string()).take(patterns.indices)

    def _reason(self, agreements: Sequence[int], remark: Remark) -> str | None:
        if remark is Remark.NO_PARTNER:
            return None
        columns: dict[int, list[str]] = {agreement: [] for agreement in Agreement}
        for column, agreement in zip(self.columns, agreements, strict=True):
            columns[agreement].append(column)

        clauses = []
        if same := columns[Agreement.SAME]:
            clauses.append(f"same {joined_with_and(same)}")
        if similar := columns[Agreement.SIMILAR]:
            clauses.append(f"similar {joined_with_and(similar)}")
        if different := columns[Agreement.DIFFERENT]:
            clauses.append(
                f"{joined_with_and(different)} {'differs' if len(different) == 1 else 'differ'}"
            )
        if remark is Remark.DECIDED_SAME:
            clauses.insert(0, _REMARK_WORDS[remark])
        elif remark is not Remark.NONE:
            clauses.append(_REMARK_WORDS[remark])
        return "; ".join(clauses)
