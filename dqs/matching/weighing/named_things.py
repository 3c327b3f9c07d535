"""Weighing records that are known by one text: products, titles, or a list of firms.

With a single telling field there is nothing to check it against, so expectation-maximisation cannot
learn its weights. They are fixed here instead. What is learned is how many of the names have a
partner: where most do, a loose likeness is enough, and where few do, it takes a close one. This is
the adjustment of Saerens, Latinne and Decaestecker, "Adjusting the outputs of a classifier to new a
priori probabilities" (2002).
"""

from dataclasses import replace

import numpy as np

from dqs.matching.arrays import Flags, Floats, Levels, Pairs, chance_of
from dqs.matching.comparing.levels import Level
from dqs.matching.comparing.records import RecordComparer
from dqs.matching.model import FieldWeights, MatchModel, rounded
from dqs.matching.preparing.fields import Field
from dqs.matching.preparing.words import matching
from dqs.matching.roles import Role
from dqs.matching.weighing.fitting import refitted_fields, sampled
from dqs.matching.weighing.name_likeness import SHARED_CODE_BITS, UNRELATED_BITS, NameLikeness

# Equal names match, however few of the other names have a partner.
_LEAST_FOR_EQUAL_NAMES = 5

# Different products of one maker agree in much, so the other fields can add only a little.
_MOST_FROM_OTHER_FIELDS = 1.5
# A field objects if it differs although, in this table, duplicates differ in it this seldom.
_SELDOM = 0.3
_OBJECTION = -3
_LEAST_DISTINCT_SHARE_OF_A_KEY = 0.4

_MOST_NAMES = 5_000
_MOST_PAIRS = 50_000
_ROUNDS = 50
# Every table is taken to hold this many more names, of which a quarter have a partner.
_IMAGINARY_NAMES = 8
_IMAGINARY_PARTNERS = 2
_MOST_PRIOR_BITS = 4


class NamedThingScorer:
    """Scores pairs by their names, and lets the other fields object."""

    def __init__(self, comparer: RecordComparer, model: MatchModel) -> None:
        (self._position,) = model.subject.name_fields
        self._model = model
        self._fields = comparer.records.fields
        self._likeness = NameLikeness(
            self._fields[self._position], is_linking=comparer.records.other_start is not None
        )

    def weigh(self, pairs: Pairs, levels: Levels, evidence: Floats) -> tuple[Floats, Flags]:
        """Return the odds of each pair in bits, and whether something speaks against it."""
        bits = self._likeness.bits(pairs) + self._model.prior_bits
        has_equal_names = np.isin(levels[self._position], [Level.SAME, Level.VARIANT])
        bits[has_equal_names] = np.maximum(bits[has_equal_names], _LEAST_FOR_EQUAL_NAMES)

        support = np.maximum(np.delete(evidence, self._position, axis=0), 0).sum(axis=0)
        bits += np.minimum(support, _MOST_FROM_OTHER_FIELDS)
        is_conflict = np.zeros(pairs.size, bool)
        for position, field in enumerate(self._fields):
            if _is_a_key(field):
                bits[levels[position] == Level.SAME] += SHARED_CODE_BITS
            if position != self._position:
                is_conflict |= _objecting_levels(field, self._model.fields[position])[
                    levels[position]
                ]
        bits[is_conflict] = np.minimum(bits[is_conflict] + _OBJECTION, 0)
        return bits, is_conflict


def _is_a_key(field: Field) -> bool:
    """Tell whether a field identifies one thing, like a bar code and unlike a maker's id."""
    is_varied = len(field.values) >= _LEAST_DISTINCT_SHARE_OF_A_KEY * field.filled_count
    return field.role is Role.IDENTIFIER and is_varied


def _objecting_levels(field: Field, weights: FieldWeights) -> Flags:
    """Tell, for each `Level`, whether a field speaks against a match by showing it.

    A size or a year that is one digit off is another size or year.
    """
    is_numeric = field.role is not Role.TEXT and field.mean_of(matching(field.values, r"\d")) > 0.5
    differs = np.array(list(Level)) >= (Level.TYPO if is_numeric else Level.LOOKALIKE)
    return np.asarray(differs & (np.sum(weights.in_matches, where=differs) < _SELDOM))


def fit_named_things(model: MatchModel, comparer: RecordComparer, candidates: Pairs) -> MatchModel:
    """Learn how many names have a partner, and how far the other fields agree when they do."""
    records = comparer.records
    (position,) = model.subject.name_fields
    codes = records.fields[position].codes
    names = np.unique(codes[: records.other_start])
    is_sampled = np.zeros(codes.max(initial=0) + 1, bool)
    is_sampled[names[names > 0][:: len(names) // _MOST_NAMES + 1]] = True

    if records.other_start is None:
        # That a name is repeated exactly says nothing of whether names are spelt in several ways.
        candidates = candidates.take(codes[candidates.first] != codes[candidates.second])
        candidates = Pairs(np.concatenate(candidates), np.concatenate(candidates[::-1]))
    candidates = candidates.take(is_sampled[codes[candidates.first]])
    likeness = NameLikeness(records.fields[position], is_linking=records.other_start is not None)
    bits = likeness.bits(candidates)
    best_bits = np.full(len(is_sampled), UNRELATED_BITS)
    np.maximum.at(best_bits, codes[candidates.first], bits)
    prior_bits = _prior_bits(best_bits[is_sampled])

    likely, _ = sampled(candidates.take(bits + prior_bits > 0), _MOST_PAIRS)
    chances = chance_of(likeness.bits(likely) + prior_bits)
    fields = refitted_fields(model, records, comparer.levels(likely), chances)
    fields = tuple(
        field
        if i == position
        else replace(field, influence=min(field.influence, _MOST_FROM_OTHER_FIELDS))
        for i, field in enumerate(fields)
    )
    return replace(model, prior_bits=rounded(prior_bits), fields=fields)


def _prior_bits(best_bits: Floats) -> float:
    """Find the odds that a name has a partner, from the evidence of each name's best candidate."""
    prior_bits = 0.0
    for _ in range(_ROUNDS):
        partner_count = chance_of(best_bits + prior_bits).sum() + _IMAGINARY_PARTNERS
        share = partner_count / (len(best_bits) + _IMAGINARY_NAMES)
        prior_bits = min(float(np.log2(share / (1 - share))), _MOST_PRIOR_BITS)
    return prior_bits
