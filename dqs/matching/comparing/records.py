"""Comparing pairs of records in every field."""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa

from dqs.matching.arrays import Flags, Levels, Pairs, distinct_of, unpacked
from dqs.matching.comparing.addresses import AddressComparer
from dqs.matching.comparing.codes import CodeComparer, DateComparer, EmailComparer, PhoneComparer
from dqs.matching.comparing.given_names import GivenNameComparer
from dqs.matching.comparing.levels import AGREEMENT_BY_LEVEL, Level, levels_of
from dqs.matching.comparing.mailboxes import emails_show_a_slip
from dqs.matching.comparing.spelling import Comparer, NameComparer, SpellingComparer
from dqs.matching.comparing.texts import TextComparer
from dqs.matching.evidence import Agreement
from dqs.matching.known_names import all_given_names, sex_by_given_name
from dqs.matching.preparing.fields import Field
from dqs.matching.preparing.records import Records
from dqs.matching.roles import Role
from dqs.matching.threads import in_threads

_COMPARER_BY_ROLE: dict[Role, Callable[[pa.Array], Comparer]] = {
    Role.GIVEN_NAME: GivenNameComparer,
    Role.SURNAME: NameComparer,
    Role.ORGANISATION: TextComparer,
    Role.ADDRESS: AddressComparer,
    Role.POSTAL_CODE: CodeComparer,
    Role.PHONE: PhoneComparer,
    Role.EMAIL: EmailComparer,
    Role.DATE: DateComparer,
    Role.IDENTIFIER: CodeComparer,
    Role.CATEGORY: NameComparer,
    Role.TEXT: TextComparer,
    Role.ITEM: CodeComparer,
}
_SHORTEST_WITH_A_TYPO = 4
# Values of these roles are often typed into each other's column.
_SWAPPED_ROLES = [
    (Role.GIVEN_NAME, Role.SURNAME),
    (Role.ADDRESS, Role.ADDRESS),
    (Role.PHONE, Role.PHONE),
    (Role.EMAIL, Role.EMAIL),
]


class RecordComparer:
    """Grades pairs of records. Each distinct pair of values is compared once in a call."""

    def __init__(self, records: Records) -> None:
        self.records = records
        self._comparers = in_threads(
            lambda field: _COMPARER_BY_ROLE[field.role](field.values), records.fields
        )
        self._swaps = _possible_swaps(records.fields)

    def levels(self, pairs: Pairs) -> Levels:
        """Return a row for each field, which has the `Level` of each pair."""

        def levels_in_field(position: int) -> Levels:
            values = pairs.through(self.records.fields[position].codes)
            return _field_levels(self._comparers[position], values)

        levels = np.array(in_threads(levels_in_field, range(len(self._comparers))))
        for swap in self._swaps:
            swap.mark(pairs, levels)
        _mark_slips_in_names(self.records, pairs, levels)
        return levels

    def agreements(self, levels: Levels) -> tuple[tuple[str, ...], Levels]:
        """Sum up levels for a person to read: the columns, and each pair's `Agreement` in them."""
        by_column: dict[str, Levels] = {}
        for field, field_levels in zip(self.records.fields, levels, strict=True):
            agreements = AGREEMENT_BY_LEVEL[field_levels]
            if field.column in by_column:
                agreements = np.maximum(agreements, by_column[field.column])
                # A full name of which one part is missing on one side is not the same name.
                is_partial = (by_column[field.column] == Agreement.BLANK) & (
                    agreements == Agreement.SAME
                )
                agreements[is_partial] = Agreement.SIMILAR
            by_column[field.column] = agreements
        return tuple(by_column), np.column_stack(list(by_column.values()))


def _field_levels(comparer: Comparer, values: Pairs) -> Levels:
    levels = np.zeros(values.size, np.uint8)
    are_filled = (values.first > 0) & (values.second > 0)
    levels[are_filled] = Level.SAME
    unequal = np.flatnonzero(are_filled & (values.first != values.second))
    distinct, positions = distinct_of(values.take(unequal).ascending().packed())
    if len(distinct):
        levels[unequal] = comparer.levels(unpacked(distinct))[positions]
    return levels


def _mark_slips_in_names(records: Records, pairs: Pairs, levels: Levels) -> None:
    """Make a TYPO of `Reina` for `Regina`, if a date agrees and an e-mail address shows the slip.

    Without the date, they could be Paul and Paula, who both use his address.
    """
    if Role.GIVEN_NAME not in records.roles:
        return
    name_levels = levels[records.roles.index(Role.GIVEN_NAME)]
    date_levels = levels_of(levels, records.roles, Role.DATE)
    has_one_date = (date_levels == Level.SAME).any(axis=0) & (date_levels <= Level.SAME).all(axis=0)
    doubtful = np.flatnonzero((name_levels == Level.LOOKALIKE) & has_one_date)
    name_levels[doubtful[emails_show_a_slip(records, pairs.take(doubtful))]] = Level.TYPO


class _Swap:
    """Two fields whose values may have changed places."""

    def __init__(self, fields: Sequence[Field], one: int, another: int) -> None:
        self._positions = [one, another]
        values = pa.concat_arrays([fields[one].values, fields[another].values])
        self._spelling = SpellingComparer(values)
        self._given_names = (
            GivenNameComparer(values) if fields[one].role is Role.GIVEN_NAME else None
        )
        self._codes = fields[one].codes
        other_codes = fields[another].codes
        self._other_codes = np.where(other_codes > 0, other_codes + len(fields[one].values), 0)

    def mark(self, pairs: Pairs, levels: Levels) -> None:
        """Set the level SWAPPED where the fields disagree as they stand, but agree crosswise."""
        current = levels[self._positions]
        is_unexplained = (current == Level.BLANK) | (current >= Level.ALIKE)
        doubtful = np.flatnonzero(is_unexplained.all(axis=0))
        first, second = pairs.take(doubtful)
        forwards = Pairs(self._codes[first], self._other_codes[second])
        backwards = Pairs(self._codes[second], self._other_codes[first])
        agree_forwards, agree_backwards = self._agree(forwards), self._agree(backwards)
        one, another = self._positions
        levels[another, doubtful[agree_forwards | agree_backwards]] = Level.SWAPPED
        levels[one, doubtful[agree_forwards & agree_backwards]] = Level.SWAPPED

        # Beside a surname that is out of place, the given name may be a nickname or be missing.
        if self._given_names:
            halves = agree_forwards != agree_backwards
            names = Pairs(*np.where(agree_forwards, backwards, forwards)).take(halves)
            name_levels = _field_levels(self._given_names, names)
            levels[one, doubtful[halves]] = name_levels

            # But if only the name that agrees is a given name, it is the surnames that differ.
            agreeing = Pairs(*np.where(agree_forwards, forwards, backwards)).take(halves)
            is_renamed = name_levels == Level.DIFFERENT
            is_renamed[is_renamed] = self._hold_a_given_name(agreeing.take(is_renamed))
            is_renamed[is_renamed] = ~self._hold_a_given_name(names.take(is_renamed))
            renamed = doubtful[halves][is_renamed]
            levels[one, renamed], levels[another, renamed] = Level.SWAPPED, Level.DIFFERENT

    def _hold_a_given_name(self, values: Pairs) -> Flags:
        """Tell where either value is a well-known given name, or people bear both as one."""
        texts = zip(*values.through(self._spelling.texts.strings), strict=True)
        well_known, borne = sex_by_given_name().keys(), all_given_names()
        holds_one = [not well_known.isdisjoint(both) or borne.issuperset(both) for both in texts]
        return np.array(holds_one, bool)

    def _agree(self, values: Pairs) -> Flags:
        agree = np.zeros(values.size, bool)
        filled = np.flatnonzero((values.first > 0) & (values.second > 0))
        filled_values = values.take(filled)
        levels = self._spelling.levels(filled_values)
        is_long = self._spelling.texts.shorter_lengths(filled_values) >= _SHORTEST_WITH_A_TYPO
        agree[filled] = (levels == Level.VARIANT) | ((levels == Level.TYPO) & is_long)
        return agree


def _possible_swaps(fields: Sequence[Field]) -> list[_Swap]:
    """Pair the last two fields of a role, or the first given name with the first surname."""
    swaps = []
    for role, other_role in _SWAPPED_ROLES:
        positions = [i for i, field in enumerate(fields) if field.role is role]
        other_positions = [i for i, field in enumerate(fields) if field.role is other_role]
        if role is other_role and len(positions) > 1:
            swaps.append(_Swap(fields, *positions[-2:]))
        elif role is not other_role and positions and other_positions:
            swaps.append(_Swap(fields, positions[0], other_positions[0]))
    return swaps
