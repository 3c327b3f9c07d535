"""The evidence that each field gives about each pair, in bits.

Sharing a rare value is stronger evidence than sharing a common one. This follows Winkler,
"Frequency-based matching in the Fellegi-Sunter model of record linkage" (2000).
"""

from collections.abc import Sequence

import numpy as np

from dqs.matching.arrays import Floats, Levels, Pairs
from dqs.matching.comparing.levels import FIRST_DISAGREEMENT, Level
from dqs.matching.model import FieldWeights, MatchModel
from dqs.matching.preparing.fields import Field
from dqs.matching.roles import Role
from dqs.matching.subject import PERSON_ROLES, SubjectKind

# Up to this many records with one value may well all be duplicates of one another.
_USUAL_CLUSTER = 6
_NEAR_LEVELS = np.isin(list(Level), [Level.VARIANT, Level.TYPO, Level.CLOSE])
# Each of these is a weaker likeness than the one before, and may not weigh more.
_FADING_LEVELS = [Level.CLOSE, Level.ALIKE, Level.FAINT]
# How far the rarity of a value may move the weight of a near miss, in bits.
_NEAR_RARITY_RANGE = (-4, 3)
# A mistyped name is one of about this many likely slips.
_LIKELY_SLIPS = 30
_MOST_AGAINST_FROM_VAGUE_FIELDS = -12
_HOME_ROLES = (Role.ADDRESS, Role.POSTAL_CODE, Role.PHONE)
_ROLES_KEPT_IN_A_MOVE = (Role.DATE, Role.EMAIL, Role.IDENTIFIER)


def rarity_bits(model: MatchModel, fields: Sequence[Field], pairs: Pairs, levels: Levels) -> Floats:
    """Return what the rarity of the values adds to the weight of each field's level."""
    bits = np.zeros(levels.shape)
    for position, (field, weights) in enumerate(zip(fields, model.fields, strict=True)):
        is_near = _NEAR_LEVELS[levels[position]]
        is_same = levels[position] == Level.SAME
        agreeing = np.flatnonzero(is_near | is_same)
        counts = pairs.take(agreeing).through(field.codes).through(field.counts)
        frequencies = _frequencies(field, weights, np.maximum(*counts))
        rarities = np.log2(weights.by_chance[Level.SAME] / frequencies)
        near_rarities = np.clip(rarities, *_NEAR_RARITY_RANGE)
        if field.role in PERSON_ROLES:
            level_chances = np.take(weights.by_chance, levels[position, agreeing])
            limits = _limits_for_two_names(field, np.minimum(*counts), level_chances)
            is_slip = levels[position, agreeing] != Level.VARIANT
            near_rarities[is_slip] = np.minimum(near_rarities, limits)[is_slip]
        bits[position, agreeing] = np.where(is_same[agreeing], rarities, near_rarities)
    return bits


def _frequencies(field: Field, weights: FieldWeights, counts: np.ndarray) -> Floats:
    """Estimate how often a stranger has a value, given how many records of the table have it."""
    total = max(field.filled_count, 1)
    if_duplicates = np.maximum(counts - 1, 1) / weights.value_count
    return np.asarray(np.maximum(if_duplicates, (counts - _USUAL_CLUSTER) / total))


def _limits_for_two_names(field: Field, rarer_counts: np.ndarray, level_chances: Floats) -> Floats:
    """Limit the weight of a slip that is itself a common name, as Maier is beside Meier."""
    frequencies = np.maximum(rarer_counts - _USUAL_CLUSTER, 1e-9) / max(field.filled_count, 1)
    return np.asarray(np.log2(level_chances / (_LIKELY_SLIPS * frequencies)))


def level_bits(weights: FieldWeights) -> Floats:
    """Return the weight of each `Level` of a field. A plain disagreement never counts in favour."""
    bits = np.log2(np.divide(weights.in_matches, weights.by_chance))
    bits[_FADING_LEVELS] = np.minimum.accumulate(bits[_FADING_LEVELS])
    bits[Level.DIFFERENT :] = np.minimum(bits[Level.DIFFERENT :], 0)
    return np.asarray(bits)


def field_bits(model: MatchModel, levels: Levels, rarities: Floats) -> Floats:
    """Return a row for each field, which has its evidence about each pair."""
    bits = rarities.copy()
    for position, weights in enumerate(model.fields):
        bits[position] += level_bits(weights)[levels[position]]
    for dependence in model.dependences:
        first, second = bits[dependence.first], bits[dependence.second]
        first_is_weaker = first < second
        np.minimum(first, dependence.most_bits, out=first, where=first_is_weaker)
        np.minimum(second, dependence.most_bits, out=second, where=~first_is_weaker)
    if model.subject.kind is SubjectKind.PERSON:
        _count_a_move_once(model, levels, bits)
    if model.subject.kind is not SubjectKind.NAMED_THING:
        _limit_vague_fields(model, bits)
    return bits


def _limit_vague_fields(model: MatchModel, bits: Floats) -> None:
    """Keep a hundred columns of orders or answers from outweighing a name and an address."""
    is_vague = np.array([field.role in (Role.CATEGORY, Role.TEXT) for field in model.fields])
    is_vague[list(model.subject.name_fields)] = False
    against = np.minimum(bits[is_vague].sum(axis=0), _MOST_AGAINST_FROM_VAGUE_FIELDS)
    bits[is_vague] *= _MOST_AGAINST_FROM_VAGUE_FIELDS / against


def _count_a_move_once(model: MatchModel, levels: Levels, bits: Floats) -> None:
    """Let a street, town, postal code and phone that all differ count as one difference.

    A name alone cannot tell somebody who moved from a namesake, so the pair must also share
    something that people take with them, such as a birth date.
    """
    roles = [field.role for field in model.fields]
    home = {position for position, role in enumerate(roles) if role in _HOME_ROLES}
    linked = [{dependence.first, dependence.second} for dependence in model.dependences]
    towns = {i for both in linked if both & home for i in both if roles[i] is Role.CATEGORY}
    if not home:
        return
    kept = levels[[role in _ROLES_KEPT_IN_A_MOVE for role in roles]]
    movers = np.flatnonzero(((kept > Level.BLANK) & (kept <= Level.TYPO)).any(axis=0))
    cells = np.ix_(np.array(sorted(home | towns)), movers)
    against = np.where(levels[cells] >= FIRST_DISAGREEMENT, np.minimum(bits[cells], 0), 0)
    counted_shares = against.min(axis=0) / np.minimum(against.sum(axis=0), -1e-9)
    bits[cells] -= against * (1 - counted_shares)
