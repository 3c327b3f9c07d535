"""Finding which of a column's values may be misspellings of its commoner ones."""

from collections.abc import Mapping, Sequence
from math import exp, log
from statistics import geometric_mean
from typing import NamedTuple

from dqs.cleansing.discovery.typo_rate import chances_of_typo
from dqs.cleansing.guessing.guesser import Guess, Guesser
from dqs.cleansing.guessing.parsed_text import simplify
from dqs.cleansing.values.lexicon import Lexicon
from dqs.knowledge.records import Domain, Kind, Value
from dqs.similarity import EditIndex

LEAST_RATIO = 3  # how many times as common a value must be as its error

_MOST_CORRECTIONS = 5  # that are weighed for one value
# These are set by judgement, and checked by tests/benchmarks/discovery_quality.py.
_USUAL_TYPO_SHARE = 0.01  # one misspelling seldom makes up more than this of a value's cells
_UNEXPLAINED_SHARE = 0.05  # the share of typos that look like no common value
_MOST_RECURRENCE_PENALTY = 8  # the look of a text never outweighs more than this
_TRUST_AMONG_NAMES = 0.5  # rare real names gather round common ones, as typos do


class Suspicion(NamedTuple):
    """The likeliest correction of a value, and the chance that it is right."""

    correction: str
    chance: float
    is_vetoed: bool


class _Correction(NamedTuple):
    """A common value that a rarer one may be a misspelling of."""

    guess: Guess
    ratio: float  # how many times as likely the rarer text is as this slip than as a real value


def suspicions(unknown: Mapping[str, int], known: Mapping[str, int]) -> dict[str, Suspicion]:
    """Find the likeliest correction of each unknown value that has one.

    Both arguments count the cells of each value. A known value can be a correction, but is never
    suspected itself.
    """
    counts = {**known, **unknown}
    common = [text for text, count in counts.items() if count >= LEAST_RATIO]
    rare = [text for text, count in unknown.items() if count < LEAST_RATIO]
    # In a large table even a typo is common. Such typos are weighed first, so that none of them is
    # offered as the correction of a rare value.
    doubtful = _near_a_commoner_value([text for text in common if text in unknown], common, counts)
    corrections = _find_corrections(doubtful, sorted(set(common).difference(doubtful)), counts)
    trusted = [text for text in common if _total_ratio(corrections.get(text, [])) < 1]
    corrections |= _find_corrections(rare, trusted, counts)
    return _likeliest_corrections(corrections)


def _likeliest_corrections(corrections: Mapping[str, list[_Correction]]) -> dict[str, Suspicion]:
    """Share each text's chance of being a typo among its corrections, and keep the best."""
    totals = [_UNEXPLAINED_SHARE + _total_ratio(options) for options in corrections.values()]
    suspected = {}
    for text, total, typo_chance in zip(corrections, totals, chances_of_typo(totals), strict=True):
        if corrections[text]:
            guess, ratio = max(corrections[text], key=lambda correction: correction.ratio)
            chance = typo_chance * ratio / total
            suspected[text] = Suspicion(guess.value.text, chance, is_vetoed=bool(guess.veto))
    return suspected


def _total_ratio(corrections: list[_Correction]) -> float:
    return sum(correction.ratio for correction in corrections)


def _near_a_commoner_value(
    texts: Sequence[str], values: Sequence[str], counts: Mapping[str, int]
) -> list[str]:
    """Pick the texts that are within two edits of one of the values that is much commoner."""
    highest_count = max(counts.values(), default=0)
    texts = [text for text in texts if _counts_allow_error(counts[text], highest_count)]
    values = [value for value in values if _counts_allow_error(LEAST_RATIO, counts[value])]
    if not (texts and values):
        return []
    index = EditIndex([simplify(value) for value in values])
    all_neighbours = index.search([simplify(text) for text in texts], _MOST_CORRECTIONS)
    picked = []
    for text, neighbours in zip(texts, all_neighbours, strict=True):
        neighbour_counts = [counts[values[position]] for _, position in neighbours]
        if any(_counts_allow_error(counts[text], count) for count in neighbour_counts):
            picked.append(text)
    return picked


def _find_corrections(
    texts: Sequence[str], values: Sequence[str], counts: Mapping[str, int]
) -> dict[str, list[_Correction]]:
    """Guess at the texts as if the values were a domain, and add what the counts say."""
    if not (texts and values):
        return {}
    domain = Domain("", values=tuple(Value(text, Kind.LEADING) for text in values))
    guesser = Guesser(Lexicon(domain), complete=False)
    usual_count = geometric_mean(counts[text] for text in values)
    trust = _TRUST_AMONG_NAMES if guesser.domain_words.is_list_of_names else 1
    all_guesses = guesser.guess(texts, _MOST_CORRECTIONS, nearest_only=True)
    corrections: dict[str, list[_Correction]] = {text: [] for text in texts}
    for text, guesses in zip(texts, all_guesses, strict=True):
        for guess in guesses:
            value_count = counts[guess.value.text]
            if _counts_allow_error(counts[text], value_count):
                score = guess.score + _score_of_counts(counts[text], value_count, usual_count)
                corrections[text].append(_Correction(guess, trust * exp(score)))
    return corrections


def _score_of_counts(typo_count: int, value_count: int, usual_count: float) -> float:
    """Return what the counts add to the log odds of a slip.

    A commoner value has more typos, but more real variants too, so being common counts half.
    """
    return 0.5 * log(value_count / usual_count) - _recurrence_penalty(typo_count, value_count)


def _counts_allow_error(typo_count: int, value_count: int) -> bool:
    """Tell whether a text is rare enough, beside a value, to be its misspelling."""
    if LEAST_RATIO * typo_count > value_count:
        return False
    return _recurrence_penalty(typo_count, value_count) < _MOST_RECURRENCE_PENALTY


def _recurrence_penalty(typo_count: int, value_count: int) -> float:
    """Return how much it counts against a slip, in log odds, that it was made so many times."""
    return 0.5 * (typo_count - 1) * max(log(typo_count / value_count / _USUAL_TYPO_SHARE), 0)
