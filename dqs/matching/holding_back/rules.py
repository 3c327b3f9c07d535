"""The pairs that are left to a person, however well they score.

Weights that are learned without labels can be wrong. These rules keep the costliest mistakes from
becoming merges.
"""

from collections.abc import Sequence

import numpy as np

from dqs.matching.arrays import Flags, Floats, Levels, Pairs
from dqs.matching.choosing.headings import has_word
from dqs.matching.comparing.levels import FIRST_DISAGREEMENT, Level, levels_of
from dqs.matching.holding_back.family_signs import differ_in_birth, differ_in_person, may_be_twins
from dqs.matching.holding_back.site_names import have_rival_names
from dqs.matching.model import MatchModel
from dqs.matching.preparing.records import Records
from dqs.matching.roles import Role
from dqs.matching.subject import CONTACT_ROLES, Subject, SubjectKind

_UNIQUE_ROLES = (Role.PHONE, Role.EMAIL, Role.IDENTIFIER)
_TELLING_ROLES = (*_UNIQUE_ROLES, Role.ADDRESS, Role.DATE, Role.ORGANISATION)
# These four were chosen with the labelled sets and generated tables of customers in view.
_LEAST_FIRMS_PER_RECORD = 0.6
_FEWEST_RECORDS_OF_A_CHAIN = 3
_FEW_MATCHES = 20
_MANY_MATCHES_PER_RECORD = 0.2
_UNIT_HEADING = "^(unit|apt|apartment|flat|suite)( number| no)?$"
_BRANCH_HEADING = "^branch( name| code| id| number| no)?$|^store (number|no)$"
# Sharing one of so few values, such as a sex or a state, narrows little down.
_MOST_VALUES_OF_A_VAGUE_CATEGORY = 60
# Duplicates differ more often than this in an identifier of the record, and not of the person.
_SELDOM = 0.2


def are_held_back(records: Records, model: MatchModel, pairs: Pairs, levels: Levels) -> Flags:
    """Tell which pairs may be Possible at most."""
    subject = model.subject
    roles = records.roles
    is_held_back = _is_thin(records, subject, levels)
    is_held_back |= _may_be_two_generations(roles, pairs.through(records.generations), levels)
    if subject.kind is SubjectKind.PERSON:
        is_held_back |= _may_be_namesakes(model, levels)
        if not model.trusts_names:
            is_held_back |= _share_only_a_name(records, levels)
    if subject.kind is SubjectKind.SITE:
        is_held_back |= _may_be_two_sites(records, subject, levels)
        is_held_back |= _are_of_a_chain_in_two_towns(records, subject, pairs, levels)
        is_held_back |= have_rival_names(records, subject, pairs, levels)
    if Role.ITEM in roles:
        is_held_back |= ~_agree(levels_of(levels, roles, Role.ITEM)).any(axis=0)
    if subject.kind is SubjectKind.UNNAMED and not set(CONTACT_ROLES) & set(roles):
        # The laptops of one order differ only in the last digit of their serial numbers.
        is_held_back |= (levels_of(levels, roles, Role.IDENTIFIER) > Level.VARIANT).any(axis=0)
    return is_held_back


def are_told_apart(records: Records, model: MatchModel, pairs: Pairs, levels: Levels) -> Flags:
    """Tell which pairs are held back, and may not be joined by way of a third record either."""
    roles = records.roles
    are_apart = (levels_of(levels, roles, Role.ITEM) > Level.VARIANT).any(axis=0)
    if model.subject.kind is SubjectKind.PERSON:
        are_apart |= may_be_twins(records, pairs, levels, _personal_ids(model))
        if not model.trusts_names:
            are_apart |= differ_in_birth(records, model, pairs, levels)
        are_apart |= differ_in_person(records, pairs, levels)
    return np.asarray(are_apart)


def may_be_one_firm(records: Records, model: MatchModel, levels: Levels) -> Flags:
    """Tell which pairs of people have one firm, in a table that may be about the firms.

    It may be if few of the people share a firm. Such pairs are Possible at least.
    """
    roles = records.roles
    if model.subject.kind is not SubjectKind.PERSON or Role.ORGANISATION not in roles:
        return np.zeros(levels.shape[1], bool)
    position = roles.index(Role.ORGANISATION)
    if len(records.fields[position].values) < _LEAST_FIRMS_PER_RECORD * len(records):
        return np.zeros(levels.shape[1], bool)
    has_one_place = _agree(levels_of(levels, roles, Role.ADDRESS, Role.PHONE)).any(axis=0)
    return np.asarray(_agree(levels[position]) & has_one_place)


def _personal_ids(model: MatchModel) -> Flags:
    """Tell which fields identify a person, and not just a record."""
    return np.array(
        [
            field.role is Role.IDENTIFIER and field.in_matches[Level.DIFFERENT] < _SELDOM
            for field in model.fields
        ]
    )


def _agree(levels: Levels) -> Flags:
    return (levels > Level.BLANK) & (levels < FIRST_DISAGREEMENT)


def _is_thin(records: Records, subject: Subject, levels: Levels) -> Flags:
    """Tell which pairs rest on too little to identify anybody, such as `John` and a town."""
    roles = records.roles
    if len(roles) == 1:
        return np.asarray(levels[0] != Level.SAME)
    is_filled = [field.filled_count > 0 for field in records.fields]
    is_identified = (levels[is_filled] == Level.SAME).all(axis=0)
    is_identified |= (levels_of(levels, roles, *_UNIQUE_ROLES) == Level.SAME).any(axis=0)
    if subject.kind is SubjectKind.UNNAMED and roles.count(Role.ADDRESS) == 1:
        # In a list of addresses, the address is all that there is to identify.
        is_identified |= np.isin(levels[roles.index(Role.ADDRESS)], [Level.SAME, Level.VARIANT])

    agrees = _agree(levels) & (levels != Level.INITIAL)
    telling_count = agrees[[role is not Role.CATEGORY for role in roles]].sum(axis=0)
    rare_categories = [
        field.role is Role.CATEGORY and len(field.values) > _MOST_VALUES_OF_A_VAGUE_CATEGORY
        for field in records.fields
    ]
    has_rare_category = agrees[rare_categories].any(axis=0)
    is_corroborated = (telling_count > 0) & has_rare_category & (_agree(levels).sum(axis=0) > 2)
    return np.asarray(~is_identified & (telling_count < 2) & ~is_corroborated)


def can_trust_names(records: Records, levels: Levels, match_counts: Floats) -> bool:
    """Tell whether a table's duplicates are so many and so poorly filled that a name must do.

    They then far outnumber the namesakes. Each pair of `levels` stands for so many matches.
    """
    is_full_of_duplicates = match_counts.sum() > _MANY_MATCHES_PER_RECORD * len(records)
    by_name_count = match_counts @ _share_only_a_name(records, levels)
    return bool(is_full_of_duplicates and by_name_count > _FEW_MATCHES)


def _share_only_a_name(records: Records, levels: Levels) -> Flags:
    """Tell where the table has better ways to know a person than name and town, and none agrees."""
    roles = records.roles
    if not any(field.filled_count and field.role in _TELLING_ROLES for field in records.fields):
        return np.zeros(levels.shape[1], bool)

    def is_near(*wanted: Role) -> Flags:
        chosen = levels_of(levels, roles, *wanted)
        return np.asarray(((chosen > Level.BLANK) & (chosen <= Level.CLOSE)).any(axis=0))

    is_confirmed = is_near(Role.ORGANISATION, *_UNIQUE_ROLES)
    is_at_one_address = _agree(levels_of(levels, roles, Role.ADDRESS)).any(axis=0)
    is_confirmed |= is_at_one_address & ~_are_at_two_doors(records, levels)
    # Of a date that is spread over three columns, one part may be wrong.
    wrong_date_count = (levels_of(levels, roles, Role.DATE) > Level.VARIANT).sum(axis=0)
    is_confirmed |= is_near(Role.DATE) & (wrong_date_count <= 1)
    is_confirmed |= _agree(levels_of(levels, roles, Role.TEXT)).sum(axis=0) > 1
    return np.asarray(~is_confirmed)


def _are_at_two_doors(records: Records, levels: Levels) -> Flags:
    """Tell where one street line is two addresses: in two flats, or in two towns."""
    postal_codes = levels_of(levels, records.roles, Role.POSTAL_CODE) == Level.DIFFERENT
    categories = levels_of(levels, records.roles, Role.CATEGORY) == Level.DIFFERENT
    units = levels[[has_word(field.column, _UNIT_HEADING) for field in records.fields]]
    are_in_two_towns = postal_codes.any(axis=0) & categories.any(axis=0)
    return np.asarray(are_in_two_towns | (units == Level.DIFFERENT).any(axis=0))


def _may_be_two_generations(roles: Sequence[Role], generations: Pairs, levels: Levels) -> Flags:
    """Tell where only one is called `Jr`, and no date or identifier shows them to be one."""
    is_confirmed = (levels_of(levels, roles, Role.DATE, Role.IDENTIFIER) == Level.SAME).any(axis=0)
    return np.asarray((generations.first != generations.second) & ~is_confirmed)


def _may_be_namesakes(model: MatchModel, levels: Levels) -> Flags:
    """Tell where no address, phone or e-mail is shared, and something else differs too.

    That is a personal identifier, or both the surname and the address.
    """
    roles = [field.role for field in model.fields]

    def differs(role: Role) -> Flags:
        return np.asarray((levels_of(levels, roles, role) == Level.DIFFERENT).any(axis=0))

    is_confirmed = _agree(levels_of(levels, roles, Role.ADDRESS, *_UNIQUE_ROLES)).any(axis=0)
    has_another_id = (levels[_personal_ids(model)] == Level.DIFFERENT).any(axis=0)
    are_two = has_another_id | (differs(Role.SURNAME) & differs(Role.ADDRESS))
    return np.asarray(are_two & ~is_confirmed)


def _are_of_a_chain_in_two_towns(
    records: Records, subject: Subject, pairs: Pairs, levels: Levels
) -> Flags:
    """Tell where the towns differ, and several records have the name.

    Without that, the town of one record is more likely to be a district of the other's.
    """
    names = records.fields[subject.name_fields[0]]
    counts = np.maximum(*pairs.through(names.codes).through(names.counts))
    towns = levels[[has_word(field.column, "city|town") for field in records.fields]]
    postal_codes = levels_of(levels, records.roles, Role.POSTAL_CODE)
    is_elsewhere = (towns == Level.DIFFERENT).any(axis=0) & ~_agree(postal_codes).any(axis=0)
    return np.asarray(is_elsewhere & (counts >= _FEWEST_RECORDS_OF_A_CHAIN))


def _may_be_two_sites(records: Records, subject: Subject, levels: Levels) -> Flags:
    """Tell where the addresses differ, and the names or the postal codes do too.

    Branches share a phone, a director and much else, so none of that makes up for it. Sister firms
    share even the address, and differ in their names and identifiers.
    """
    roles = records.roles
    addresses = levels_of(levels, roles, Role.ADDRESS)
    is_elsewhere = (addresses == Level.DIFFERENT).any(axis=0) & ~_agree(addresses).any(axis=0)
    has_another_name = (levels[list(subject.name_fields)] > Level.TYPO).any(axis=0)
    has_another_code = (levels_of(levels, roles, Role.POSTAL_CODE) > Level.SAME).any(axis=0)
    has_another_id = (levels_of(levels, roles, Role.IDENTIFIER) == Level.DIFFERENT).any(axis=0)
    are_branches = is_elsewhere & (has_another_name | has_another_code)
    branches = levels[[has_word(field.column, _BRANCH_HEADING) for field in records.fields]]
    are_branches |= (branches >= FIRST_DISAGREEMENT).any(axis=0)
    are_branches |= _are_at_two_doors(records, levels)
    return np.asarray(are_branches | (has_another_name & has_another_id))
