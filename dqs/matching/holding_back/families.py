"""The signs that two records with much in common are two members of one family.

Each sign could also be a mistake in one record. So these pairs are left to a person.
"""

import numpy as np
from rapidfuzz.distance import Hamming

from dqs.matching.arrays import Flags, Floats, Pairs
from dqs.matching.choosing.headings import has_word, names_a_birth
from dqs.matching.comparing.given_names import are_spellings_of_one_name
from dqs.matching.comparing.levels import FIRST_DISAGREEMENT, Level
from dqs.matching.comparing.mailboxes import emails_show_a_slip
from dqs.matching.holding_back.compared import UNIQUE_ROLES, ComparedPairs
from dqs.matching.known_names import all_given_names, sex_by_given_name
from dqs.matching.preparing.fields import Field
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
_MOST_YEARS_IN_A_GENERATION = 45
# One slip in eight is in the decade, and not all of those move a date by a generation.
_MOST_GENERATIONS_PER_SLIP = 0.1
_FEWEST_SLIPS_TO_COUNT = 150
# Where duplicates have another birth date more often, as in the Febrl sets, it proves nothing.
_SELDOM = 0.07


def only_one_is_junior(compared: ComparedPairs) -> Flags:
    """Tell where only one is called `Jr`, and no date or identifier shows them to be one."""
    generation, other_generation = compared.pairs.through(compared.records.generations)
    is_confirmed = compared.are_same_in(Role.DATE, Role.IDENTIFIER)
    return np.asarray((generation != other_generation) & ~is_confirmed)


def differ_in_person(compared: ComparedPairs) -> Flags:
    """Tell where a sex, middle name, age or SSN differs, and no date or identifier agrees."""
    differ = (compared.in_roles(Role.GIVEN_NAME)[1:] == Level.DIFFERENT).any(axis=0)
    for field, levels in zip(compared.records.fields, compared.levels, strict=True):
        if _holds_sexes(field):
            differ |= _sexes_differ(field, compared.pairs)
        elif field.role is Role.CATEGORY and has_word(field.column, "^(age|alter|edad)$"):
            ages = [int(age) if age.isdecimal() else np.nan for age in field.values.to_pylist()]
            age, other_age = compared.pairs.through(field.codes).through(np.array(ages, float))
            differ |= (levels > Level.SAME) & (abs(age - other_age) >= _YEARS_IN_A_GENERATION)
        elif field.role is Role.IDENTIFIER and has_word(field.column, _LIFELONG_NUMBERS):
            differ |= levels == Level.DIFFERENT
    return np.asarray(differ & ~compared.are_same_in(Role.DATE, Role.IDENTIFIER))


def differ_in_birth(compared: ComparedPairs) -> Flags:
    """Tell where the birth dates differ by more than a slip, and no e-mail or identifier agrees."""
    if compared.model.trusts_names:
        return compared.none()
    births = _birth_positions(compared)
    differ = (compared.levels[births] > Level.VARIANT).sum(axis=0) > 1  # in day, month and year
    if len(births) == 1:
        (position,) = births
        if sum(compared.model.fields[position].in_matches[Level.DIFFERENT :]) < _SELDOM:
            differ = compared.levels[position] >= Level.DIFFERENT
            dates = compared.records.fields[position]
            codes = compared.pairs.take(differ).through(dates.codes)
            is_legible, is_other_legible = (
                matching(dates.values.take(side), _LEGIBLE_DATE) for side in codes
            )
            differ[differ] = is_legible & is_other_legible
    confirming = compared.in_roles(Role.EMAIL, Role.IDENTIFIER)
    return np.asarray(differ & ~np.isin(confirming, [Level.SAME, *_SLIPS]).any(axis=0))


def are_born_a_generation_apart(compared: ComparedPairs) -> Flags:
    """Tell where two of one household were born in 1958 and in 1988, which is only one digit.

    Where the table shows that to be a slip, they must also differ in a phone, e-mail or identifier.
    """
    is_suspect = ~compared.are_same_in(Role.EMAIL, Role.IDENTIFIER)
    if compared.model.trusts_slips_in_years:
        is_suspect &= (compared.in_roles(*UNIQUE_ROLES) >= FIRST_DISAGREEMENT).any(axis=0)
    _, are_apart = _slips_in_birth(compared)
    return is_suspect & are_apart


def can_trust_slips_in_years(compared: ComparedPairs, match_chances: Floats) -> bool:
    """Tell whether the table's many mistyped birth dates account for those a generation apart.

    Parents and children would make them more frequent than slips of one digit do by chance.
    """
    is_slip, are_apart = _slips_in_birth(compared)
    slip_count = match_chances @ is_slip
    is_accounted_for = match_chances @ are_apart <= _MOST_GENERATIONS_PER_SLIP * slip_count
    return bool(slip_count >= _FEWEST_SLIPS_TO_COUNT and is_accounted_for)


def have_two_like_names(compared: ComparedPairs) -> Flags:
    """Tell where the given names are spelt alike, but people bear both, as with Mia and Mya."""
    if Role.GIVEN_NAME not in compared.records.roles:
        return compared.none()
    position = compared.records.roles.index(Role.GIVEN_NAME)
    is_suspect = (compared.levels[position] == Level.TYPO) & _may_be_of_one_birth(compared)
    are_two = compared.read(position, is_suspect, _are_two_given_names)
    suspects = compared.take(are_two)
    is_one = emails_show_a_slip(suspects.records, suspects.pairs) & suspects.are_same_in(Role.DATE)
    are_two[are_two] = ~(is_one | _have_a_personal_email(suspects, position))
    return are_two


def may_be_a_couple(compared: ComparedPairs) -> Flags:
    """Tell where a short name is mostly a man's and the long one a woman's: Sam and Samantha."""
    if Role.GIVEN_NAME not in compared.records.roles:
        return compared.none()
    position = compared.records.roles.index(Role.GIVEN_NAME)
    is_suspect = compared.levels[position] == Level.VARIANT
    is_suspect &= ~compared.agree_in(Role.DATE) & ~compared.are_same_in(Role.EMAIL, Role.IDENTIFIER)
    return compared.read(position, is_suspect, _are_of_two_sexes)


def may_be_twins(compared: ComparedPairs) -> Flags:
    """Tell where the given names differ, if only by a letter, and so does something personal.

    An identifier that is one digit off counts as different, since twins are registered one after
    the other.
    """
    if Role.GIVEN_NAME not in compared.records.roles:
        return compared.none()
    position = compared.records.roles.index(Role.GIVEN_NAME)
    are_twins = np.isin(compared.levels[position], _SLIPS + _OTHER_NAMES)
    are_twins &= _may_be_of_one_birth(compared)
    suspects = compared.take(are_twins)

    has_hint = (suspects.in_personal_ids() > Level.VARIANT).any(axis=0)
    has_hint |= (suspects.in_roles(Role.PHONE, Role.EMAIL) > Level.CLOSE).any(axis=0)
    name_levels = suspects.levels[position]
    has_hint |= suspects.are_same_in(Role.IDENTIFIER) & ~np.isin(name_levels, _SLIPS)
    has_hint &= ~suspects.read(position, has_hint & np.isin(name_levels, _SLIPS), _is_a_slip)
    are_twins[are_twins] = has_hint | _are_plainly_two(suspects, position)
    return np.asarray(are_twins)


def _may_be_of_one_birth(compared: ComparedPairs) -> Flags:
    """Tell where nothing differs that twins share, and no identifier shows them to be one.

    One that agrees while another differs may be their family's, as an insurance number is.
    """
    share_all = (compared.in_roles(*_SHARED_BY_TWINS) <= Level.VARIANT).all(axis=0)
    are_one = (compared.in_personal_ids() == Level.SAME).any(axis=0)
    are_one &= (compared.in_roles(Role.IDENTIFIER) <= Level.VARIANT).all(axis=0)
    return np.asarray(share_all & ~are_one)


def _are_plainly_two(compared: ComparedPairs, name_position: int) -> Flags:
    """Tell where the sexes differ, or each record's e-mail has its own spelling of the name."""
    names = compared.records.fields[name_position].texts_of(compared.pairs)
    are_two = compared.none()
    for field, levels in zip(compared.records.fields, compared.levels, strict=True):
        if field.role is Role.EMAIL:
            spell_both = np.fromiter(map(_spell_both, names, field.texts_of(compared.pairs)), bool)
            are_two |= (levels > Level.VARIANT) & spell_both
        if _holds_sexes(field):
            are_two |= _sexes_differ(field, compared.pairs)
    return are_two


def _have_a_personal_email(compared: ComparedPairs, name_position: int) -> Flags:
    """Tell where both have one e-mail address, and it has one of the two given names in it."""
    names = compared.records.fields[name_position].texts_of(compared.pairs)
    have_one = compared.none()
    for field in compared.records.fields:
        if field.role is Role.EMAIL:
            emails = field.texts_of(compared.pairs)
            have_one |= np.fromiter(map(_is_one_personal_email, names, emails), bool)
    return have_one


def _is_one_personal_email(names: tuple[str, str], emails: tuple[str, str]) -> bool:
    mailbox = emails[0].partition("@")[0]
    return emails[0] == emails[1] and any(name in mailbox for name in _first_names(*names))


def _slips_in_birth(compared: ComparedPairs) -> tuple[Flags, Flags]:
    """Tell where birth dates in one household are a digit apart, and where that is a generation."""
    is_one_household = compared.agree_in(Role.ADDRESS, Role.PHONE)
    is_slip, are_apart = compared.none(), compared.none()
    for position in _birth_positions(compared):
        is_slip_here = is_one_household & (compared.levels[position] == Level.TYPO)
        is_slip |= is_slip_here
        are_apart |= compared.read(position, is_slip_here, _are_a_generation_apart)
    return is_slip, are_apart


def _birth_positions(compared: ComparedPairs) -> list[int]:
    return [
        position
        for position, field in enumerate(compared.records.fields)
        if field.role is Role.DATE and names_a_birth(field.column)
    ]


def _are_a_generation_apart(date: str, other_date: str) -> bool:
    year, other_year = date[: len("yyyy")], other_date[: len("yyyy")]
    if len(date) != len(other_date) or not (year + other_year).isdecimal():
        return False
    return _YEARS_IN_A_GENERATION <= abs(int(year) - int(other_year)) <= _MOST_YEARS_IN_A_GENERATION


def _holds_sexes(field: Field) -> bool:
    is_short_list = field.role is Role.CATEGORY and len(field.values) <= len(_SEXES)
    return is_short_list and set(field.values.to_pylist()) <= _SEXES


def _sexes_differ(field: Field, pairs: Pairs) -> Flags:
    """Tell where one is female and the other male, whether written as `F` or as `female`."""
    signs = [{"f": 1, "w": 1, "m": -1, "h": -1}.get(sex[:1], 0) for sex in field.values.to_pylist()]
    sign, other_sign = pairs.through(field.codes).through(np.array(signs))
    return np.asarray(sign * other_sign < 0)


def _first_names(name: str, other_name: str) -> tuple[str, str]:
    """Drop the middle names, unless a name only has a stray space in it."""
    if name.replace(" ", "") == other_name.replace(" ", ""):
        return name, other_name
    return name.partition(" ")[0], other_name.partition(" ")[0]


def _are_two_given_names(name: str, other_name: str) -> bool:
    first_names = _first_names(name, other_name)
    return all_given_names().issuperset(first_names) and not are_spellings_of_one_name(*first_names)


def _are_of_two_sexes(name: str, other_name: str) -> bool:
    return set(map(sex_by_given_name().get, _first_names(name, other_name))) == {"f", "m"}


def _is_a_slip(name: str, other_name: str) -> bool:
    """Tell whether one of two like names is plainly the other mistyped.

    Twins' names mostly differ in one replaced letter, so that takes more to be called a slip.
    """
    names = (name, other_name)
    is_one_well_known = sum(text in sex_by_given_name() for text in names) == 1
    is_one_made_up = not all(map(word_lists().is_person, names))
    if len(name) == len(other_name) and Hamming.distance(name, other_name) == 1:
        return is_one_well_known and is_one_made_up
    return is_one_well_known or is_one_made_up


def _spell_both(names: tuple[str, str], emails: tuple[str, str]) -> bool:
    """Tell whether each e-mail address has its own record's spelling of the name."""
    is_in_own = names[0] in emails[0] and names[1] in emails[1]
    return is_in_own and not (names[0] in emails[1] and names[1] in emails[0])
