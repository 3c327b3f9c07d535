"""Pairs of records that have been compared, and the questions that the rules ask about them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from dqs.matching.arrays import Flags, Levels, Pairs
from dqs.matching.choosing.headings import has_word
from dqs.matching.comparing.levels import FIRST_DISAGREEMENT, Level, levels_of
from dqs.matching.model import MatchModel
from dqs.matching.preparing.records import Records
from dqs.matching.roles import Role

UNIQUE_ROLES = (Role.PHONE, Role.EMAIL, Role.IDENTIFIER)
# Duplicates differ more often than this in an identifier of the record, and not of the person.
_SELDOM = 0.2


@dataclass(frozen=True)
class ComparedPairs:
    """Pairs of records. `levels` has a row for each field, and a column for each pair."""

    records: Records
    model: MatchModel
    pairs: Pairs
    levels: Levels

    def take(self, selection: np.ndarray) -> "ComparedPairs":
        """Return the selected pairs."""
        return replace(self, pairs=self.pairs.take(selection), levels=self.levels[:, selection])

    def none(self) -> Flags:
        """Return flags that are set for no pair."""
        return np.zeros(self.pairs.size, bool)

    def in_roles(self, *roles: Role) -> Levels:
        """Return the levels of the fields that have one of these roles."""
        return levels_of(self.levels, self.records.roles, *roles)

    def under_heading(self, pattern: str) -> Levels:
        """Return the levels of the fields whose heading has words that match a pattern."""
        return self.levels[[has_word(field.column, pattern) for field in self.records.fields]]

    def in_personal_ids(self) -> Levels:
        """Return the levels of the identifiers that belong to a person, and not to a record."""
        are_personal = [
            field.role is Role.IDENTIFIER and field.in_matches[Level.DIFFERENT] < _SELDOM
            for field in self.model.fields
        ]
        return self.levels[are_personal]

    def are_same_in(self, *roles: Role) -> Flags:
        """Tell where a field of one of these roles is the same."""
        return np.asarray((self.in_roles(*roles) == Level.SAME).any(axis=0))

    def agree_in(self, *roles: Role) -> Flags:
        """Tell where a field of one of these roles is the same or similar."""
        return np.asarray(agree(self.in_roles(*roles)).any(axis=0))

    def differ_in(self, *roles: Role) -> Flags:
        """Tell where a field of one of these roles is plainly different."""
        return np.asarray((self.in_roles(*roles) == Level.DIFFERENT).any(axis=0))

    def read(self, position: int, is_read: Flags, test: Callable[[str, str], bool]) -> Flags:
        """Tell where a field's two texts pass a test. It is slow, so only some pairs are read."""
        texts = self.records.fields[position].texts_of(self.pairs.take(is_read))
        passes = self.none()
        passes[is_read] = [test(text, other_text) for text, other_text in texts]
        return passes


def agree(levels: Levels) -> Flags:
    """Tell which levels are those of values that are the same or similar."""
    return (levels > Level.BLANK) & (levels < FIRST_DISAGREEMENT)
