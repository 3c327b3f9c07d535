"""Turning the features of a guess into the chance that it is right.

The model is a conditional logit. A score is a weighted sum of features, and the candidates for a
cell share out their chances by their scores. scripts/fit_guesses.py fits the weights.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from math import exp

import numpy as np

# For each feature, a column with its amount in each of many guesses.
Features = dict[str, np.ndarray]

# The default thresholds. They are the round figures at which each family of tasks, left out of the
# fit, had at most about 1% of its real values changed, and well over half of its suggestions right.
AUTO_CORRECT = 0.97
SUGGEST = 0.2
SUREST = 0.999  # a confidence of 1 is kept for what is known

WEIGHTS: dict[str, float] = json.loads((files(__package__) / "weights.json").read_text())

_HIGHEST_SCORE = 50  # keeps `exp` from overflowing
# The odds that a cell is a real value that the domain lacks, with which every guess competes.
_ODDS_OF_NEW_VALUE = 1
_ODDS_OF_NEW_VALUE_IN_COMPLETE_LIST = 1 / 3


class MissingWeightError(LookupError):
    """A kind of evidence produced a feature that the model was not fitted with."""

    def __init__(self, feature: str) -> None:
        super().__init__(
            f"The feature {feature!r} has no weight. List it in the features of its kind of"
            " evidence, and fit the weights again with scripts/fit_guesses.py."
        )


def scores(features: Features, weights: Mapping[str, float] = WEIGHTS) -> list[float]:
    """Return the log odds of each guess against its cell being a real value that is not listed."""
    if missing := features.keys() - weights.keys():
        raise MissingWeightError(min(missing))
    totals = sum(weights[name] * column for name, column in features.items())
    return list(np.minimum(totals, _HIGHEST_SCORE).tolist())


def chances(scores: Sequence[float], complete: bool) -> Iterator[float]:
    """Turn the scores of one cell's rival guesses into their chances, which sum to less than 1.

    `complete` says that the domain is meant to list every valid value.
    """
    all_odds = list(map(exp, scores))
    odds_of_new_value = _ODDS_OF_NEW_VALUE_IN_COMPLETE_LIST if complete else _ODDS_OF_NEW_VALUE
    total = odds_of_new_value + sum(all_odds)
    for odds in all_odds:
        yield min(round(odds / total, 3), SUREST)
