"""An account of how a stored value could have become a cell."""

from typing import NamedTuple

from dqs.cleansing.guessing.forms import Form


class Evidence(NamedTuple):
    """`features` are what the model weighs. A `veto` says why it may only be suggested."""

    features: dict[str, float]
    summary: str
    veto: str | None


class Account(NamedTuple):
    """The evidence for the value at a position. Only a spelling account has a distance."""

    position: int
    value: Form
    features: dict[str, float]
    summary: str
    veto: str | None
    distance: int | None = None
