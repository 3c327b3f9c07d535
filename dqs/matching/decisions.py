"""What stewards have decided about pairs of records."""

from collections.abc import Sequence
from dataclasses import dataclass

from dqs.errors import ConflictError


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
