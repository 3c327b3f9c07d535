"""Comparing street addresses, in which a number that differs means another door."""

import numpy as np
import pyarrow as pa
from rapidfuzz import fuzz

from dqs.matching.arrays import Levels, Pairs
from dqs.matching.comparing.levels import Level
from dqs.matching.comparing.spelling import Part, SpellingComparer, Texts
from dqs.matching.preparing.words import extracted, replaced, without_spaces

_UNIT = r"\bunit (?P<part>\S+)"
_NUMBERED_WORD = r"\d+[a-z]?\b"
_BUILDING = r"\b(?:terminal|building|bldg|block|tower) (?P<part>\w)\b"
# How much of the shorter street must be found in the longer, out of 100.
_CONTAINED_FROM = 85
_SHORTEST_STREET = 3


class AddressComparer:
    """Grades addresses that are in standard form."""

    def __init__(self, values: pa.Array) -> None:
        self._spelling = SpellingComparer(values)
        buildings = replaced(values, _UNIT, "")
        self._house_numbers = Part(extracted(buildings, rf"\b(?P<part>{_NUMBERED_WORD})"))
        streets = replaced(buildings, rf"^(\D*?)\b{_NUMBERED_WORD}", r"\1")
        direction = r"\b(?P<part>[ns][ew]?|[ew])\b"
        self._details = [
            Part(extracted(values, _UNIT)),
            Part(extracted(streets, rf"\b(?P<part>{_NUMBERED_WORD})")),
            Part(extracted(streets, direction)),
            Part(extracted(values, _BUILDING)),
        ]
        self._streets = Texts(without_spaces(replaced(streets, direction, "")))

    def levels(self, pairs: Pairs) -> Levels:
        """Return the `Level` of each pair."""
        levels = self._spelling.levels(pairs)

        # One of the two may lack the suffix or the unit, or go on to name the town.
        same_number = np.flatnonzero(
            self._house_numbers.agrees(pairs)
            & (self._streets.shorter_lengths(pairs) >= _SHORTEST_STREET)
        )
        containment = self._streets.scores(pairs.take(same_number), fuzz.partial_ratio)
        levels[same_number[containment >= _CONTAINED_FROM]] = Level.VARIANT

        is_another_door = self._house_numbers.conflicts(pairs)
        for detail in self._details:
            is_another_door |= detail.conflicts(pairs)
        levels[is_another_door & (levels < Level.LOOKALIKE)] = Level.LOOKALIKE
        return levels
