"""Scoring batches of pairs with fixed weights. A pair's score does not depend on its batch."""

from dataclasses import dataclass

import numpy as np

from dqs.errors import InputError
from dqs.matching.arrays import Flags, Floats, Levels, Pairs, chance_of, joined_pairs
from dqs.matching.comparing.levels import FIRST_DISAGREEMENT, Level, levels_of
from dqs.matching.comparing.records import RecordComparer
from dqs.matching.holding_back.compared import ComparedPairs, agree
from dqs.matching.holding_back.rules import are_held_back, are_told_apart
from dqs.matching.model import MatchModel
from dqs.matching.results import MATCHED_BITS
from dqs.matching.roles import Role
from dqs.matching.subject import SubjectKind
from dqs.matching.threads import in_threads
from dqs.matching.weighing.field_bits import field_bits, rarity_bits
from dqs.matching.weighing.named_things import NamedThingScorer
from dqs.matching.weighing.odds import weigh

_CONFLICTING_ODDS = 2
_PAIRS_AT_ONCE = 50_000
_COMPARISONS_AT_ONCE = 2_000_000  # each is of one pair in one field
RULED_OUT_BITS = -60.0
# A pair that is held back gets even odds at most, so it is left to a person.
HELD_BACK_BITS = 0.0
_ONE_FIRM_BITS = -1.0  # just enough to be Possible
_LEAST_FIRMS_PER_RECORD = 0.6  # chosen with generated tables of firms and staff in view


@dataclass(frozen=True)
class ScoredPairs:
    """Pairs of records, with the odds that they match and the levels that led to those."""

    pairs: Pairs
    bits: Floats
    is_conflict: Flags  # there is evidence that they differ, not just too little that they match
    levels: Levels  # a row for each field
    withheld_bits: Floats  # what a doubt about the names of two things has taken from `bits`

    @property
    def chances(self) -> Floats:
        """The chance that each pair matches."""
        return chance_of(self.bits)

    def take(self, selection: np.ndarray) -> "ScoredPairs":
        """Return the selected pairs."""
        return ScoredPairs(
            pairs=self.pairs.take(selection),
            bits=self.bits[selection],
            is_conflict=self.is_conflict[selection],
            levels=self.levels[:, selection],
            withheld_bits=self.withheld_bits[selection],
        )


def joined_scores(*parts: ScoredPairs) -> ScoredPairs:
    """Put several sets of scored pairs one after the other."""
    return ScoredPairs(
        pairs=joined_pairs(*(part.pairs for part in parts)),
        bits=np.concatenate([part.bits for part in parts]),
        is_conflict=np.concatenate([part.is_conflict for part in parts]),
        levels=np.concatenate([part.levels for part in parts], axis=1),
        withheld_bits=np.concatenate([part.withheld_bits for part in parts]),
    )


class PairScorer:
    """Scores pairs of one set of records with one model."""

    def __init__(self, comparer: RecordComparer, model: MatchModel) -> None:
        self.comparer = comparer
        self.records = comparer.records
        self.model = model
        fields = [(field.column, field.role) for field in self.records.fields]
        if fields != [(field.column, field.role) for field in model.fields]:
            raise InputError(
                "The fitted weights are for other columns or roles than those being compared.",
                remedy="Fit them again.",
            )
        self._named_things = None
        if model.subject.kind is SubjectKind.NAMED_THING:
            self._named_things = NamedThingScorer(self.records, model.subject)

    def score(self, pairs: Pairs, least_bits: float = -np.inf) -> ScoredPairs:
        """Score pairs, a bounded number at a time, and keep those that reach `least_bits`."""
        batch_size = min(_PAIRS_AT_ONCE, _COMPARISONS_AT_ONCE // len(self.model.fields))

        def score_from(start: int) -> ScoredPairs:
            scored = self._score_batch(pairs.take(slice(start, start + batch_size)))
            return scored.take(scored.bits >= least_bits)

        return joined_scores(*in_threads(score_from, range(0, max(pairs.size, 1), batch_size)))

    def are_duplicates(self, pairs: Pairs) -> Flags:
        """Tell which pairs are so alike that a link to either record is as good as to the other."""
        scored = self.score(pairs)
        are_duplicates = scored.bits >= MATCHED_BITS
        if self._named_things:
            (position,) = self.model.subject.name_fields
            are_duplicates &= scored.levels[position] <= Level.VARIANT
        return are_duplicates

    def _score_batch(self, pairs: Pairs) -> ScoredPairs:
        levels = self.comparer.levels(pairs)
        rarities = rarity_bits(self.model, self.records.fields, pairs, levels)
        evidence = field_bits(self.model, levels, rarities)
        compared = ComparedPairs(self.records, self.model, pairs, levels)
        if self._named_things:
            bits, is_conflict, is_doubtful = self._named_things.weigh(
                self.model, pairs, levels, evidence
            )
        else:
            bits, is_conflict = _weighed_against_rivals(self.model, levels, evidence)
            is_doubtful = compared.none()

        likely = np.flatnonzero(bits > HELD_BACK_BITS)
        likely_pairs = compared.take(likely)
        apart = likely[are_told_apart(likely_pairs)]
        is_conflict[apart] = True
        bits[apart] = HELD_BACK_BITS
        bits[likely[are_held_back(likely_pairs)]] = HELD_BACK_BITS
        withheld_bits = np.where(is_doubtful, bits - HELD_BACK_BITS, 0)
        bits[is_doubtful] = HELD_BACK_BITS
        is_one_firm = _may_be_one_firm(compared)
        bits[is_one_firm] = np.maximum(bits[is_one_firm], _ONE_FIRM_BITS)

        is_ruled_out = self._is_ruled_out(pairs)
        bits[is_ruled_out] = RULED_OUT_BITS
        return ScoredPairs(pairs, bits, is_conflict | is_ruled_out, levels, withheld_bits)

    def _is_ruled_out(self, pairs: Pairs) -> Flags:
        """Tell which pairs disagree where they must agree, are Sr and Jr, or are Mr and Mrs."""
        partition, other_partition = pairs.through(self.records.partitions)
        is_ruled_out = (partition != other_partition) | (partition < 0)
        for marks in (self.records.generations, self.records.sexes):
            mark, other_mark = pairs.through(marks)
            is_ruled_out |= (mark != other_mark) & (mark * other_mark > 0)
        return np.asarray(is_ruled_out)


def _weighed_against_rivals(
    model: MatchModel, levels: Levels, evidence: Floats
) -> tuple[Floats, Flags]:
    """Return each pair's odds in bits, and whether there is evidence that its records differ."""
    odds = weigh(model, levels, evidence)
    rival_odds = odds.against - odds.strangers
    has_likelier_rival = rival_odds > np.maximum(odds.strangers, _CONFLICTING_ODDS)
    bits = -np.log2(odds.against)
    is_conflict = has_likelier_rival | (evidence.sum(axis=0) < 0)
    if not model.trusts_names:
        # A record with only an initial, or with no given name, must not join twins.
        names = levels_of(levels, [field.role for field in model.fields], Role.GIVEN_NAME)[:1]
        is_conflict |= (names >= FIRST_DISAGREEMENT).any(axis=0) & (bits < MATCHED_BITS)
    return bits, is_conflict


def _may_be_one_firm(compared: ComparedPairs) -> Flags:
    """Tell which pairs of people have one firm, in a table that may be about the firms.

    It may be if few of the people share a firm. Such pairs are Possible at least.
    """
    records = compared.records
    is_of_people = compared.model.subject.kind is SubjectKind.PERSON
    if not is_of_people or Role.ORGANISATION not in records.roles:
        return compared.none()
    position = records.roles.index(Role.ORGANISATION)
    if len(records.fields[position].values) < _LEAST_FIRMS_PER_RECORD * len(records):
        return compared.none()
    return agree(compared.levels[position]) & compared.agree_in(Role.ADDRESS, Role.PHONE)
