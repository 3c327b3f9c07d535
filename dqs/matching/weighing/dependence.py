"""Finding the fields that go together, such as a town and its ZIP code.

If each were counted in full, living in the same place would count twice, and in a large table that
is enough to merge namesakes. Two fields go together if strangers who agree in one of them agree in
the other far more often than chance would have it.
"""

from itertools import permutations

import numpy as np

from dqs.matching.arrays import Flags, Ints, Levels, Pairs, joined_pairs, stable_order
from dqs.matching.comparing.levels import FIRST_DISAGREEMENT, Level
from dqs.matching.comparing.records import RecordComparer
from dqs.matching.model import Dependence
from dqs.matching.preparing.fields import Field
from dqs.matching.roles import Role
from dqs.matching.subject import PERSON_ROLES, Subject

_MOST_RECORDS = 100_000
_PAIRS_IN_ALL = 30_000
_FEWEST_SIGHTINGS = 5
_LEAST_JOINT_SHARE = 0.05
_LEAST_LIFT = 1.5
_PERSONAL_ROLES = (*PERSON_ROLES, Role.DATE, Role.IDENTIFIER, Role.EMAIL)
# Badly damaged duplicates pass for strangers, and they agree in everything else. So strangers must
# be this share of the pairs that agree, and a larger one where much evidence is at stake.
_LEAST_STRANGER_SHARE = 0.05
_LEAST_STRANGER_SHARE_IF_PERSONAL = 0.6


def find_dependences(comparer: RecordComparer, subject: Subject) -> tuple[Dependence, ...]:
    """List the pairs of fields that go together."""
    fields = comparer.records.fields
    personal = {i for i, field in enumerate(fields) if field.role in _PERSONAL_ROLES}
    personal.update(subject.name_fields)
    sample = np.random.default_rng(0).permutation(len(comparer.records))[:_MOST_RECORDS]
    agreeing = [_pairs_that_agree(field, sample, _PAIRS_IN_ALL // len(fields)) for field in fields]
    ends = np.cumsum([pairs.size for pairs in agreeing])
    levels_given = np.split(comparer.levels(joined_pairs(*agreeing)), ends[:-1], axis=1)

    joint_shares: dict[tuple[int, int], float] = {}
    for known, other in permutations(range(len(fields)), 2):
        roles = {fields[known].role, fields[other].role}
        if Role.SURNAME in roles and len(roles) > 1:
            continue  # what goes with a surname is a family, which is a rival explanation
        share = _joint_share(levels_given[known], known, other, personal)
        if share >= max(_LEAST_JOINT_SHARE, _LEAST_LIFT * fields[other].chance_of_equality):
            both = (min(known, other), max(known, other))
            joint_shares[both] = max(share, joint_shares.get(both, 0))
    return tuple(
        Dependence(first, second, round(float(np.log2(1 / share)), 2))
        for (first, second), share in sorted(joint_shares.items())
    )


def _pairs_that_agree(field: Field, shuffled_records: Ints, most: int) -> Pairs:
    """Draw pairs of records that have the same value in a field."""
    ordered = shuffled_records[stable_order(field.codes[shuffled_records])]
    neighbours = Pairs(ordered[:-1], ordered[1:])
    first, second = neighbours.through(field.codes)
    agreeing = np.flatnonzero((first == second) & (first > 0))
    return neighbours.take(agreeing[:: len(agreeing) // most + 1])


def _joint_share(levels: Levels, known: int, other: int, personal: set[int]) -> float:
    """Return how often strangers who agree in `known` agree in `other`, or 0 if that is unclear."""
    if np.count_nonzero(levels[other] == Level.SAME) < _FEWEST_SIGHTINGS:
        return 0  # in a wide table, this settles most pairs of fields
    levels = levels[:, levels[other] != Level.BLANK]
    strangers = _are_strangers(levels[sorted(personal - {known, other})])
    agreeing_count = np.sum(strangers & (levels[other] == Level.SAME))
    least_share = _LEAST_STRANGER_SHARE
    if {known, other} & personal:
        least_share = _LEAST_STRANGER_SHARE_IF_PERSONAL
    if agreeing_count < _FEWEST_SIGHTINGS or strangers.mean() < least_share:
        return 0
    return float(agreeing_count / strangers.sum())


def _are_strangers(personal_levels: Levels) -> Flags:
    """Tell which pairs disagree in one of the fields, and agree in none of them."""
    disagrees = personal_levels >= FIRST_DISAGREEMENT
    agrees = (personal_levels != Level.BLANK) & ~disagrees
    return np.asarray(disagrees.any(axis=0) & ~agrees.any(axis=0))
