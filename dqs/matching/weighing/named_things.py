"""Weighing records that are known by one text: products, titles, or a list of firms.

With a single telling field there is nothing to check it against, so expectation-maximisation cannot
learn its weights. They are fixed here instead. What is learned is how many of the names have a
partner: where most do, a loose likeness is enough, and where few do, it takes a close one. This is
the adjustment of Saerens, Latinne and Decaestecker, "Adjusting the outputs of a classifier to new a
priori probabilities" (2002).

The other fields are details, such as a song's artist or a paper's year. They tell a match from a
namesake, and one that duplicates seldom differ in holds a pair back if it differs.
"""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from dqs.matching.arrays import Flags, Floats, Levels, Pairs, chance_of, first_of_each, joined_pairs
from dqs.matching.comparing.levels import Level
from dqs.matching.comparing.records import RecordComparer
from dqs.matching.comparing.spelling import Texts
from dqs.matching.model import FieldWeights, MatchModel, rounded
from dqs.matching.preparing.fields import Field
from dqs.matching.preparing.records import Records
from dqs.matching.preparing.words import matching
from dqs.matching.roles import Role
from dqs.matching.subject import Subject
from dqs.matching.weighing.field_bits import field_bits, rarity_bits
from dqs.matching.weighing.fitting import refitted_fields
from dqs.matching.weighing.name_differences import Difference, NameDifferences
from dqs.matching.weighing.name_likeness import SHARED_CODE_BITS, UNRELATED_BITS, NameLikeness
from dqs.matching.weighing.rivals import NAMESAKE_THINGS

# Equal names match, however few of the other names have a partner.
_LEAST_FOR_EQUAL_NAMES = 5
# So do slips in a link, unless they fit another name too. These were chosen on lists of
# towns, firms and drugs.
_LEAST_FOR_ONE_SLIP = 6
_LEAST_FOR_TWO_SLIPS = 3.5
_LEAST_FOR_ONE_EDIT = 1  # which may be no slip, and is left to a person
_LEAST_FOR_A_PLACE = 3  # within one table
# Other fields that agree by this much settle a doubt about the names.
_CONFIRMING_BITS = 4

# Different products of one maker agree in much, so the other fields can add only a little.
_MOST_FROM_OTHER_FIELDS = 1.5
# A field objects if it differs although, in this table, duplicates differ in it this seldom.
_SELDOM = 0.3
_OBJECTION = -3
_CONFLICTING_ODDS = 4
_LEAST_DISTINCT_SHARE_OF_A_KEY = 0.4

# A longer text is a description, which may be worded anew in each record.
_LONGEST_DETAIL = {Role.TEXT: 100}
_LONGEST_OTHER_DETAIL = 40
# Each word beyond this many halves the odds that another thing has the same name.
_WORDS_IN_A_SHORT_NAME = 2

_MOST_NAMES = 5_000
_MOST_PAIRS = 50_000
_ROUNDS = 50
_DETAIL_ROUNDS = 8
_IMAGINARY_MATCHES = 2
# Every table is taken to hold this many more names, of which a quarter have a partner.
_IMAGINARY_NAMES = 8
_IMAGINARY_PARTNERS = 2
_MOST_PRIOR_BITS = 4


class NamedThingScorer:
    """Scores pairs by their names, and lets their details confirm or object."""

    def __init__(self, records: Records, subject: Subject) -> None:
        (self._position,) = subject.name_fields
        self._fields = records.fields
        self._names = records.fields[self._position]
        self._is_linking = records.other_start is not None
        self.likeness = NameLikeness(self._names, self._is_linking)
        self._texts = Texts(self._names.values)
        self._differences = NameDifferences(records, self._position)
        self._others = [i for i in range(len(records.fields)) if i != self._position]
        self._details = [i for i in self._others if _is_a_detail(records.fields[i])]
        self._keys = [i for i in self._others if _is_a_key(records.fields[i])]
        self._numbers = [i for i in self._others if _is_numeric(records.fields[i])]
        word_counts = np.asarray(pc.count_substring(self._names.values, " ")) + 1
        extra_words = np.maximum(word_counts - _WORDS_IN_A_SHORT_NAME, 0)
        self._commonness = np.maximum(self._names.counts - 1, 1) * np.exp2(-extra_words)

    def weigh(
        self, model: MatchModel, pairs: Pairs, levels: Levels, evidence: Floats
    ) -> tuple[Floats, Flags, Flags]:
        """Weigh pairs of records.

        This returns each pair's odds in bits, whether something speaks against it, and whether its
        names leave a doubt that only a person can settle.
        """
        bits = self.name_bits(model, self.likeness.bits(pairs), levels, evidence)
        differences = self._read_differences(pairs, levels, bits)
        bits = np.maximum(bits, self._least_bits(differences, levels))
        namesake_odds = self.namesake_odds(model, pairs, evidence)
        bits = -np.log2(np.exp2(-bits) + namesake_odds)

        has_objection = self._has_objection(model, levels, self._others)
        is_conflict = self._has_objection(model, levels, self._details)
        bits[has_objection] = np.minimum(bits[has_objection] + _OBJECTION, 0)

        is_doubtful = (differences >= Difference.LOOKALIKE) & (bits > 0)
        is_doubtful &= evidence[self._others].sum(axis=0) < _CONFIRMING_BITS
        is_doubtful &= (levels[self._keys] != Level.SAME).all(axis=0)
        is_doubtful[is_doubtful] = ~self.likeness.share_a_code(pairs.take(is_doubtful))
        is_doubtful |= (differences == Difference.OTHER_VARIANT) & (bits > 0)
        return bits, is_conflict | (namesake_odds > _CONFLICTING_ODDS), is_doubtful

    def _read_differences(self, pairs: Pairs, levels: Levels, bits: Floats) -> Levels:
        """Return the `Difference` of the names that may match, or that are a slip or two apart."""
        name_levels = levels[self._position]
        is_read = ((bits > 0) & (name_levels > Level.SAME)) | (name_levels == Level.TYPO)
        if self._is_linking:
            close = np.flatnonzero((name_levels == Level.CLOSE) & ~is_read)
            is_read[close] = self._texts.edits(pairs.take(close).through(self._names.codes)) <= 2
        differences = np.full(pairs.size, Difference.UNCLEAR, np.uint8)
        differences[is_read] = self._differences.of(pairs.take(is_read))
        return differences

    def _least_bits(self, differences: Levels, levels: Levels) -> Floats:
        """Return the odds that names have at least, for being spelt so nearly alike.

        Even odds bring a pair before a person. A slip is enough for a match only if the right
        spelling is known, from the other table of a link or from the names of places.
        """
        is_one_edit = levels[self._position] == Level.TYPO
        is_slip = np.isin(differences, [Difference.SLIP, Difference.SLIP_FOR_A_PLACE])
        least_bits = np.where(is_slip, 0, -np.inf)
        if self._is_linking:
            least_bits[is_one_edit] = _LEAST_FOR_ONE_EDIT
            least_bits[is_slip] = _LEAST_FOR_TWO_SLIPS
            least_bits[is_slip & is_one_edit] = _LEAST_FOR_ONE_SLIP
            return least_bits
        least_bits[differences == Difference.SLIP_FOR_A_PLACE] = _LEAST_FOR_A_PLACE
        if self._names.role is Role.ORGANISATION:
            least_bits[is_one_edit & (differences == Difference.LOOKALIKE)] = 0
        return least_bits

    def _has_objection(self, model: MatchModel, levels: Levels, positions: list[int]) -> Flags:
        """Tell where one of some fields differs that seldom does between duplicates.

        A text may only be worded otherwise, so it cannot object if another text agrees.
        """
        texts = [i for i in self._details if self._fields[i].role is Role.TEXT]
        a_text_agrees = ((levels[texts] > Level.BLANK) & (levels[texts] <= Level.ALIKE)).any(axis=0)
        has_objection = np.zeros(levels.shape[1], bool)
        for position in positions:
            objecting = _objecting_levels(model.fields[position], position in self._numbers)
            objects = objecting[levels[position]]
            has_objection |= objects & ~a_text_agrees if position in texts else objects
        if not self._is_linking:
            # The sizes and colours of a product have codes of their own, and names that are alike.
            has_another_key = (levels[self._keys] > Level.VARIANT).any(axis=0)
            has_objection |= has_another_key & (levels[self._position] > Level.TYPO)
        return has_objection

    def name_bits(
        self, model: MatchModel, likeness_bits: Floats, levels: Levels, evidence: Floats
    ) -> Floats:
        """Return the odds that each pair's names are meant to be one name."""
        bits = likeness_bits + model.prior_bits
        has_equal_names = np.isin(levels[self._position], [Level.SAME, Level.VARIANT])
        bits[has_equal_names] = np.maximum(bits[has_equal_names], _LEAST_FOR_EQUAL_NAMES)
        support = np.maximum(evidence[self._others], 0).sum(axis=0)
        bits += np.minimum(support, _MOST_FROM_OTHER_FIELDS)
        bits += SHARED_CODE_BITS * (levels[self._keys] == Level.SAME).sum(axis=0)
        return bits

    def namesake_odds(self, model: MatchModel, pairs: Pairs, evidence: Floats) -> Floats:
        """Return the odds that each pair are two things of one name."""
        if not self._details or NAMESAKE_THINGS.name not in model.rival_bits:
            return np.zeros(pairs.size)
        bits = model.rival_bits[NAMESAKE_THINGS.name] - evidence[self._details].sum(axis=0)
        odds = np.exp2(bits) * self.commonness(pairs)
        if self._is_linking:
            # Where no detail differs, it is left to the candidates to compete.
            odds[(evidence[self._details] >= 0).all(axis=0)] = 0
        return np.asarray(odds)

    def commonness(self, pairs: Pairs) -> Floats:
        """Return how readily different things bear each pair's name. 1 is a short, rare name."""
        return np.asarray(np.maximum(*pairs.through(self._names.codes).through(self._commonness)))


def _is_a_detail(field: Field) -> bool:
    """Tell a detail from a description or a measurement, which seldom agree to the letter."""
    is_short = field.mean_length <= _LONGEST_DETAIL.get(field.role, _LONGEST_OTHER_DETAIL)
    is_measured = field.mean_of(matching(field.values, r"\d[.,]\d")) > 0.5
    return field.filled_count > 0 and is_short and not is_measured


def _is_numeric(field: Field) -> bool:
    return field.role is not Role.TEXT and field.mean_of(matching(field.values, r"\d")) > 0.5


def _is_a_key(field: Field) -> bool:
    """Tell whether a field identifies one thing, like a bar code and unlike a maker's id."""
    is_varied = len(field.values) >= _LEAST_DISTINCT_SHARE_OF_A_KEY * field.filled_count
    return field.role is Role.IDENTIFIER and is_varied


def _objecting_levels(weights: FieldWeights, is_numeric: bool) -> Flags:
    """Tell, for each `Level`, whether a field speaks against a match by showing it.

    A size or a year that is one digit off is another size or year.
    """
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
        candidates = joined_pairs(candidates, Pairs(candidates.second, candidates.first))
    candidates = candidates.take(is_sampled[codes[candidates.first]])
    scorer = NamedThingScorer(records, model.subject)
    bits = scorer.likeness.bits(candidates)
    # Within a table, that a name is repeated exactly says nothing of how duplicates differ.
    is_telling = codes[candidates.first] != codes[candidates.second]
    is_telling |= records.other_start is not None
    best_bits = np.full(len(is_sampled), UNRELATED_BITS)
    np.maximum.at(best_bits, codes[candidates.first[is_telling]], bits[is_telling])
    model = replace(model, prior_bits=rounded(_prior_bits(best_bits[is_sampled])))

    likely = np.flatnonzero(bits + model.prior_bits > 0)
    likely = likely[np.argsort(candidates.first[likely], kind="stable")][:_MOST_PAIRS]
    model = _fitted_details(model, scorer, comparer, candidates.take(likely), is_telling[likely])
    fields = [
        replace(field, influence=min(field.influence, _MOST_FROM_OTHER_FIELDS))
        for field in model.fields
    ]
    fields[position] = model.fields[position]
    return replace(model, fields=tuple(fields))


def _fitted_details(
    model: MatchModel,
    scorer: NamedThingScorer,
    comparer: RecordComparer,
    pairs: Pairs,
    is_telling: Flags,
) -> MatchModel:
    """Learn how common namesakes are, and how the details of duplicates agree.

    The details are counted in each record's best pair alone. Otherwise the many pairs among the
    records of one common name would teach that details do not matter.
    """
    records = comparer.records
    levels = comparer.levels(pairs)
    rarities = rarity_bits(model, records.fields, pairs, levels)
    likeness_bits = scorer.likeness.bits(pairs)
    commonness = scorer.commonness(pairs)
    for _ in range(_DETAIL_ROUNDS):
        evidence = field_bits(model, levels, rarities)
        namesake_odds = scorer.namesake_odds(model, pairs, evidence)
        name_bits = scorer.name_bits(model, likeness_bits, levels, evidence)
        chances = 1 / (1 + np.exp2(-name_bits) + namesake_odds)

        by_merit = np.lexsort((-evidence.sum(axis=0), -chances.round(1)))
        best = by_merit[first_of_each(pairs.first[by_merit])]
        best = best[is_telling[best]]
        namesake_count = chances @ namesake_odds + _IMAGINARY_MATCHES * NAMESAKE_THINGS.expected
        namesake_ratio = namesake_count / (chances @ commonness + _IMAGINARY_MATCHES)
        model = replace(
            model,
            fields=refitted_fields(model, records, levels[:, best], chances[best]),
            rival_bits={NAMESAKE_THINGS.name: rounded(np.log2(namesake_ratio))},
        )
    return model


def _prior_bits(best_bits: Floats) -> float:
    """Find the odds that a name has a partner, from the evidence of each name's best candidate."""
    prior_bits = 0.0
    for _ in range(_ROUNDS):
        partner_count = chance_of(best_bits + prior_bits).sum() + _IMAGINARY_PARTNERS
        share = partner_count / (len(best_bits) + _IMAGINARY_NAMES)
        prior_bits = min(float(np.log2(share / (1 - share))), _MOST_PRIOR_BITS)
    return prior_bits
