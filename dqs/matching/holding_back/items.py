"""The signs that two records are two orders, cars or variants, although much else agrees."""

import numpy as np

from dqs.matching.arrays import Flags
from dqs.matching.choosing.headings import has_word
from dqs.matching.comparing.levels import Level
from dqs.matching.holding_back.compared import ComparedPairs
from dqs.matching.roles import Role
from dqs.matching.subject import CONTACT_ROLES

_VARIANT_HEADING = "variant|variation|size|colou?r|flavou?r|strength|dose|dosage|capacity|pack"


def share_no_item(compared: ComparedPairs) -> Flags:
    """Tell where the table has items, such as order numbers, and none of them agrees."""
    if Role.ITEM not in compared.records.roles:
        return compared.none()
    return ~compared.agree_in(Role.ITEM)


def differ_in_an_item(compared: ComparedPairs) -> Flags:
    """Tell where an item differs, if only by a character."""
    return np.asarray((compared.in_roles(Role.ITEM) > Level.VARIANT).any(axis=0))


def differ_in_a_serial_number(compared: ComparedPairs) -> Flags:
    """Tell where things without a name or an owner differ in an identifier.

    The laptops of one order differ only in the last digit of their serial numbers.
    """
    if set(CONTACT_ROLES) & set(compared.records.roles):
        return compared.none()
    return np.asarray((compared.in_roles(Role.IDENTIFIER) > Level.VARIANT).any(axis=0))


def are_two_variants(compared: ComparedPairs) -> Flags:
    """Tell where two things of one table differ in a column such as `Size` or `Colour`."""
    are_two = compared.none()
    if compared.records.other_start is not None:
        return are_two  # each of two tables has its own words for a size
    for position, field in enumerate(compared.records.fields):
        is_name = position in compared.model.subject.name_fields
        if has_word(field.column, _VARIANT_HEADING) and not is_name:
            levels = compared.levels[position]
            are_two |= levels > Level.TYPO
            are_two |= compared.read(position, levels == Level.TYPO, _differ_in_a_mark)
    return are_two


def _differ_in_a_mark(text: str, other_text: str) -> bool:
    """Tell `2 Pack` and `6 Pack`, or `Type A` and `Type C`, from `Black` and `Blak`."""
    words = set(text.split()) ^ set(other_text.split())
    return any(len(word) <= len("xxl") or not word.isalpha() for word in words)
