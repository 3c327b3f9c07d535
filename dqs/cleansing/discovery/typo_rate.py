"""How far to believe that a value is a typo, given how many typos its column seems to have.

One near spelling among thousands of sound values is most likely a rare real value. Among hundreds
of plain typos it is most likely one more. So the column's rate is estimated from all its values.
"""

from collections.abc import Sequence

import numpy as np

# The odds of typo to real value among a column's rare values. Before the column is seen, each of
# these is as likely as the next.
_RATES = np.geomspace(0.0001, 20, 60)
_SHARES = _RATES / (1 + _RATES)


def chances_of_typo(evidence: Sequence[float]) -> list[float]:
    """The chance that each value is a typo.

    A value's evidence is how many times as likely it is to be seen as a typo as to be seen as a
    real value.
    """
    ratios = np.array(evidence)
    log_fits = np.array([np.log1p(share * (ratios - 1)).sum() for share in _SHARES])
    beliefs = np.exp(log_fits - log_fits.max())
    beliefs /= beliefs.sum()
    chances = np.zeros(len(ratios))
    for belief, rate in zip(beliefs, _RATES, strict=True):
        chances += belief * rate * ratios / (1 + rate * ratios)
    return list(chances.tolist())
