"""The signs that two records of one name are two people."""

import numpy as np

from dqs.matching.arrays import Flags, Floats
from dqs.matching.comparing.levels import Level
from dqs.matching.holding_back.compared import UNIQUE_ROLES, ComparedPairs, agree
from dqs.matching.holding_back.doors import are_at_two_doors
from dqs.matching.preparing.fields import Field
from dqs.matching.roles import Role
from dqs.matching.subject import PERSON_ROLES

_TELLING_ROLES = (*UNIQUE_ROLES, Role.ADDRESS, Role.DATE, Role.ORGANISATION)
# These were chosen with the labelled sets and generated tables of customers in view.
_FEW_MATCHES = 20
_MANY_MATCHES_PER_RECORD = 0.4
_MANY_LINKS_PER_RECORD = 0.2  # counting the records of both tables
# In a large country, one in a hundred of those who bear such a name share a birth date too.
_LEAST_SHARE_OF_A_COMMON_NAME = 1e-6


def can_trust_names(compared: ComparedPairs, match_counts: Floats) -> bool:
    """Tell whether a table's duplicates are so many and so poorly filled that a name must do.

    They then far outnumber the namesakes. Each of the pairs stands for so many matches.
    """
    is_linking = compared.records.other_start is not None
    many_per_record = _MANY_LINKS_PER_RECORD if is_linking else _MANY_MATCHES_PER_RECORD
    is_full_of_duplicates = match_counts.sum() > many_per_record * len(compared.records)
    by_name_count = match_counts @ _lack_confirmation(compared)
    return bool(is_full_of_duplicates and by_name_count > _FEW_MATCHES)


def share_only_a_name(compared: ComparedPairs) -> Flags:
    """Tell where the table has better ways to know a person than name and town, and none agrees.

    In a table without any, such a pair is held back if even the town or the like differs.
    """
    return compared.none() if compared.model.trusts_names else _lack_confirmation(compared)


def share_no_contact(compared: ComparedPairs) -> Flags:
    """Tell where no address, phone or e-mail is shared, and more differs than a move explains.

    That is a personal identifier, or else the address and the surname. With a name that many
    bear, the address and the e-mail are enough.
    """
    are_two = (compared.in_personal_ids() == Level.DIFFERENT).any(axis=0)
    has_another_email = compared.differ_in(Role.EMAIL) & _may_have_a_common_name(compared)
    has_moved = compared.differ_in(Role.ADDRESS)
    are_two |= has_moved & (compared.differ_in(Role.SURNAME) | has_another_email)
    return np.asarray(are_two & ~compared.agree_in(Role.ADDRESS, *UNIQUE_ROLES))


def _may_have_a_common_name(compared: ComparedPairs) -> Flags:
    """Tell where the table does not show the name to be rare. A small table never does."""
    shares = np.ones(compared.pairs.size)
    for role in PERSON_ROLES:
        if role in compared.records.roles:
            names = compared.records.fields[compared.records.roles.index(role)]
            counts = np.maximum(*compared.pairs.through(names.codes).through(names.counts))
            shares *= counts / max(names.filled_count, 1)
    return shares >= _LEAST_SHARE_OF_A_COMMON_NAME


def _lack_confirmation(compared: ComparedPairs) -> Flags:
    fields = compared.records.fields
    if not any(field.filled_count and field.role in _TELLING_ROLES for field in fields):
        return _differ_in_what_little_there_is(compared)

    def is_near(*roles: Role) -> Flags:
        levels = compared.in_roles(*roles)
        return np.asarray(((levels > Level.BLANK) & (levels <= Level.CLOSE)).any(axis=0))

    is_confirmed = is_near(Role.ORGANISATION, *UNIQUE_ROLES)
    is_confirmed |= compared.agree_in(Role.ADDRESS) & ~are_at_two_doors(compared)
    # Of a date that is spread over three columns, one part may be wrong.
    wrong_date_count = (compared.in_roles(Role.DATE) > Level.VARIANT).sum(axis=0)
    is_confirmed_by_date = is_near(Role.DATE) & (wrong_date_count <= 1)
    if _has_only_a_year(fields):
        is_confirmed_by_date &= ~compared.differ_in(Role.ADDRESS)
    is_confirmed |= is_confirmed_by_date
    is_confirmed |= agree(compared.in_roles(Role.TEXT)).sum(axis=0) > 1
    return np.asarray(~is_confirmed)


def _differ_in_what_little_there_is(compared: ComparedPairs) -> Flags:
    """Tell where the town differs, or some other field does and no two agree to make up for it."""
    differ = (compared.under_heading("city|town") == Level.DIFFERENT).any(axis=0)
    others = compared.in_roles(Role.CATEGORY, Role.TEXT, Role.POSTAL_CODE)
    differ |= (others == Level.DIFFERENT).any(axis=0) & (agree(others).sum(axis=0) < 2)
    return np.asarray(differ)


def _has_only_a_year(fields: tuple[Field, ...]) -> bool:
    """Tell whether the dates are years alone, one of which many namesakes share."""
    length = sum(field.mean_length for field in fields if field.role is Role.DATE)
    return round(length) <= len("yyyy")
