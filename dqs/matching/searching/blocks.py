"""Pairing the records that share a key. The smallest blocks are paired until a budget is spent."""

import numpy as np

from dqs.matching.arrays import RECORD_BITS, Ints, Pairs, run_bounds, unpacked
from dqs.matching.preparing.records import Records
from dqs.matching.searching.blocking_keys import Keys
from dqs.similarity.arrays import extend_hashes, joined_ranges, sorted_distinct

# In a block that is over the budget but not over this size, a record still meets one other.
_LARGEST_CHAINED_BLOCK = 50
_RECORD_MASK = np.uint64(2**RECORD_BITS - 1)


def block_pairs(records: Records, keys: Keys, budget: float) -> tuple[Pairs, Ints]:
    """Return pairs that share a key, and the crowd of each: how many partners the key offers."""
    blocks, members = _sorted_into_blocks(records, keys)
    starts, sizes = run_bounds(blocks)
    ends = np.repeat(starts + sizes, sizes)
    if records.other_start is None:
        first_partners = np.arange(1, len(members) + 1)
        crowds = np.repeat(sizes - 1, sizes)
    else:
        is_of_other = members >= records.other_start
        others_before = np.append(0, np.cumsum(is_of_other))
        crowds = np.repeat(others_before[starts + sizes] - others_before[starts], sizes)
        first_partners = np.where(is_of_other, ends, ends - crowds)
    partner_counts = ends - first_partners

    pairs_up_to_crowd = np.cumsum(np.bincount(crowds, partner_counts))
    largest_crowd = max(int(np.searchsorted(pairs_up_to_crowd, budget, "right")) - 1, 1)
    is_over_budget = crowds > largest_crowd
    partner_counts[is_over_budget] = np.minimum(partner_counts[is_over_budget], 1)
    partner_counts[is_over_budget & (crowds >= _LARGEST_CHAINED_BLOCK)] = 0

    partners = members[joined_ranges(first_partners, partner_counts)]
    return Pairs(np.repeat(members, partner_counts), partners), np.repeat(crowds, partner_counts)


def _sorted_into_blocks(records: Records, keys: Keys) -> Pairs:
    """Return the block and the number of each record that shares its key, sorted by both.

    A block is known by the high bits of a hash. When two keys have the same, which is rare, a few
    more pairs are compared.
    """
    members, hashes = keys.records, keys.hashes
    if records.partitions.any():
        partitions = records.partitions[members]
        can_match = partitions >= 0
        members = members[can_match]
        hashes = extend_hashes(hashes, partitions.view(np.uint64))[can_match]
    packed = (hashes & ~_RECORD_MASK).view(np.int64) | members
    entries = unpacked(sorted_distinct(packed) if keys.are_parts else np.sort(packed))

    is_like_next = entries.first[:-1] == entries.first[1:]
    is_shared = np.zeros(entries.size, bool)
    is_shared[:-1] = is_like_next
    is_shared[1:] |= is_like_next
    return entries.take(np.flatnonzero(is_shared))
