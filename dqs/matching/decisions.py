"""What stewards have decided about pairs of records."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dqs.errors import ConflictError
from dqs.similarity.arrays import Ints


@dataclass(frozen=True)
class PairDecisions:
    """The pairs of rows that are known to be the same, and those known to be different.

    In linking, the second row of each pair is a row of the other table.
    """

    same: Sequence[tuple[int, int]] = ()
    different: Sequence[tuple[int, int]] = ()


class ContradictoryDecisions(ConflictError):
    """Two rows were decided to be different, but other decisions make them the same."""

    def __init__(self, rows: tuple[int, int]) -> None:
        self.rows = rows
        first, second = rows
        super().__init__(
            f"Records {first + 1} and {second + 1} were decided to be different, "
            "but other decisions make them the same.",
            remedy="Undo one of the decisions.",
        )


def pair_array(pairs: Sequence[tuple[int, int]]) -> Ints:
    """Turn pairs of rows into an array with two columns."""
    return np.array(pairs, np.int64).reshape(-1, 2)
