"""Telling a person's own identifier from one that a family shares, such as a policy number.

An identifier that agrees outweighs a name that differs, so a shared one would merge the family.
"""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.matching.arrays import Ints, codes_of, combined_codes
from dqs.matching.choosing.headings import has_word
from dqs.matching.preparing.fields import read_column
from dqs.matching.roles import MatchColumn, Role

_GROUP_WORDS = "household|family|policy|case|pin"
# Duplicates differ in their initial less often than this, even in Febrl's badly damaged sets.
_LEAST_SHARE_WITH_OTHER_INITIALS = 0.3
_FEWEST_PAIRS = 3
_MOST_HOLDERS = 12  # more make it a placeholder


def shared_identifiers(table: pa.Table, roles: Mapping[str, Role]) -> list[str]:
    """List the identifier columns of a table of people whose values belong to several of them."""
    identifiers = [name for name, role in roles.items() if role is Role.IDENTIFIER]
    names = [name for name, role in roles.items() if role in (Role.GIVEN_NAME, Role.FULL_NAME)]
    if not identifiers or not names:
        return []
    given = read_column(MatchColumn(names[0], roles[names[0]]), _texts(table, names[0])).fields[0]
    initials = codes_of(pc.utf8_slice_codeunits(given.values, 0, 1))[0][given.codes]
    return [
        name
        for name in identifiers
        if has_word(name, _GROUP_WORDS) or _is_shared(table, name, initials)
    ]


def _is_shared(table: pa.Table, name: str, initials: Ints) -> bool:
    codes = read_column(MatchColumn(name, Role.IDENTIFIER), _texts(table, name)).fields[0].codes
    is_filled = (codes > 0) & (initials > 0)
    codes, initials = codes[is_filled], initials[is_filled]
    is_plausible = np.bincount(codes)[codes] <= _MOST_HOLDERS
    codes, initials = codes[is_plausible], initials[is_plausible]
    pair_count = _pair_count(codes)
    differing_count = pair_count - _pair_count(combined_codes([codes, initials]))
    return differing_count >= max(_FEWEST_PAIRS, _LEAST_SHARE_WITH_OTHER_INITIALS * pair_count)


def _pair_count(groups: Ints) -> int:
    _, sizes = np.unique(groups, return_counts=True)
    return int(sizes @ (sizes - 1) // 2)


def _texts(table: pa.Table, name: str) -> pa.Array:
    return table[name].cast(pa.large_string()).combine_chunks()
