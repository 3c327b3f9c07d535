"""Keeping the fitting from learning that relatives are duplicates.

With only names and ways to reach people, a relative looks just like a duplicate whose given name is
wrong. Nothing in the table can tell how many there are of each, so they are taken to be relatives.
"""

from dataclasses import replace

import numpy as np

from dqs.matching.arrays import Flags, Levels, combined_codes, ranks_of
from dqs.matching.comparing.levels import FIRST_DISAGREEMENT, Level
from dqs.matching.model import FieldWeights, MatchModel, rounded
from dqs.matching.preparing.records import Records
from dqs.matching.roles import Role
from dqs.matching.weighing.priors import expected_in_matches

# Relatives differ in these, so with one of them the table does tell.
_TELLING_ROLES = (Role.DATE, Role.IDENTIFIER)
_LEAST_AGREEMENT_TO_TELL = 0.5
_MOST_FAR_DATES_PER_NEAR_ONE = 3

# Duplicates show these levels no more often than this, even in the badly damaged Febrl sets.
_NEIGHBOURS_LIMITS = {Role.SURNAME: (Level.DIFFERENT, 0.12), Role.ADDRESS: (Level.LOOKALIKE, 0.15)}

# These were chosen with the febrl4 set in view.
_FEWEST_REPLACED_SURNAMES = 15
_MOST_GIVEN_NAMES_PER_SURNAME = 3
_MOST_HOUSEMATES_PER_REPLACED_NAME = 0.2


def without_relatives(model: MatchModel) -> MatchModel:
    """Limit how often duplicates are believed to differ in just the way that relatives do."""
    roles = [field.role for field in model.fields]
    fields = [_without_neighbours(_without_parents(field)) for field in model.fields]
    if Role.GIVEN_NAME in roles:
        position = roles.index(Role.GIVEN_NAME)
        limits = expected_in_matches(Role.GIVEN_NAME)
        if Role.SURNAME in roles and any(map(_tells_relatives_apart, fields)):
            # Twins remain. But where given names are often wrong, surnames are too.
            surname_chance = fields[roles.index(Role.SURNAME)].in_matches[Level.DIFFERENT]
            limits = np.maximum(limits, _MOST_GIVEN_NAMES_PER_SURNAME * surname_chance)
        limits[:FIRST_DISAGREEMENT] = 1
        chances = np.minimum(fields[position].in_matches, limits)
        fields[position] = replace(fields[position], in_matches=tuple(map(rounded, chances)))
    return replace(model, fields=tuple(fields))


def _without_neighbours(field: FieldWeights) -> FieldWeights:
    """Limit other surnames and other doors.

    Otherwise a table without duplicates would take its likest pairs for them: neighbours who have
    one given name.
    """
    if field.role not in _NEIGHBOURS_LIMITS:
        return field
    level, limit = _NEIGHBOURS_LIMITS[field.role]
    chances = list(field.in_matches)
    chances[level] = min(chances[level], limit)
    return replace(field, in_matches=tuple(chances))


def _without_parents(field: FieldWeights) -> FieldWeights:
    """Limit dates a generation apart. A wrong date is often a near one, and a parent's never is."""
    if field.role is not Role.DATE:
        return field
    chances = list(field.in_matches)
    limit = rounded(_MOST_FAR_DATES_PER_NEAR_ONE * chances[Level.DIFFERENT])
    chances[Level.FAR] = min(chances[Level.FAR], limit)
    return replace(field, in_matches=tuple(chances))


def identifies_most_people(model: MatchModel, records: Records) -> bool:
    """Tell whether most records have an identifier, by which the relatives can be counted."""
    return any(
        weights.role is Role.IDENTIFIER
        and _tells_relatives_apart(weights)
        and 2 * field.filled_count > len(records)
        for field, weights in zip(records.fields, model.fields, strict=True)
    )


def _tells_relatives_apart(field: FieldWeights) -> bool:
    """Tell a birth date from the date of an order, in which duplicates differ too."""
    agreement = sum(field.in_matches[Level.SAME : FIRST_DISAGREEMENT])
    return field.role in _TELLING_ROLES and agreement > _LEAST_AGREEMENT_TO_TELL


def given_names_get_replaced(records: Records, levels: Levels) -> bool:
    """Tell whether two linked tables show that another given name is an error, not a relative.

    They do if hardly anybody shares an address within a table, and if between the tables surnames
    are replaced about as often as given names. `levels` are those of the likely pairs.
    """
    roles = [field.role for field in records.fields]
    needed = {Role.GIVEN_NAME, Role.SURNAME, Role.ADDRESS}
    if records.other_start is None or not needed <= set(roles) or set(_TELLING_ROLES) & set(roles):
        return False

    def agrees(role: Role) -> Flags:
        role_levels = levels[[field_role is role for field_role in roles]]
        return np.asarray(np.isin(role_levels, [Level.SAME, Level.VARIANT, Level.TYPO]).all(axis=0))

    def replaced_count(role: Role, kept_role: Role) -> int:
        differs = levels[roles.index(role)] == Level.DIFFERENT
        return int(np.sum(differs & agrees(kept_role) & agrees(Role.ADDRESS)))

    given_count = replaced_count(Role.GIVEN_NAME, Role.SURNAME)
    surname_count = replaced_count(Role.SURNAME, Role.GIVEN_NAME)
    return (
        surname_count >= _FEWEST_REPLACED_SURNAMES
        and given_count <= _MOST_GIVEN_NAMES_PER_SURNAME * surname_count
        and _housemate_count(records) <= _MOST_HOUSEMATES_PER_REPLACED_NAME * given_count
    )


def _housemate_count(records: Records) -> int:
    """Count the records that have the address of an earlier record of their own table."""
    is_of_other = (np.arange(len(records)) >= (records.other_start or 0)).astype(np.int64)
    streets = [field.codes for field in records.fields if field.role is Role.ADDRESS]
    districts = [field.codes for field in records.fields if field.role is Role.POSTAL_CODE]
    homes = ranks_of(combined_codes([is_of_other, *streets, *districts])[np.any(streets, axis=0)])
    return len(homes) - len(np.unique(homes))
