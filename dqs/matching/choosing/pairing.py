"""Pairing the columns of two tables that hold the same thing, whatever they are called."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from math import sqrt

from dqs.matching.choosing.guessing import guess_roles
from dqs.matching.choosing.headings import heading_words
from dqs.matching.choosing.samples import ColumnSample
from dqs.matching.roles import Role

# Each clue adds to a pair's merit. Equal names are enough, and so are equal roles that are not
# vague. Other columns need cells that look alike, which adds up to 1.
_SAME_NAME = 3.0
_SHARED_WORD = 0.2
_SAME_ROLE = 0.5
_SAME_VAGUE_ROLE = 0.15
_LEAST_MERIT = 0.5
_VAGUE_ROLES = (Role.CATEGORY, Role.TEXT, Role.IDENTIFIER)


def pair_columns(
    samples: Sequence[ColumnSample],
    roles: Mapping[str, Role],
    other_samples: Sequence[ColumnSample],
    fixed: Mapping[str, str],
    required: Collection[str],
) -> dict[str, str]:
    """Map columns to their partners in the other table, the most alike first.

    A column without a fair partner is left out. One that is `required` takes the best there is.
    """
    other_roles = guess_roles(other_samples)
    profiles = [_trigram_profile(sample) for sample in samples]
    other_profiles = [_trigram_profile(sample) for sample in other_samples]
    merits = {}
    for sample, profile in zip(samples, profiles, strict=True):
        for other, other_profile in zip(other_samples, other_profiles, strict=True):
            merit = _name_merit(sample.name, other.name) + _cosine(profile, other_profile)
            if roles[sample.name] is other_roles[other.name]:
                merit += _SAME_VAGUE_ROLE if roles[sample.name] in _VAGUE_ROLES else _SAME_ROLE
            is_only_choice = len(samples) == len(other_samples) == 1
            if merit >= _LEAST_MERIT or is_only_choice or (sample.name in required and merit > 0):
                merits[sample.name, other.name] = merit

    partners = dict(fixed)
    for name, other_name in sorted(merits, key=merits.__getitem__, reverse=True):
        if name not in partners and other_name not in partners.values():
            partners[name] = other_name
    return partners


def _name_merit(name: str, other_name: str) -> float:
    words, other_words = heading_words(name).split(), heading_words(other_name).split()
    if name == other_name or (words and "".join(words) == "".join(other_words)):
        return _SAME_NAME
    return _SHARED_WORD if set(words) & set(other_words) else 0


def _trigram_profile(sample: ColumnSample) -> Counter[str]:
    """Count the runs of three characters in a column's cells."""
    padded = [f" {cell} " for cell in sample.cells]
    return Counter(cell[start : start + 3] for cell in padded for start in range(len(cell) - 2))


def _cosine(profile: Counter[str], other: Counter[str]) -> float:
    product = sum(count * other[trigram] for trigram, count in profile.items())
    squares = sum(count**2 for count in profile.values()) * sum(n**2 for n in other.values())
    return product / sqrt(squares) if squares else 0
