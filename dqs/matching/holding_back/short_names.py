"""Leaving `J Stone` to a person if Jane and John both fit, or `Chris` if two longer names do.

The weights alone would give it to the one whose name is rarer, or who is not called `Sr`.
"""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from dqs.matching.arrays import Flags, Pairs, first_of_each
from dqs.matching.comparing.levels import FIRST_DISAGREEMENT, Level, levels_of
from dqs.matching.known_names import sex_by_given_name
from dqs.matching.results import MATCHED_BITS, POSSIBLE_BITS
from dqs.matching.roles import Role
from dqs.matching.scoring import HELD_BACK_BITS, PairScorer, ScoredPairs

_SHORTENED_LEVELS = [Level.VARIANT, Level.CLOSE, Level.INITIAL]


def without_ambiguous_names(scored: ScoredPairs, scorer: PairScorer) -> ScoredPairs:
    """Hold back the matches of a short name that fits two people equally in all other fields."""
    records = scorer.records
    if Role.GIVEN_NAME not in records.roles:
        return scored
    position = records.roles.index(Role.GIVEN_NAME)
    names = records.fields[position]
    is_shortened = np.isin(scored.levels[position], _SHORTENED_LEVELS)
    chosen = np.flatnonzero(is_shortened & (scored.bits >= POSSIBLE_BITS))
    chosen = chosen[np.argsort(-scored.bits[chosen], kind="stable")]
    pairs, levels = scored.pairs.take(chosen), scored.levels[:, chosen]
    lengths = pairs.through(names.codes).through(np.asarray(pc.utf8_length(names.values)))
    short, long = np.where(lengths.first < lengths.second, pairs, pairs[::-1])
    fits = (levels > Level.BLANK).sum(axis=0) - 2 * (levels >= FIRST_DISAGREEMENT).sum(axis=0)

    best_by_record = np.zeros(len(records), np.int64)
    best_pairs = first_of_each(short)
    best_by_record[short[best_pairs]] = best_pairs
    best = best_by_record[short]
    is_rival = (names.codes[long] != names.codes[long[best]]) & (fits >= fits[best])
    is_rival &= scored.bits[chosen[best]] >= MATCHED_BITS
    is_rival[is_rival] = _are_two_people(scorer, Pairs(long[best], long).take(is_rival), position)

    ambiguous = chosen[np.isin(short, short[is_rival])]
    bits = scored.bits.copy()
    bits[ambiguous] = np.minimum(bits[ambiguous], HELD_BACK_BITS)
    return replace(scored, bits=bits)


def _are_two_people(scorer: PairScorer, pairs: Pairs, position: int) -> Flags:
    """Tell where the given names are two well-known ones, and no date makes them one person's."""
    names = scorer.records.fields[position]
    levels = scorer.comparer.levels(pairs)
    are_two = levels[position] >= FIRST_DISAGREEMENT
    are_two &= (levels_of(levels, scorer.records.roles, Role.DATE) != Level.SAME).all(axis=0)
    for codes in pairs.through(names.codes):
        first_names = [name.split()[0] for name in names.values.take(codes).to_pylist()]
        are_two &= np.array([name in sex_by_given_name() for name in first_names], bool)
    return np.asarray(are_two)
