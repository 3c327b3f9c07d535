"""Learning the weights from a table that has no labels.

How often strangers agree is counted on random pairs. How often duplicates agree is found by
expectation-maximisation, as in Winkler, "Using the EM algorithm for weight computation in the
Fellegi-Sunter model of record linkage" (1988): pairs are scored with the weights so far, and the
weights are then recounted from the pairs, each counting by its chance of being a match. The priors
enter as imaginary pairs, so they decide when real ones are few.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dqs.matching.arrays import Floats, Levels, Pairs, joined_pairs
from dqs.matching.comparing.levels import Level
from dqs.matching.comparing.records import RecordComparer
from dqs.matching.holding_back.compared import ComparedPairs
from dqs.matching.holding_back.families import can_trust_slips_in_years
from dqs.matching.holding_back.namesakes import can_trust_names
from dqs.matching.model import FieldWeights, MatchModel, rounded
from dqs.matching.preparing.fields import Field
from dqs.matching.preparing.records import Records
from dqs.matching.roles import Role
from dqs.matching.subject import Subject, SubjectKind
from dqs.matching.weighing.dependence import find_dependences
from dqs.matching.weighing.field_bits import field_bits, rarity_bits
from dqs.matching.weighing.odds import Odds, weigh
from dqs.matching.weighing.priors import expected_by_chance, expected_in_matches, expected_variety
from dqs.matching.weighing.relatives import (
    given_names_get_replaced,
    identifies_most_people,
    without_relatives,
)
from dqs.matching.weighing.rivals import Rival, rivals_for

_RANDOM_PAIRS = 30_000
_MOST_PAIRS = 200_000
_MOST_PROMISING_PAIRS = 40_000
_HOPELESS_ODDS = 2.0**16
_ROUNDS = 25
# The priors count as this many pairs of duplicates in the weights of a field.
_PRIOR_PAIRS = 20
# Every table is taken to hold this many more matches, among this many more pairs.
_IMAGINARY_MATCHES = 2
_IMAGINARY_PAIRS = 20


def starting_model(comparer: RecordComparer, subject: Subject) -> MatchModel:
    """Make a model that knows how often strangers agree, and has the priors for all else."""
    records = comparer.records
    random_levels = comparer.levels(records.random_pairs(_RANDOM_PAIRS))
    fields = tuple(
        _field_weights(field, expected_in_matches(field.role), _by_chance(field, levels), records)
        for field, levels in zip(records.fields, random_levels, strict=True)
    )
    return MatchModel(
        subject=subject,
        fields=fields,
        dependences=find_dependences(comparer, subject),
        prior_bits=_prior_bits(len(records) / 10, records),
        rival_bits={
            rival.name: float(np.log2(rival.expected))
            for rival in rivals_for(subject, records.fields)
        },
        partner_sharing=1,
    )


def fit_weights(model: MatchModel, comparer: RecordComparer, candidates: Pairs) -> MatchModel:
    """Learn how duplicates agree, and how common they and their rivals are."""
    records = comparer.records
    pairs, scale = sampled(joined_pairs(candidates, repeated_records(records)), _MOST_PAIRS)
    levels = comparer.levels(pairs)
    rarities = rarity_bits(model, records.fields, pairs, levels)

    odds = weigh(model, levels, field_bits(model, levels, rarities))
    promising = np.flatnonzero(odds.strangers < _HOPELESS_ODDS)
    kept = np.random.default_rng(0).permutation(promising)[:_MOST_PROMISING_PAIRS]
    scale *= max(len(promising) / _MOST_PROMISING_PAIRS, 1)
    levels, rarities = levels[:, kept].copy(), rarities[:, kept].copy()

    rivals = rivals_for(model.subject, records.fields)
    are_names_replaced = given_names_get_replaced(records, levels)
    if are_names_replaced:
        rivals = [_made_rare(rival) for rival in rivals]
    for _ in range(_ROUNDS):
        odds = weigh(model, levels, field_bits(model, levels, rarities))
        chances = 1 / (1 + odds.against)
        match_count = scale * chances.sum()
        model = replace(
            model,
            fields=refitted_fields(model, records, levels, chances),
            prior_bits=_prior_bits(match_count, records),
            rival_bits={
                rival.name: _rival_bits(rival, odds, scale * chances, records) for rival in rivals
            },
        )
        if model.subject.kind is SubjectKind.PERSON and not are_names_replaced:
            model = without_relatives(model)
    compared = ComparedPairs(records, model, pairs.take(kept), levels)
    model = replace(
        model,
        trusts_names=can_trust_names(compared, scale * chances),
        trusts_slips_in_years=can_trust_slips_in_years(compared, chances),
    )
    return model if identifies_most_people(model, records) else _with_floors(model, rivals)


def _with_floors(model: MatchModel, rivals: Sequence[Rival]) -> MatchModel:
    """Allow for the least number of each rival. Within the fitting, that would snowball."""
    ratios = {rival.name: max(2 ** model.rival_bits[rival.name], rival.least) for rival in rivals}
    return replace(model, rival_bits={name: rounded(np.log2(ratios[name])) for name in ratios})


def repeated_records(records: Records) -> Pairs:
    """Pair each record that stands for several rows of one table with itself."""
    repeated = np.flatnonzero(records.copies > 1)
    if records.other_start is not None:
        repeated = repeated[:0]
    return Pairs(repeated, repeated)


def sampled(pairs: Pairs, most: int) -> tuple[Pairs, float]:
    """Draw at most so many of the pairs, and say how many pairs each of them stands for."""
    if pairs.size <= most:
        return pairs, 1
    chosen = np.sort(np.random.default_rng(0).choice(pairs.size, most, replace=False))
    return pairs.take(chosen), pairs.size / most


def refitted_fields(
    model: MatchModel, records: Records, levels: Levels, chances: Floats
) -> tuple[FieldWeights, ...]:
    """Recount how often duplicates show each level, from pairs and their chances of matching."""
    fields = []
    for field, weights, field_levels in zip(records.fields, model.fields, levels, strict=True):
        counts = _PRIOR_PAIRS * expected_in_matches(field.role)
        counts += np.bincount(field_levels, chances, len(Level))
        counts[Level.BLANK] = 0
        fields.append(_field_weights(field, counts / counts.sum(), weights.by_chance, records))
    return tuple(fields)


def _by_chance(field: Field, random_levels: Levels) -> Floats:
    """Estimate how often strangers show each level. The prior counts as one sighting of each."""
    counts = np.bincount(random_levels, minlength=len(Level))
    compared = counts.sum() - counts[Level.BLANK]
    expected = expected_by_chance(field)
    chances = (counts + 1) / (compared + 1 / expected)
    if compared < _PRIOR_PAIRS**2:
        # So few pairs may be mostly duplicates, and would say little about strangers.
        trust = compared / _PRIOR_PAIRS**2
        chances = trust * chances + (1 - trust) * expected
    return np.asarray(chances)


def _field_weights(
    field: Field, in_matches: Floats, by_chance: Floats | Sequence[float], records: Records
) -> FieldWeights:
    matches, strangers = np.array(in_matches[1:]), np.array(by_chance[1:])
    divergence = max(float(matches @ np.log2(matches / strangers)), 0)
    if field.chance_of_equality == 1 and field.filled_count > 2:
        divergence = 0
    return FieldWeights(
        column=field.column,
        role=field.role,
        in_matches=(1.0, *map(rounded, matches)),
        by_chance=(1.0, *map(rounded, strangers)),
        influence=rounded(divergence * field.filled_count / max(len(records), 1)),
        value_count=rounded(field.filled_count + expected_variety(field)),
    )


def _prior_bits(match_count: float, records: Records) -> float:
    unmatched_count = max(records.pair_count - match_count, 0)
    odds = (match_count + _IMAGINARY_MATCHES) / (unmatched_count + _IMAGINARY_PAIRS)
    return rounded(np.log2(odds))


def _rival_bits(rival: Rival, odds: Odds, match_counts: Floats, records: Records) -> float:
    count = min(float(match_counts @ odds.rivals[rival.name]), rival.most_per_record * len(records))
    imaginary_count = _IMAGINARY_MATCHES * rival.expected
    ratio = (count + imaginary_count) / (match_counts.sum() + _IMAGINARY_MATCHES)
    return rounded(np.log2(ratio))


def _made_rare(rival: Rival) -> Rival:
    """Take a rival that shares an address to be all but absent."""
    return replace(rival, least=0, most_per_record=0) if Role.ADDRESS in rival.shares else rival
