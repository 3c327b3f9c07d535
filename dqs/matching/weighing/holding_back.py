"""The pairs that are left to a person, however well they score.

Weights that are learned without labels can be wrong. These rules keep the costliest mistakes from
becoming merges.
"""

from collections.abc import Sequence

import numpy as np

from dqs.matching.arrays import Flags, Levels, Pairs
from dqs.matching.comparing.levels import FIRST_DISAGREEMENT, Level
from dqs.matching.model import MatchModel
from dqs.matching.preparing.records import Records
from dqs.matching.roles import Role
from dqs.matching.subject import CONTACT_ROLES, Subject, SubjectKind

_UNIQUE_ROLES = (Role.PHONE, Role.EMAIL, Role.IDENTIFIER)
# Sharing one of so few values, such as a sex or a state, narrows little down.
_MOST_VALUES_OF_A_VAGUE_CATEGORY = 60
# Duplicates differ more often than this in an identifier of the record, and not of the person.
_SELDOM = 0.2


def are_held_back(records: Records, model: MatchModel, pairs: Pairs, levels: Levels) -> Flags:
    """Tell which pairs may be Possible at most."""
    subject = model.subject
    roles = [field.role for field in records.fields]
    is_held_back = _is_thin(records, subject, levels)
    is_held_back |= _may_be_two_generations(roles, pairs.through(records.generations), levels)
    if subject.kind is SubjectKind.PERSON:
        is_held_back |= _may_be_namesakes(model, levels)
    if subject.kind is SubjectKind.SITE:
        is_held_back |= _may_be_two_sites(roles, subject, levels)
    if subject.kind is SubjectKind.UNNAMED and not set(CONTACT_ROLES) & set(roles):
        # The laptops of one order differ only in the last digit of their serial numbers.
        is_held_back |= (_rows(levels, roles, Role.IDENTIFIER) > Level.VARIANT).any(axis=0)
    return is_held_back


def _rows(levels: Levels, roles: Sequence[Role], *wanted: Role) -> Levels:
    return levels[[role in wanted for role in roles]]


def _agree(levels: Levels) -> Flags:
    return (levels > Level.BLANK) & (levels < FIRST_DISAGREEMENT)


def _is_thin(records: Records, subject: Subject, levels: Levels) -> Flags:
    """Tell which pairs rest on too little to identify anybody, such as `John` and a town."""
    roles = [field.role for field in records.fields]
    if len(roles) == 1:
        return np.asarray(levels[0] != Level.SAME)
    is_filled = [field.filled_count > 0 for field in records.fields]
    is_identified = (levels[is_filled] == Level.SAME).all(axis=0)
    is_identified |= (_rows(levels, roles, *_UNIQUE_ROLES) == Level.SAME).any(axis=0)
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


def _may_be_two_generations(roles: Sequence[Role], generations: Pairs, levels: Levels) -> Flags:
    """Tell where only one is called `Jr`, and no date or identifier shows them to be one."""
    is_confirmed = (_rows(levels, roles, Role.DATE, Role.IDENTIFIER) == Level.SAME).any(axis=0)
    return np.asarray((generations.first != generations.second) & ~is_confirmed)


def _may_be_namesakes(model: MatchModel, levels: Levels) -> Flags:
    """Tell where a personal identifier differs, and no address, phone or e-mail is shared."""
    is_personal_id = [
        field.role is Role.IDENTIFIER and field.in_matches[Level.DIFFERENT] < _SELDOM
        for field in model.fields
    ]
    roles = [field.role for field in model.fields]
    is_confirmed = _agree(_rows(levels, roles, Role.ADDRESS, *_UNIQUE_ROLES)).any(axis=0)
    return np.asarray((levels[is_personal_id] == Level.DIFFERENT).any(axis=0) & ~is_confirmed)


def _may_be_two_sites(roles: Sequence[Role], subject: Subject, levels: Levels) -> Flags:
    """Tell where the addresses differ, and the names or the postal codes do too.

    Branches share a phone, a director and much else, so none of that makes up for it. Sister firms
    share even the address, and differ in their names and identifiers.
    """
    addresses = _rows(levels, roles, Role.ADDRESS)
    is_elsewhere = (addresses == Level.DIFFERENT).any(axis=0) & ~_agree(addresses).any(axis=0)
    has_another_name = (levels[list(subject.name_fields)] > Level.TYPO).any(axis=0)
    has_another_code = (_rows(levels, roles, Role.POSTAL_CODE) > Level.SAME).any(axis=0)
    has_another_id = (_rows(levels, roles, Role.IDENTIFIER) == Level.DIFFERENT).any(axis=0)
    are_branches = is_elsewhere & (has_another_name | has_another_code)
    return np.asarray(are_branches | (has_another_name & has_another_id))
