"""Letting the candidates of a link compete, since a record has only one true partner.

A record's candidates share its chance among them, unless they are duplicates of each other. A
partner that another record fits better is less likely, by as much as the tables show partners to be
seldom shared: always in a lookup, and hardly ever between two lists without duplicates. The
updates are those of belief propagation in Williams and Lau, "Approximate evaluation of marginal
association probabilities with belief propagation" (2014), with the one-to-one constraint softened.
"""

import numpy as np

from dqs.matching.arrays import Flags, Floats, Ints, Pairs, first_of_each
from dqs.matching.results import MATCHED_BITS
from dqs.matching.scoring import PairScorer, ScoredPairs

_ROUNDS = 10
_MOST_BITS = 40  # beyond this, subtracting one pair's odds from a sum would lose the others
# Sharing is taken to be even odds, with the weight of this many links.
_PRIOR_LINKS = 4
# Once a third of the links go to a partner that is already taken, being taken means nothing.
_SHARE_OF_FREE_SHARING = 0.33


class Competition:
    """The scored candidates of a link, ready to compete."""

    def __init__(self, scorer: PairScorer, scored: ScoredPairs) -> None:
        self._pairs = scored.pairs
        # A doubtful link competes at its full odds, so that a person is shown the likeliest one.
        self._odds = np.exp2(np.minimum(scored.bits + scored.withheld_bits, _MOST_BITS))
        self._most_bits = np.where(scored.withheld_bits > 0, scored.bits, np.inf)
        self._best = _best_of_each_record(scored)
        self._is_like_best = _duplicates_of_best(scorer, scored, self._best)

    def bits(self, partner_sharing: float) -> Floats:
        """Return the odds of each link once its competitors have been weighed."""
        discounts = np.ones(self._pairs.size)
        for _ in range(_ROUNDS):
            claims = self._odds / (1 + self._competing_odds(self._odds * discounts))
            other_claims = _sum_of_others(claims, self._pairs.second)
            discounts = (1 + partner_sharing * other_claims) / (1 + other_claims)
        odds = self._odds * discounts
        bits = np.log2(odds / (1 + self._competing_odds(odds)))
        return np.asarray(np.minimum(bits, self._most_bits))

    def fitted_partner_sharing(self) -> float:
        """Estimate how readily a partner that one record has is also another's, from 0 to 1."""
        sharing = 1.0
        for _ in range(3):
            partners = self._pairs.second[self.bits(sharing) >= MATCHED_BITS]
            shared_count = len(partners) - len(np.unique(partners))
            imaginary_count = _PRIOR_LINKS * _SHARE_OF_FREE_SHARING / 2
            share = (shared_count + imaginary_count) / (len(partners) + _PRIOR_LINKS)
            sharing = min(share / _SHARE_OF_FREE_SHARING, 1)
        return sharing

    def _competing_odds(self, odds: Floats) -> Floats:
        """Sum the odds of the other candidates of each pair's record."""
        records = self._pairs.first
        unlike_best = np.bincount(records, np.where(self._is_like_best, 0, odds))[records]
        return np.where(self._is_like_best, unlike_best, _sum_of_others(odds, records))


def _sum_of_others(amounts: Floats, groups: Ints) -> Floats:
    return np.asarray(np.maximum(np.bincount(groups, amounts)[groups] - amounts, 0))


def _best_of_each_record(scored: ScoredPairs) -> Ints:
    """Return, for each pair, the position of the best pair of the same record."""
    order = np.argsort(-scored.bits, kind="stable")
    best_pairs = order[first_of_each(scored.pairs.first[order])]
    best_by_record = np.zeros(scored.pairs.first.max(initial=0) + 1, np.int64)
    best_by_record[scored.pairs.first[best_pairs]] = best_pairs
    return best_by_record[scored.pairs.first]


def _duplicates_of_best(scorer: PairScorer, scored: ScoredPairs, best: Ints) -> Flags:
    """Tell which candidates are their record's best one, or a duplicate of it."""
    is_like_best = best == np.arange(len(best))
    runners_up = np.flatnonzero(~is_like_best & (scored.bits >= MATCHED_BITS))
    partners = Pairs(best[runners_up], runners_up).through(scored.pairs.second)
    is_like_best[runners_up] = scorer.are_duplicates(partners)
    return np.asarray(is_like_best)
