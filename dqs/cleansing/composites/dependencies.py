"""Learning from a table of known combinations which members decide which.

No table is complete. In one of US places, `Munich` has only the state ND, but many other towns'
names have several states. So a name does not decide a state, and Munich may lie elsewhere too.
A ZIP code does decide it, whatever rows are missing.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from dqs.cleansing.composites.known_values import KnownValues

# A real table has a few exceptions, such as the ZIP codes that cross a state's border.
_MOST_EXCEPTIONS = 0.01


class Dependencies:
    """Answers whether some members of a table decide another, and remembers its answers."""

    def __init__(self, members: Mapping[str, KnownValues]) -> None:
        self._members = members
        self._answers: dict[tuple[tuple[str, ...], str], bool] = {}

    def decide(self, given: tuple[str, ...], blank: str) -> bool:
        """Whether, throughout the table, the given members leave the blank one a single value."""
        if (given, blank) not in self._answers:
            self._answers[given, blank] = self._work_out(given, blank)
        return self._answers[given, blank]

    def _work_out(self, given: tuple[str, ...], blank: str) -> bool:
        if len(given) == 1 and not self._is_most_specific(given[0]):
            # In a table of one state's places every town has that state, but namesakes do not.
            return False
        rows = self._distinct_rows([*given, blank])
        _, value_counts = np.unique(rows[:, :-1], axis=0, return_counts=True)
        return bool(np.mean(value_counts > 1) <= _MOST_EXCEPTIONS)

    def _is_most_specific(self, name: str) -> bool:
        """Whether no member has more distinct values than this one."""
        value_counts = [len(member.verdicts) for member in self._members.values()]
        return len(self._members[name].verdicts) == max(value_counts)

    def _distinct_rows(self, names: Sequence[str]) -> np.ndarray:
        return np.unique(np.column_stack([self._members[name].column for name in names]), axis=0)
