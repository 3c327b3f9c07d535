"""The levels of agreement between two values."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from dqs.matching.arrays import Levels
from dqs.matching.evidence import Agreement
from dqs.matching.roles import Role


class Level(IntEnum):
    """How two values compare, from the closest to the farthest. Each level gets a weight."""

    BLANK = 0  # either value is missing
    SAME = 1
    VARIANT = 2  # written another way: a nickname, words in another order, a part left out
    TYPO = 3  # one edit apart
    SWAPPED = 4  # found in the neighbouring column, as when a surname is put first
    CLOSE = 5
    ALIKE = 6
    INITIAL = 7  # one given name is the other's initial
    FAINT = 8  # texts that have a little in common
    LOOKALIKE = 9  # spelt alike, yet something else: Mario and Maria, 12 and 14 Main St
    DIFFERENT = 10
    FAR = 11  # dates that are a generation apart


FIRST_DISAGREEMENT = Level.FAINT


def levels_of(levels: Levels, roles: Sequence[Role], *wanted: Role) -> Levels:
    """Return the rows of the wanted roles. `levels` has a row for each of the `roles`."""
    return levels[[role in wanted for role in roles]]


def _agreement(level: Level) -> Agreement:
    if level is Level.BLANK:
        return Agreement.BLANK
    if level is Level.SAME:
        return Agreement.SAME
    return Agreement.SIMILAR if level < FIRST_DISAGREEMENT else Agreement.DIFFERENT


AGREEMENT_BY_LEVEL = np.array([_agreement(level) for level in Level], np.uint8)
