"""Deciding how likely a value is to be a typo, given how many typos its column seems to have.

One near spelling among thousands of sound values is most likely a rare real value. Among hundreds
of obvious typos it is most likely one more. So the column's rate is estimated from all its values.
"""

from collections.abc import Sequence

import numpy as np

# A column's rate is the odds of typo to real value among its rare values. Before the column is
# seen, each of these rates is as likely as the next.
_RATES = np.geomspace(0.0001, 20, 60)
_TYPO_SHARES = _RATES / (1 + _RATES)


def chances_of_typo(likelihood_ratios: Sequence[float]) -> list[float]:
    """Return the chance that each value of a column is a typo.

    A value's ratio says how many times as likely its text is to come from a typo as to be real.
    """
    ratios = np.array(likelihood_ratios)
    log_likelihoods = np.array([np.log1p(share * (ratios - 1)).sum() for share in _TYPO_SHARES])
    rate_chances = np.exp(log_likelihoods - log_likelihoods.max())
    rate_chances /= rate_chances.sum()
    chances = np.zeros(len(ratios))
    for rate_chance, rate in zip(rate_chances, _RATES, strict=True):
        chances += rate_chance * rate * ratios / (1 + rate * ratios)
    return list(chances.tolist())
