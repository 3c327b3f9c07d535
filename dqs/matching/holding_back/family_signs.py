"""The signs that two records with much in common are two members of one family.

Each sign could also be a mistake in one record. So these pairs are left to a person.
"""

import numpy as np
from rapidfuzz.distance import Hamming

from dqs.matching.arrays import Flags, Levels, Pairs
from dqs.matching.choosing.headings import has_word, names_a_birth
from dqs.matching.comparing.levels import Level, levels_of
from dqs.matching.known_names import sex_by_given_name
from dqs.matching.model import MatchModel
from dqs.matching.preparing.fields import Field
from dqs.matching.preparing.records import Records
from dqs.matching.preparing.words import matching
from dqs.matching.roles import Role
from dqs.text.word_lists import word_lists

_SHARED_BY_TWINS = (Role.SURNAME, Role.DATE, Role.ADDRESS, Role.POSTAL_CODE)
_SLIPS = [Level.TYPO, Level.CLOSE]
_OTHER_NAMES = [Level.ALIKE, Level.LOOKALIKE, Level.DIFFERENT]
_SEXES = frozenset({"", "m", "f", "w", "h", "u", "x", "male", "female", "other", "unknown"})
_LEGIBLE_DATE = r"^(1[5-9]|20)\d\d((0[1-9]|1[0-2])[0-3]\d)?$"
_LIFELONG_NUMBERS = "ssn|sin|nino|npi|national|social security"
_YEARS_IN_A_GENERATION = 15
# Where duplicates have another birth date more often, as in the Febrl sets, it proves nothing.
_SELDOM = 0.07


def differ_in_person(records: Records, pairs: Pairs, levels: Levels) -> Flags:
    """Tell where a sex, middle name, age or SSN differs, and no date or identifier agrees."""
    differ = (levels_of(levels, records.roles, Role.GIVEN_NAME)[1:] == Level.DIFFERENT).any(axis=0)
    for field, field_levels in zip(records.fields, levels, strict=True):
        if _holds_sexes(field):
            differ |= _sexes_differ(field, pairs)
        elif field.role is Role.CATEGORY and has_word(field.column, "^(age|alter|edad)$"):
            ages = [int(age) if age.isdecimal() else np.nan for age in field.values.to_pylist()]
            age, other_age = pairs.through(field.codes).through(np.array(ages, float))
            differ |= (field_levels > Level.SAME) & (abs(age - other_age) >= _YEARS_IN_A_GENERATION)
        elif field.role is Role.IDENTIFIER and has_word(field.column, _LIFELONG_NUMBERS):
            differ |= field_levels == Level.DIFFERENT
    confirming = levels_of(levels, records.roles, Role.DATE, Role.IDENTIFIER)
    return np.asarray(differ & ~(confirming == Level.SAME).any(axis=0))


def differ_in_birth(records: Records, model: MatchModel, pairs: Pairs, levels: Levels) -> Flags:
    """Tell where the birth dates differ by more than a slip, and no e-mail or identifier agrees."""
    births = [
        position
        for position, field in enumerate(model.fields)
        if field.role is Role.DATE and names_a_birth(field.column)
    ]
    differ = (levels[births] > Level.VARIANT).sum(axis=0) > 1  # in two of day, month and year
    if len(births) == 1 and sum(model.fields[births[0]].in_matches[Level.DIFFERENT :]) < _SELDOM:
        differ = levels[births[0]] >= Level.DIFFERENT
        dates = records.fields[births[0]]
        first, second = (
            dates.values.take(codes) for codes in pairs.take(differ).through(dates.codes)
        )
        differ[differ] = matching(first, _LEGIBLE_DATE) & matching(second, _LEGIBLE_DATE)
    confirming = levels_of(levels, records.roles, Role.EMAIL, Role.IDENTIFIER)
    return np.asarray(differ & ~np.isin(confirming, [Level.SAME, *_SLIPS]).any(axis=0))


def may_be_twins(records: Records, pairs: Pairs, levels: Levels, personal_ids: Flags) -> Flags:
    """Tell where the given names differ, if only by a letter, and so does something personal.

    An identifier that is one digit off counts as different, since twins are registered one after
    the other. `personal_ids` flags the fields that identify a person.
    """
    if Role.GIVEN_NAME not in records.roles:
        return np.zeros(pairs.size, bool)
    position = records.roles.index(Role.GIVEN_NAME)
    are_twins = np.isin(levels[position], _SLIPS + _OTHER_NAMES)
    are_twins &= (levels_of(levels, records.roles, *_SHARED_BY_TWINS) <= Level.VARIANT).all(axis=0)
    are_twins &= (levels[personal_ids] != Level.SAME).all(axis=0)
    pairs, levels = pairs.take(are_twins), levels[:, are_twins]
    names = records.fields[position].texts_of(pairs)

    has_hint, has_proof = np.zeros((2, pairs.size), bool)
    for field, field_levels, is_id in zip(records.fields, levels, personal_ids, strict=True):
        differs = field_levels > Level.VARIANT
        if is_id:
            has_hint |= differs
        if field.role in (Role.PHONE, Role.EMAIL):
            has_hint |= field_levels > Level.CLOSE
        if field.role is Role.EMAIL:
            has_proof |= differs & np.fromiter(map(_spell_both, names, field.texts_of(pairs)), bool)
        if _holds_sexes(field):
            has_proof |= _sexes_differ(field, pairs)
    for pair in np.flatnonzero(has_hint & np.isin(levels[position], _SLIPS)):
        has_hint[pair] = not _is_a_slip(*names[pair])
    are_twins[are_twins] = has_hint | has_proof
    return np.asarray(are_twins)


def _holds_sexes(field: Field) -> bool:
    is_short_list = field.role is Role.CATEGORY and len(field.values) <= len(_SEXES)
    return is_short_list and set(field.values.to_pylist()) <= _SEXES


def _sexes_differ(field: Field, pairs: Pairs) -> Flags:
    """Tell where one is female and the other male, whether written as `F` or as `female`."""
    signs = [{"f": 1, "w": 1, "m": -1, "h": -1}.get(sex[:1], 0) for sex in field.values.to_pylist()]
    sign, other_sign = pairs.through(field.codes).through(np.array(signs))
    return np.asarray(sign * other_sign < 0)


def _is_a_slip(name: str, other_name: str) -> bool:
    """Tell whether one of two like names is plainly the other mistyped.

    Twins' names mostly differ in one replaced letter, so that takes more to be called a slip.
    """
    names = (name, other_name)
    is_one_well_known = sum(text in sex_by_given_name() for text in names) == 1
    is_one_made_up = not all(map(word_lists().is_person, names))
    if Hamming.distance(name, other_name) == 1 and len(name) == len(other_name):
        return is_one_well_known and is_one_made_up
    return is_one_well_known or is_one_made_up


def _spell_both(names: tuple[str, str], emails: tuple[str, str]) -> bool:
    """Tell whether each e-mail address has its own record's spelling of the name."""
    is_in_own = names[0] in emails[0] and names[1] in emails[1]
    return is_in_own and not (names[0] in emails[1] and names[1] in emails[0])
