"""Fitting the weights of a conditional logit, the model in dqs/cleansing/guessing/model.py."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

RIDGE = 0.3  # how strongly each weight is pulled towards 0


class Alternative(NamedTuple):
    """One possible answer. It has several rows of features, and scores as the best of them."""

    rows: list[Mapping[str, float]]
    is_right: bool


class Choice(NamedTuple):
    """One example to learn from. Choosing none of its alternatives has the score 0."""

    alternatives: list[Alternative]
    importance: float


def fit(
    choices: Sequence[Choice],
    names: Sequence[str],
    never_negative: Collection[str] = (),
    never_positive: Collection[str] = (),
) -> dict[str, float]:
    """Find the weight of each named feature that makes the right answers likeliest.

    A named feature that no example has gets the weight 0. One that is not named is an error.
    """
    bounds = [
        (0 if name in never_negative else None, 0 if name in never_positive else None)
        for name in names
    ]
    result = minimize(
        _Loss(choices, names).value_and_gradient,
        np.zeros(len(names)),
        jac=True,
        bounds=bounds,
        options={"maxcor": 50, "ftol": 1e-9},
    )
    return {name: round(float(weight), 3) for name, weight in zip(names, result.x, strict=True)}


class _Loss:
    """The negative log likelihood of the right answers, plus the ridge penalty."""

    def __init__(self, choices: Sequence[Choice], names: Sequence[str]) -> None:
        alternatives = [alternative for choice in choices for alternative in choice.alternatives]
        rows = [row for alternative in alternatives for row in alternative.rows]
        self._features = _feature_matrix(rows, names)
        self._first_rows, self._alternative_of_row = _starts_and_owners(
            [len(alternative.rows) for alternative in alternatives]
        )
        self._first_alternatives, self._choice_of_alternative = _starts_and_owners(
            [len(choice.alternatives) for choice in choices]
        )
        self._importances = np.array([choice.importance for choice in choices])
        self._right_chances = np.array([float(is_right) for _, is_right in alternatives])

    def value_and_gradient(self, weights: np.ndarray) -> tuple[float, np.ndarray]:
        """Return the loss at these weights, and its slope along each of them."""
        row_scores = self._features @ weights
        scores = np.maximum.reduceat(row_scores, self._first_rows)
        log_totals = np.logaddexp(0, np.logaddexp.reduceat(scores, self._first_alternatives))
        importances = self._importances[self._choice_of_alternative]
        value = self._importances @ log_totals - (importances * self._right_chances) @ scores

        # The slope of an alternative is shared equally among the rows that tie for its score.
        chances = np.exp(scores - log_totals[self._choice_of_alternative])
        is_best = row_scores == scores[self._alternative_of_row]
        tie_counts = np.bincount(self._alternative_of_row, is_best)
        slopes = importances * (chances - self._right_chances) / tie_counts
        gradient = np.where(is_best, slopes[self._alternative_of_row], 0) @ self._features
        return value + RIDGE * weights @ weights / 2, gradient + RIDGE * weights


def _feature_matrix(rows: Sequence[Mapping[str, float]], names: Sequence[str]) -> csr_array:
    columns = {name: column for column, name in enumerate(names)}
    matrix = np.zeros((len(rows), len(names)))
    for row_number, row in enumerate(rows):
        for name, amount in row.items():
            if name not in columns:
                raise LookupError(f"The feature {name!r} is not among those that are listed.")
            matrix[row_number, columns[name]] = amount
    return csr_array(matrix)


def _starts_and_owners(sizes: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """For runs of these sizes laid end to end, say where each starts, and each item's run."""
    return np.cumsum(sizes) - sizes, np.repeat(np.arange(len(sizes)), sizes)
