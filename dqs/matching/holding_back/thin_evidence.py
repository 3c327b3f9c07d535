"""The pairs that have too little in common to identify anybody."""

import numpy as np

from dqs.matching.arrays import Flags
from dqs.matching.comparing.levels import Level
from dqs.matching.holding_back.compared import UNIQUE_ROLES, ComparedPairs, agree
from dqs.matching.holding_back.doors import is_a_list_of_addresses
from dqs.matching.roles import Role

# Sharing one of so few values, such as a sex or a state, narrows little down.
_MOST_VALUES_OF_A_VAGUE_CATEGORY = 60


def rest_on_too_little(compared: ComparedPairs) -> Flags:
    """Tell which pairs share no more than, say, `John` and a town."""
    fields, levels = compared.records.fields, compared.levels
    if len(fields) == 1:
        return np.asarray(levels[0] != Level.SAME)
    is_filled = [field.filled_count > 0 for field in fields]
    is_identified = (levels[is_filled] == Level.SAME).all(axis=0)
    is_identified |= compared.are_same_in(*UNIQUE_ROLES)
    if is_a_list_of_addresses(compared):
        is_identified |= np.isin(compared.in_roles(Role.ADDRESS)[0], [Level.SAME, Level.VARIANT])

    agrees = agree(levels) & (levels != Level.INITIAL)
    telling_count = agrees[[field.role is not Role.CATEGORY for field in fields]].sum(axis=0)
    rare_categories = [
        field.role is Role.CATEGORY and len(field.values) > _MOST_VALUES_OF_A_VAGUE_CATEGORY
        for field in fields
    ]
    has_rare_category = agrees[rare_categories].any(axis=0)
    is_corroborated = (telling_count > 0) & has_rare_category & (agree(levels).sum(axis=0) > 2)
    return np.asarray(~is_identified & (telling_count < 2) & ~is_corroborated)
