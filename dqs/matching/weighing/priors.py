"""What is expected of each role before a table has been seen.

These numbers were chosen from how people type and how varied such values are. They were not fitted.
They decide on a small table, and a large one outweighs them.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from dqs.matching.arrays import Floats
from dqs.matching.comparing.levels import Level
from dqs.matching.preparing.fields import Field
from dqs.matching.roles import Role

# The chance of a level that a role does not list.
_UNLISTED = 0.002
# A character of a real value is about as hard to guess as one of this many.
_CHOICES_PER_CHARACTER = 6
_LONGEST_COUNTED = 12


@dataclass(frozen=True)
class _Prior:
    """What is expected of a role.

    `variety` says that two strangers have the same value about once in that many times. Each entry
    of `levels` gives a level's chance between duplicates, and then between strangers. Duplicates
    are otherwise the SAME, and strangers DIFFERENT.
    """

    variety: float
    levels: Mapping[Level, tuple[float, float]]


_TEXT_LEVELS = {
    Level.VARIANT: (0.03, 0.0001),
    Level.TYPO: (0.06, 0.0002),
    Level.CLOSE: (0.1, 0.0005),
    Level.ALIKE: (0.1, 0.003),
    Level.FAINT: (0.04, 0.03),
    Level.LOOKALIKE: (0.003, 0.003),
}
_PRIORS = {
    Role.GIVEN_NAME: _Prior(
        variety=200,
        levels={
            Level.VARIANT: (0.08, 0.001),
            Level.TYPO: (0.06, 0.001),
            Level.SWAPPED: (0.02, 0.0001),
            Level.CLOSE: (0.02, 0.002),
            Level.ALIKE: (0.005, 0.003),
            Level.INITIAL: (0.04, 0.002),
            Level.LOOKALIKE: (0.003, 0.005),
            Level.DIFFERENT: (0.005, 1),
        },
    ),
    Role.SURNAME: _Prior(
        variety=1000,
        levels={
            Level.VARIANT: (0.01, 0.00002),
            Level.TYPO: (0.08, 0.0005),
            Level.SWAPPED: (0.02, 0.0005),
            Level.CLOSE: (0.03, 0.001),
            Level.ALIKE: (0.01, 0.003),
            Level.DIFFERENT: (0.02, 1),
        },
    ),
    Role.ORGANISATION: _Prior(10_000, {**_TEXT_LEVELS, Level.DIFFERENT: (0.02, 1)}),
    Role.ADDRESS: _Prior(
        variety=100_000,
        levels={
            Level.VARIANT: (0.12, 0.00002),
            Level.TYPO: (0.06, 0.00002),
            Level.SWAPPED: (0.01, 0.0001),
            Level.CLOSE: (0.02, 0.0001),
            Level.ALIKE: (0.02, 0.002),
            Level.LOOKALIKE: (0.02, 0.005),
            Level.DIFFERENT: (0.1, 1),
        },
    ),
    Role.POSTAL_CODE: _Prior(
        variety=1000,
        levels={
            Level.TYPO: (0.04, 0.01),
            Level.CLOSE: (0.01, 0.03),
            Level.DIFFERENT: (0.1, 1),
        },
    ),
    Role.PHONE: _Prior(
        variety=1_000_000,
        levels={
            Level.VARIANT: (0.03, 0.000001),
            Level.TYPO: (0.03, 0.0005),
            Level.CLOSE: (0.01, 0.005),
            Level.DIFFERENT: (0.15, 1),
        },
    ),
    Role.EMAIL: _Prior(
        variety=1_000_000,
        levels={
            Level.TYPO: (0.04, 0.0001),
            Level.CLOSE: (0.02, 0.0005),
            Level.ALIKE: (0.04, 0.005),
            Level.LOOKALIKE: (0.01, 0.005),
            Level.DIFFERENT: (0.15, 1),
        },
    ),
    Role.DATE: _Prior(
        variety=20_000,
        levels={
            Level.VARIANT: (0.01, 0.00005),
            Level.TYPO: (0.04, 0.002),
            Level.CLOSE: (0.01, 0.015),
            Level.DIFFERENT: (0.015, 0.4),
            Level.FAR: (0.005, 0.6),
        },
    ),
    Role.IDENTIFIER: _Prior(
        variety=1_000_000,
        levels={
            Level.TYPO: (0.04, 0.001),
            Level.CLOSE: (0.01, 0.005),
            Level.DIFFERENT: (0.05, 1),
        },
    ),
    Role.CATEGORY: _Prior(
        variety=5,
        levels={
            Level.TYPO: (0.03, 0.005),
            Level.CLOSE: (0.02, 0.005),
            Level.DIFFERENT: (0.15, 1),
        },
    ),
    Role.TEXT: _Prior(100, {**_TEXT_LEVELS, Level.DIFFERENT: (0.2, 1)}),
    Role.ITEM: _Prior(100, {Level.TYPO: (0.03, 0.02), Level.DIFFERENT: (0.3, 1)}),
}


def expected_in_matches(role: Role) -> Floats:
    """Return the expected chance of each level between two records of the same thing."""
    chances = np.full(len(Level), _UNLISTED)
    for level, (in_matches, _) in _PRIORS[role].levels.items():
        chances[level] = in_matches
    chances[[Level.BLANK, Level.SAME]] = 0
    chances[Level.SAME] = 1 - chances.sum()
    return chances


def expected_by_chance(field: Field) -> Floats:
    """Return the expected chance of each level between two records of different things."""
    chances = np.full(len(Level), _UNLISTED)
    for level, (_, by_chance) in _PRIORS[field.role].levels.items():
        chances[level] = by_chance
    chances[Level.SAME] = 1 / expected_variety(field)
    return chances


def expected_variety(field: Field) -> float:
    """Return how many values a field is expected to choose from. Short ones cannot vary much."""
    length = min(max(field.mean_length, 1), _LONGEST_COUNTED)
    return float(min(_PRIORS[field.role].variety, _CHOICES_PER_CHARACTER**length))
