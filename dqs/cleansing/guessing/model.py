"""From features to chances: a conditional logit, whose weights scripts/fit_guesses.py fits."""

import json
from collections.abc import Mapping, Sequence
from importlib.resources import files
from math import exp

# The round figures at which each family of tasks, left out of the fit, had at most about 1% of its
# real values changed, and well over half of its suggestions right.
AUTO_CORRECT = 0.97
SUGGEST = 0.2
# Rare names are often variants of common ones. With the lists of known names hidden, this is the
# round figure at which no family of people, firms or drugs had over 0.3% of its values changed.
AUTO_CORRECT_NAMES = 0.99

WEIGHTS: dict[str, float] = json.loads((files(__package__) / "weights.json").read_text())

# In a complete list, a cell is taken to be a real value outside it a third as often.
_ODDS_OF_NEW = {False: 1, True: 1 / 3}
SUREST = 0.999  # 1 is kept for what is known


def score(features: Mapping[str, float], weights: Mapping[str, float] = WEIGHTS) -> float:
    """The log odds of this account against the cell being a real value that the domain lacks."""
    return min(
        sum([weights.get(name, 0) * amount for name, amount in features.items() if amount]), 50
    )


def chances(scores: Sequence[float], complete: bool) -> list[float]:
    """The chance of each group's best account. Rivals take from each other."""
    odds = [exp(each) for each in scores]
    total = _ODDS_OF_NEW[complete] + sum(odds)
    return [min(round(each / total, 3), SUREST) for each in odds]
