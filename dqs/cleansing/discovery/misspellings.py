"""Which of a column's values may be misspellings of its commoner ones."""

from collections.abc import Mapping, Sequence
from math import exp, log
from statistics import geometric_mean
from typing import NamedTuple

from dqs.cleansing.discovery.typo_rate import chances_of_typo
from dqs.cleansing.guessing.forms import folded
from dqs.cleansing.guessing.guesser import Guess, Guesser
from dqs.cleansing.values.lexicon import Lexicon
from dqs.knowledge.records import Domain, Kind, Value
from dqs.similarity import EditIndex

LEAST_RATIO = 3  # how many times as common a value must be as its error

_RIVALS = 5
# Set by judgement, and checked by the calibration in tests/benchmarks/discovery_quality.py.
_USUAL_SHARE = 0.01  # of a value's cells, what one misspelling seldom exceeds
_UNEXPLAINED = 0.05  # the share of typos that look like no common value
_MOST_RECURRENCE = 8  # more than the look of a text ever outweighs
_TRUST_AMONG_NAMES = 0.5  # rare real names gather round common ones, as typos do


class Suspicion(NamedTuple):
    """The likeliest correction of a value, and the chance that it is right."""

    correction: str
    chance: float
    is_vetoed: bool


class _Evidence(NamedTuple):
    """For each guess, how many times as likely the value is as that slip as it is as a real one."""

    guesses: list[Guess]
    ratios: list[float]


def suspicions(unknown: Mapping[str, int], known: Mapping[str, int]) -> dict[str, Suspicion]:
    """Weigh the unknown values. Both arguments count cells, and a known value is never doubted."""
    counts = {**known, **unknown}
    common = [text for text, count in counts.items() if count >= LEAST_RATIO]
    rare = [text for text, count in unknown.items() if count < LEAST_RATIO]
    # In a large table even a typo is common. Those are weighed first, so that none of them leads.
    doubtful = _near_a_commoner([text for text in common if text in unknown], common, counts)
    evidence = _weigh(doubtful, sorted(set(common).difference(doubtful)), counts)
    sound = [text for text in common if text not in evidence or sum(evidence[text].ratios) < 1]
    evidence |= _weigh(rare, sound, counts)

    totals = [_UNEXPLAINED + sum(ratios) for _, ratios in evidence.values()]
    result = {}
    for (text, (guesses, ratios)), total, chance in zip(
        evidence.items(), totals, chances_of_typo(totals), strict=True
    ):
        if guesses:
            best = guesses[ratios.index(max(ratios))]
            result[text] = Suspicion(best.value.text, chance * max(ratios) / total, bool(best.veto))
    return result


def _near_a_commoner(
    texts: Sequence[str], others: Sequence[str], counts: Mapping[str, int]
) -> list[str]:
    """Those of the texts that are within two edits of a much commoner one of the others."""
    highest = max(counts.values(), default=0)
    texts = [text for text in texts if _may_be_error(counts[text], highest)]
    commoner = [other for other in others if _may_be_error(LEAST_RATIO, counts[other])]
    if not (texts and commoner):
        return []
    index = EditIndex([folded(other) for other in commoner])
    return [
        text
        for text, near in zip(texts, index.search(list(map(folded, texts)), _RIVALS), strict=True)
        if any(_may_be_error(counts[text], counts[commoner[at]]) for _, at in near)
    ]


def _weigh(
    texts: Sequence[str], leaders: Sequence[str], counts: Mapping[str, int]
) -> dict[str, _Evidence]:
    """Guess at the texts as if the leaders were a domain, and add what the counts say."""
    if not (texts and leaders):
        return {}
    domain = Domain("", values=tuple(Value(text, Kind.LEADING) for text in leaders))
    guesser = Guesser(Lexicon(domain), complete=False)
    usual_count = geometric_mean(counts[text] for text in leaders)
    trust = _TRUST_AMONG_NAMES if guesser.language.is_open_ended else 1
    evidence = {}
    for text, guesses in zip(texts, guesser.guess(texts, _RIVALS, nearest_only=True), strict=True):
        count = counts[text]
        guesses = [guess for guess in guesses if _may_be_error(count, counts[guess.value.text])]
        ratios = [
            trust * exp(guess.score + _by_counts(count, counts[guess.value.text], usual_count))
            for guess in guesses
        ]
        evidence[text] = _Evidence(guesses, ratios)
    return evidence


def _by_counts(count: int, leader_count: int, usual_count: float) -> float:
    """What the counts add to the log odds of a slip.

    A commoner value has more typos, but more real variants too, so that counts half.
    """
    return 0.5 * log(leader_count / usual_count) - _recurrence(count, leader_count)


def _may_be_error(count: int, leader_count: int) -> bool:
    is_rarer = LEAST_RATIO * count <= leader_count
    return is_rarer and _recurrence(count, leader_count) < _MOST_RECURRENCE


def _recurrence(count: int, leader_count: int) -> float:
    """How much it counts against a slip, in log odds, that the very same one was made so often."""
    return 0.5 * (count - 1) * max(log(count / leader_count / _USUAL_SHARE), 0)
