"""The domain `city` of the knowledge base `kb`, which the tests of review work on."""

from typing import NamedTuple

import dqs

CLEANSE = "cleanse in.csv --kb kb --map City=city"


class Stored(NamedTuple):
    """What the draft holds about one spelling."""

    kind: str
    target: str | None = None


def stored_cities():
    """Return the draft's values and rejected guesses, by their spellings."""
    return {value.text: Stored(value.kind, value.target) for value in dqs.value.list("kb", "city")}


def queued_values():
    return [candidate.value for candidate in dqs.review.list("kb")]
