"""Choosing the pairs to compare, in time and memory that grow in step with the table.

Records that share a key form a block, and the pairs of the smallest blocks are taken until a budget
is spent. Each pair then gets support from every block that it is in, the more the smaller the
block, and the best supported pairs are kept. This is the meta-blocking of Papadakis and others,
"Meta-blocking: taking entity resolution to the next level" (2014). Unlike there, the rare values
that a pair shares count too, since the records of a large cluster are only in large blocks.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from dqs.matching.arrays import Floats, Ints, Pairs, run_bounds, unpacked
from dqs.matching.preparing.fields import Field
from dqs.matching.preparing.records import Records
from dqs.matching.roles import Role
from dqs.matching.searching.blocking_keys import KeyMaker, blocking_keys, most_telling
from dqs.matching.searching.blocks import block_pairs
from dqs.matching.searching.neighbours import sorted_neighbours
from dqs.matching.subject import Subject
from dqs.matching.threads import in_threads

_ALL_PAIRS_UP_TO = 50_000
# Budgets are in pairs for each record. They were chosen on the historical set and on the tables of
# the speed benchmark. A small table can afford to count as one of this size.
_SMALLEST_BUDGETED_TABLE = 200_000
_SMALLEST_BUDGETED_CELLS = 2_000_000  # the pairs of a wide table cost more
_BUDGET_OF_A_KEY = 0.6
_BUDGET_OF_PARTS = 12
_BUDGET_OF_CANDIDATES = 2
_MOST_CANDIDATES_PER_RECORD = 30
_MOST_CANDIDATES_PER_LINKED_RECORD = 200
_OBVIOUS_SHARE = 0.4
_MOST_BUDGET_GROWTH = 3
_SUPPORT_BITS = 12
_FULL_SUPPORT = 2**_SUPPORT_BITS - 1
_CROWD_OF_A_NEIGHBOUR = 20  # being neighbours counts like sharing a block of this size
_MERIT_PER_SHARED_BIT = 0.3  # doubling a pair's support adds a merit of 1
_STEPS_PER_MERIT = 16
# A town, its state and its ZIP code go together, so only the rarest of them counts.
_PLACE_ROLES = (Role.CATEGORY, Role.POSTAL_CODE)
_PAIRS_AT_ONCE = 30_000


def find_candidates(records: Records, subject: Subject) -> Pairs:
    """Return distinct pairs, the lower record first, among which nearly all matches are."""
    if records.pair_count <= _ALL_PAIRS_UP_TO:
        return records.all_pairs()
    searches = [
        partial(_neighbour_pairs, records, subject, backwards=True),
        partial(_neighbour_pairs, records, subject, backwards=False),
        *(partial(_key_pairs, records, maker) for maker in blocking_keys(records, subject)),
    ]
    pairs, supports = _summed(in_threads(lambda search: search(), searches))
    budget = _candidate_budget(records)
    if pairs.size <= budget:
        return pairs

    fields = most_telling(records.fields, subject)
    shared_bits = _shared_bits(fields, pairs)
    # Pairs that share many of their values must not crowd out those that have a few errors.
    bits_of_a_record = sum(-np.log2(field.chance_of_equality) for field in fields)
    obvious_count = int(np.sum(shared_bits >= _OBVIOUS_SHARE * bits_of_a_record))
    budget = min(budget + obvious_count, _MOST_BUDGET_GROWTH * budget, pairs.size)
    return _best(records, pairs, np.log2(supports) + _MERIT_PER_SHARED_BIT * shared_bits, budget)


def _budgeted_size(records: Records) -> int:
    affordable_size = min(_SMALLEST_BUDGETED_TABLE, _SMALLEST_BUDGETED_CELLS // len(records.fields))
    return max(len(records), affordable_size)


def _candidate_budget(records: Records) -> int:
    return min(
        _BUDGET_OF_CANDIDATES * _budgeted_size(records),
        _MOST_CANDIDATES_PER_RECORD * len(records),
        _MOST_CANDIDATES_PER_LINKED_RECORD * (records.other_start or len(records)),
    )


def _key_pairs(records: Records, make_keys: KeyMaker) -> Ints:
    keys = make_keys()
    budget = _budgeted_size(records) * (_BUDGET_OF_PARTS if keys.are_parts else _BUDGET_OF_A_KEY)
    return _with_support(*block_pairs(records, keys, budget))


def _neighbour_pairs(records: Records, subject: Subject, *, backwards: bool) -> Ints:
    neighbours = sorted_neighbours(records, subject, backwards=backwards)
    return _with_support(neighbours, _CROWD_OF_A_NEIGHBOUR)


def _with_support(pairs: Pairs, crowds: Ints | int) -> Ints:
    """Pack each pair and its support into one integer."""
    return np.asarray((pairs.packed() << _SUPPORT_BITS) | np.maximum(_FULL_SUPPORT // crowds, 1))


def _summed(supported_pairs: list[Ints]) -> tuple[Pairs, Ints]:
    """Return the distinct pairs, and the support that each has from all its blocks."""
    packed = np.concatenate(supported_pairs)
    supported_pairs.clear()  # to free their memory
    packed.sort()
    single_supports = (packed & _FULL_SUPPORT).astype(np.int32)
    packed >>= _SUPPORT_BITS
    starts, _ = run_bounds(packed)
    return unpacked(packed[starts]), np.add.reduceat(single_supports, starts, dtype=np.int32)


def _shared_bits(fields: Sequence[Field], pairs: Pairs) -> Floats:
    """Sum the rarity of the values that each pair has in common."""
    # With a record's codes side by side in memory, one look-up fetches them all.
    codes = np.column_stack([field.codes.astype(np.int32) for field in fields])

    def bits_from(start: int) -> Floats:
        chunk = pairs.take(slice(start, start + _PAIRS_AT_ONCE))
        bits, place_bits = np.zeros(chunk.size), np.zeros(chunk.size)
        first, second = (codes.take(records, axis=0) for records in chunk)
        agrees = (first == second) & (first > 0)
        for position, field in enumerate(fields):
            agreeing = np.flatnonzero(agrees[:, position])
            rarities = np.log2(field.filled_count / field.counts[first[agreeing, position]])
            if field.role in _PLACE_ROLES:
                place_bits[agreeing] = np.maximum(place_bits[agreeing], rarities)
            else:
                bits[agreeing] += rarities
        return bits + place_bits

    return np.concatenate(in_threads(bits_from, range(0, pairs.size, _PAIRS_AT_ONCE)))


def _best(records: Records, pairs: Pairs, merits: Floats, budget: int) -> Pairs:
    """Keep the pairs that have the most merit, and the best of each record that seeks a match."""
    # With its position added, no two pairs have the same rank, so ties cannot exceed the budget.
    ranks = (merits * _STEPS_PER_MERIT).astype(np.int64) * pairs.size + np.arange(pairs.size)
    best_ranks = np.full(len(records), -1)
    np.maximum.at(best_ranks, pairs.first, ranks)
    if records.other_start is None:
        np.maximum.at(best_ranks, pairs.second, ranks)
    is_kept = ranks >= np.partition(ranks, -budget)[-budget]
    is_kept[best_ranks[best_ranks >= 0] % pairs.size] = True
    return pairs.take(is_kept)
