"""The signs that two street lines which are much alike lead to two doors."""

import re

import numpy as np

from dqs.matching.arrays import Flags
from dqs.matching.comparing.levels import Level
from dqs.matching.holding_back.compared import ComparedPairs
from dqs.matching.roles import Role
from dqs.matching.subject import SubjectKind

_UNIT_HEADING = "^(unit|apt|apartment|flat|suite)( number| no)?$"
# These are as `address_form` writes them.
_STREET_KIND = re.compile(r"\b(st|ave|rd|dr|ln|ct|pl|blvd|way|ter|cir|pkwy|cres|sq|trl|close)\b")
_DOOR_NUMBER = re.compile(r"\bunit \S+|\b\d{1,4}[a-z]?\b")  # a longer one is a postal code


def are_at_two_doors(compared: ComparedPairs) -> Flags:
    """Tell where one street line is two addresses: in two flats, or in two towns.

    If the postal codes differ, the towns are taken to differ unless the records show otherwise.
    """
    may_be_two_towns = compared.differ_in(Role.CATEGORY) | ~compared.agree_in(Role.CATEGORY)
    are_in_two_towns = compared.differ_in(Role.POSTAL_CODE) & may_be_two_towns
    are_in_two_flats = (compared.under_heading(_UNIT_HEADING) == Level.DIFFERENT).any(axis=0)
    return np.asarray(are_in_two_towns | are_in_two_flats)


def are_on_two_kinds_of_street(compared: ComparedPairs) -> Flags:
    """Tell where the addresses are like `12 Park Ave` and `12 Park St`."""
    differ = compared.none()
    for position, role in enumerate(compared.records.roles):
        if role is Role.ADDRESS:
            is_unequal = compared.levels[position] > Level.SAME
            differ |= compared.read(position, is_unequal, _have_two_street_kinds)
    return differ


def is_a_list_of_addresses(compared: ComparedPairs) -> bool:
    """Tell whether the address is all that the table's records have to be known by."""
    is_unnamed = compared.model.subject.kind is SubjectKind.UNNAMED
    return is_unnamed and compared.records.roles.count(Role.ADDRESS) == 1


def may_be_two_listed_addresses(compared: ComparedPairs) -> Flags:
    """Tell where two entries in a list of addresses may be two doors.

    With nobody's name to go by, a building is not its flat, and number 12 is not 12 1/2.
    """
    if not is_a_list_of_addresses(compared):
        return compared.none()
    position = compared.records.roles.index(Role.ADDRESS)
    is_unequal = compared.levels[position] > Level.SAME
    are_two = compared.read(position, is_unequal, _have_other_door_numbers)
    are_two |= are_on_two_kinds_of_street(compared) | are_at_two_doors(compared)
    return are_two & ~compared.are_same_in(Role.PHONE, Role.EMAIL, Role.IDENTIFIER)


def _have_two_street_kinds(address: str, other_address: str) -> bool:
    kinds, other_kinds = (set(_STREET_KIND.findall(text)) for text in (address, other_address))
    return bool(kinds - other_kinds and other_kinds - kinds)


def _have_other_door_numbers(address: str, other_address: str) -> bool:
    return sorted(_DOOR_NUMBER.findall(address)) != sorted(_DOOR_NUMBER.findall(other_address))
