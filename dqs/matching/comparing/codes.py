"""Comparing values in which every character counts: numbers, dates and e-mail addresses."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import Postfix

from dqs.matching.arrays import Levels, Pairs
from dqs.matching.comparing.levels import Level
from dqs.matching.comparing.spelling import Part, SpellingComparer, Texts
from dqs.matching.preparing.words import extracted, replaced

_LOCAL_PHONE_DIGITS = 7
_YEARS_IN_A_GENERATION = 15
_SHORTEST_CODE_WITH_TWO_TYPOS = 6


class CodeComparer:
    """Grades identifiers and postal codes. Beyond two edits, they are simply different."""

    def __init__(self, values: pa.Array) -> None:
        self._spelling = SpellingComparer(values)

    def levels(self, pairs: Pairs) -> Levels:
        """Return the `Level` of each pair."""
        levels = self._spelling.levels(pairs)
        is_short = self._spelling.texts.longer_lengths(pairs) < _SHORTEST_CODE_WITH_TWO_TYPOS
        levels[(levels == Level.ALIKE) | ((levels == Level.CLOSE) & is_short)] = Level.DIFFERENT
        return levels


class PhoneComparer:
    """Grades phone numbers, of which one may lack the area code."""

    def __init__(self, values: pa.Array) -> None:
        self._texts = Texts(values)

    def levels(self, pairs: Pairs) -> Levels:
        """Return the `Level` of each pair."""
        levels = np.full(pairs.size, Level.DIFFERENT, np.uint8)
        edits = self._texts.edits(pairs)
        levels[edits == 2] = Level.CLOSE
        levels[edits == 1] = Level.TYPO

        shorter_lengths = self._texts.shorter_lengths(pairs)
        may_lack_prefix = np.flatnonzero(
            (self._texts.longer_lengths(pairs) - shorter_lengths == edits)
            & (shorter_lengths >= _LOCAL_PHONE_DIGITS)
        )
        common_endings = self._texts.scores(pairs.take(may_lack_prefix), Postfix.similarity)
        levels[may_lack_prefix[common_endings == shorter_lengths[may_lack_prefix]]] = Level.VARIANT
        return levels


class DateComparer:
    """Grades dates that are written as `yyyymmdd`."""

    def __init__(self, values: pa.Array) -> None:
        self._texts = Texts(values)
        # A year such as 7960 is a slip, and no sign of another generation.
        years = extracted(values, r"^(?P<part>(?:1[0-9]|20)[0-9]{2})(?:[0-9]{4})?$")
        self._years = np.asarray(pc.utf8_lpad(years, 1, "0").cast(pa.int64()))
        self._without_century = Part(extracted(values, r"^\d\d(?P<part>\d{6})$"))
        swapped = replaced(values, r"^(\d{4})(\d\d)(\d\d)$", r"\1\3\2")
        self._with_day_and_month_swapped = np.asarray(pc.index_in(swapped, values).fill_null(0))
        self._both_ways = Texts(pa.concat_arrays([values, swapped]))

    def levels(self, pairs: Pairs) -> Levels:
        """Return the `Level` of each pair."""
        levels = np.full(pairs.size, Level.DIFFERENT, np.uint8)
        edits = self._texts.edits(pairs)
        levels[(edits == 2) & (self._texts.shorter_lengths(pairs) > len("yyyy"))] = Level.CLOSE

        first, second = pairs.through(self._years)
        # A slip can make a date such as 05/17, whose day and month are then read the other way.
        unlike = np.flatnonzero((levels == Level.DIFFERENT) & (first == second))
        crosswise = Pairs(pairs.first[unlike], pairs.second[unlike] + len(self._years))
        levels[unlike[self._both_ways.edits(crosswise) == 1]] = Level.CLOSE

        are_far = (np.abs(first - second) >= _YEARS_IN_A_GENERATION) & (first > 0) & (second > 0)
        levels[are_far] = Level.FAR
        levels[(edits == 1) | self._without_century.agrees(pairs)] = Level.TYPO
        levels[self._with_day_and_month_swapped[pairs.first] == pairs.second] = Level.VARIANT
        return levels


class EmailComparer:
    """Grades e-mail addresses. Sharing a provider does not make two of them alike."""

    def __init__(self, values: pa.Array) -> None:
        self._spelling = SpellingComparer(values)
        mailboxes = replaced(values, "@.*", "")
        self._mailboxes = SpellingComparer(mailboxes)
        self._letters = Part(replaced(values, r"\d+|[._][a-z]([._][^@]+@)", r"\1"))

    def levels(self, pairs: Pairs) -> Levels:
        """Return the `Level` of each pair."""
        levels = self._spelling.levels(pairs)
        alike = np.flatnonzero(levels == Level.ALIKE)
        levels[alike[self._mailboxes.levels(pairs.take(alike)) > Level.CLOSE]] = Level.DIFFERENT
        # Namesakes are told apart by a number or an initial: jsmith12, jsmith47, john.k.smith.
        levels[self._letters.agrees(pairs)] = Level.LOOKALIKE
        return levels
