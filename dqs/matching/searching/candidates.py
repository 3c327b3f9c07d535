"""Choosing the pairs to compare, in time and memory that grow in step with the table.

Records that share a key form a block, and the pairs of the smallest blocks are taken until a budget
is spent. Each pair then gets support from every block that it is in, the more the smaller the
block, and the best supported pairs are kept. This is the meta-blocking of Papadakis and others,
"Meta-blocking: taking entity resolution to the next level" (2014). Neighbours in sorted order are
added, as in Hernández and Stolfo, "The merge/purge problem for large databases" (1995), so that a
cluster too large for any block still hangs together.
"""

import numpy as np
import pyarrow.compute as pc

from dqs.matching.arrays import (
    RECORD_BITS,
    Ints,
    Pairs,
    codes_of,
    combined_codes,
    joined_pairs,
    ranks_of,
    run_bounds,
    unpacked,
)
from dqs.matching.preparing.records import Records
from dqs.matching.searching.blocking_keys import Keys, blocking_keys
from dqs.matching.subject import Subject
from dqs.similarity.arrays import joined_ranges, sorted_distinct

_ALL_PAIRS_UP_TO = 50_000
# Budgets are in pairs for each record. A small table can afford to count as one of this size.
_SMALLEST_BUDGETED_TABLE = 150_000
_BUDGET_OF_A_KEY = 0.4
_BUDGET_OF_PARTS = 12
_BUDGET_OF_CANDIDATES = 2
_MOST_CANDIDATES_PER_RECORD = 30
# In a block that is over the budget but not over this size, a record still meets one other.
_LARGEST_CHAINED_BLOCK = 12
_SUPPORT_BITS = 12
_FULL_SUPPORT = 2**_SUPPORT_BITS - 1


def find_candidates(records: Records, subject: Subject) -> Pairs:
    """Return distinct pairs, the lower record first, among which nearly all matches are."""
    if records.pair_count <= _ALL_PAIRS_UP_TO:
        return records.all_pairs()
    budgeted_size = max(len(records), _SMALLEST_BUDGETED_TABLE)
    supported_pairs = [
        _block_pairs(records, keys, budgeted_size) for keys in blocking_keys(records, subject)
    ]
    budget = min(_BUDGET_OF_CANDIDATES * budgeted_size, _MOST_CANDIDATES_PER_RECORD * len(records))
    best = _best_supported(supported_pairs, len(records), budget)
    return joined_pairs(best, *_sorted_neighbours(records, subject)).distinct()


def _block_pairs(records: Records, keys: Keys, budgeted_size: int) -> Ints:
    """Return the pairs of the smallest blocks, each packed with its support into one integer."""
    members, blocks = _sorted_into_blocks(records, keys)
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

    budget = budgeted_size * (_BUDGET_OF_PARTS if keys.are_parts else _BUDGET_OF_A_KEY)
    pairs_up_to_crowd = np.cumsum(np.bincount(crowds, partner_counts))
    largest_crowd = max(int(np.searchsorted(pairs_up_to_crowd, budget, "right")) - 1, 1)
    is_over_budget = crowds > largest_crowd
    partner_counts[is_over_budget] = np.minimum(partner_counts[is_over_budget], 1)
    partner_counts[is_over_budget & (crowds >= _LARGEST_CHAINED_BLOCK)] = 0

    partners = members[joined_ranges(first_partners, partner_counts)]
    pairs = Pairs(np.repeat(members, partner_counts), partners)
    supports = np.maximum(_FULL_SUPPORT // np.repeat(crowds, partner_counts), 1)
    return np.asarray((pairs.packed() << _SUPPORT_BITS) | supports)


def _sorted_into_blocks(records: Records, keys: Keys) -> tuple[Ints, Ints]:
    """Sort the records by their key, and return them with the number of each one's block."""
    partitions = records.partitions[keys.records]
    can_match = partitions >= 0
    blocks = combined_codes([keys.keys[can_match], partitions[can_match]])
    if blocks.max(initial=0) >= 2 ** (63 - RECORD_BITS):
        blocks = ranks_of(blocks)
    blocks, members = unpacked(sorted_distinct(Pairs(blocks, keys.records[can_match]).packed()))
    return members, blocks


def _best_supported(supported_pairs: list[Ints], record_count: int, budget: int) -> Pairs:
    """Keep the pairs that have the most support, and the best pair of every record."""
    packed = np.concatenate([np.zeros(0, np.int64), *supported_pairs])
    supported_pairs.clear()
    packed.sort()
    single_supports = (packed & _FULL_SUPPORT).astype(np.int32)
    packed >>= _SUPPORT_BITS
    starts, _ = run_bounds(packed)
    pairs = unpacked(packed[starts])
    if pairs.size <= budget:
        return pairs

    supports = np.add.reduceat(single_supports, starts, dtype=np.int64)
    # With its position added, no two pairs have the same merit, so ties cannot exceed the budget.
    merits = supports * pairs.size + np.arange(pairs.size)
    best_merits = np.zeros(record_count, np.int64)
    np.maximum.at(best_merits, pairs.first, merits)
    np.maximum.at(best_merits, pairs.second, merits)
    is_kept = merits >= np.partition(merits, -budget)[-budget]
    is_kept[best_merits[best_merits > 0] % pairs.size] = True
    return pairs.take(is_kept)


def _sorted_neighbours(records: Records, subject: Subject) -> list[Pairs]:
    """Pair records that are neighbours when sorted by their name, read forwards and backwards."""
    names = [records.fields[position] for position in subject.name_fields] or records.fields[:1]
    forwards = [field.codes for field in names]
    backwards = [codes_of(pc.utf8_reverse(field.values))[0][field.codes] for field in names[::-1]]
    neighbours = []
    for sort_codes in (forwards, backwards):
        order = np.argsort(combined_codes([records.partitions + 1, *sort_codes]), kind="stable")
        pairs = Pairs(order[:-1], order[1:]).ascending()
        if records.other_start is not None:
            pairs = _with_nearest_of_other(order, records.other_start)
        neighbours.append(pairs)
    return neighbours


def _with_nearest_of_other(order: Ints, other_start: int) -> Pairs:
    """Pair each record of the first table with the other table's records before and after it."""
    places, other_places = np.flatnonzero(order < other_start), np.flatnonzero(order >= other_start)
    following = np.searchsorted(other_places, places)
    nearest = np.clip(np.concatenate([following - 1, following]), 0, len(other_places) - 1)
    return Pairs(np.tile(order[places], 2), order[other_places[nearest]])
