"""Excusing a conflict between two records of a person, where a third record accounts for it.

`Mjssy` and `MMelissa` seem to be two people until `Melissa` is seen to match both. A record that
lacks the field in dispute, or has only an initial in it, accounts for nothing.
"""

from dataclasses import replace

import numpy as np

from dqs.matching.arrays import Flags, Ints, Levels, Pairs, first_of_each
from dqs.matching.comparing.levels import FIRST_DISAGREEMENT, Level
from dqs.matching.known_names import all_given_names
from dqs.matching.preparing.records import Records
from dqs.matching.results import MATCHED_BITS
from dqs.matching.roles import Role
from dqs.matching.scoring import RULED_OUT_BITS, PairScorer, ScoredPairs
from dqs.matching.subject import SubjectKind


def without_bridged_conflicts(
    scored: ScoredPairs, scorer: PairScorer, record_of_node: Ints
) -> ScoredPairs:
    """Withdraw each conflict that the best match of one of its two nodes accounts for."""
    if scorer.model.subject.kind is not SubjectKind.PERSON:
        return scored
    disagrees = scored.levels >= FIRST_DISAGREEMENT
    chosen = np.flatnonzero(
        scored.is_conflict & disagrees.any(axis=0) & (scored.bits > RULED_OUT_BITS)
    )
    conflicts = scored.take(chosen)
    records = conflicts.pairs.through(record_of_node)
    best_matches = _best_matches(scored, len(record_of_node))

    is_bridged = np.zeros(len(chosen), bool)
    for nodes in conflicts.pairs:
        bridges = record_of_node[best_matches[nodes]]
        one, another = (scorer.score(Pairs(side, bridges).ascending()) for side in records)
        matches_both = np.minimum(one.bits, another.bits) >= MATCHED_BITS
        is_covered = _can_be_compared(one.levels) & _can_be_compared(another.levels)
        is_bridged |= matches_both & (is_covered | ~disagrees[:, chosen]).all(axis=0)
    is_bridged &= ~_have_two_real_names(scorer.records, records, conflicts.levels)

    is_conflict = scored.is_conflict.copy()
    is_conflict[chosen[is_bridged]] = False
    return replace(scored, is_conflict=is_conflict)


def _best_matches(scored: ScoredPairs, node_count: int) -> Ints:
    """Return each node's likeliest partner, or the node itself if it has none."""
    pairs = scored.pairs.take(np.argsort(-scored.bits, kind="stable"))
    nodes, partners = np.column_stack(pairs).ravel(), np.column_stack(pairs[::-1]).ravel()
    best = first_of_each(nodes)
    best_matches = np.arange(node_count)
    best_matches[nodes[best]] = partners[best]
    return best_matches


def _can_be_compared(levels: Levels) -> Flags:
    return np.asarray((levels != Level.BLANK) & (levels != Level.INITIAL))


def _have_two_real_names(records: Records, pairs: Pairs, levels: Levels) -> Flags:
    """Tell where people bear both given names. `Mari` does not make Mario and Maria one."""
    are_two = np.zeros(pairs.size, bool)
    for field, field_levels in zip(records.fields, levels, strict=True):
        if field.role is Role.GIVEN_NAME:
            are_real = [
                all(name.partition(" ")[0] in all_given_names() for name in names)
                for names in field.texts_of(pairs)
            ]
            are_two |= (field_levels >= FIRST_DISAGREEMENT) & np.array(are_real, bool)
    return are_two
