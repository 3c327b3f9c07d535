"""Pairing the columns of two tables that hold the same thing, whatever they are called."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from math import fsum, hypot

from dqs.matching.choosing.headings import is_numbered_only
from dqs.matching.choosing.samples import ColumnSample
from dqs.matching.roles import Role
from dqs.text.headings import heading_words

# Each clue adds to a pair's merit. Equal names are enough, and so are equal roles that are not
# vague. Other columns need cells that look alike, which adds up to 1.
_SAME_NAME = 3.0
_SAME_PLACE = 0.3
_SHARED_WORD = 0.2
_SAME_ROLE = 0.5
_SAME_VAGUE_ROLE = 0.15
_LEAST_MERIT = 0.5
_VAGUE_ROLES = (Role.CATEGORY, Role.TEXT, Role.IDENTIFIER)
_NAME_ROLES = (Role.FULL_NAME, Role.GIVEN_NAME, Role.SURNAME)


def pair_columns(
    samples: Sequence[ColumnSample],
    roles: Mapping[str, Role],
    other_samples: Sequence[ColumnSample],
    other_roles: Mapping[str, Role],
    fixed: Mapping[str, str],
    required: Collection[str],
) -> dict[str, str]:
    """Map columns to their partners in the other table, the most alike first.

    A column without a fair partner is left out. One that is `required` takes the best there is.
    """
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

    own_roles = {sample.name: roles[sample.name] for sample in samples}
    partners = dict(fixed)
    for name, other_name in _name_partners(own_roles, other_roles).items():
        if name not in fixed and other_name not in fixed.values():
            partners[name] = other_name
    for name, other_name in sorted(merits, key=merits.__getitem__, reverse=True):
        if name not in partners and other_name not in partners.values():
            partners[name] = other_name
    return partners


def _name_partners(roles: Mapping[str, Role], other_roles: Mapping[str, Role]) -> dict[str, str]:
    """Pair a full name in one table with its parts in the other."""
    full, given, surname = (_first_with(roles, role) for role in _NAME_ROLES)
    other_full, other_given, other_surname = (
        _first_with(other_roles, role) for role in _NAME_ROLES
    )
    if given and surname and other_full and not (full or other_surname):
        return {given: other_full, surname: other_full}
    if full and other_given and other_surname and not (other_full or surname):
        return {full: other_given}
    return {}


def surname_beside(other_name: str, other_roles: Mapping[str, Role]) -> str | None:
    """Return the column of the other table that completes a full name's partner, if one does."""
    if other_roles[other_name] is not Role.GIVEN_NAME:
        return None
    return _first_with(other_roles, Role.SURNAME)


def _first_with(roles: Mapping[str, Role], role: Role) -> str | None:
    return next((name for name in roles if roles[name] is role), None)


def _name_merit(name: str, other_name: str) -> float:
    words, other_words = (heading_words(text, numbers=True) for text in (name, other_name))
    if is_numbered_only(name):
        return _SAME_PLACE if name == other_name else 0
    if name == other_name or (words and "".join(words) == "".join(other_words)):
        return _SAME_NAME
    return _SHARED_WORD if set(words) & set(other_words) else 0


def _trigram_profile(sample: ColumnSample) -> dict[str, float]:
    """Count the runs of three characters in a column's cells, as a vector of length 1."""
    padded = [f" {cell} " for cell in sample.cells]
    counts = Counter(cell[start : start + 3] for cell in padded for start in range(len(cell) - 2))
    length = hypot(*counts.values())
    return {trigram: count / length for trigram, count in counts.items()}


def _cosine(profile: Mapping[str, float], other: Mapping[str, float]) -> float:
    # Unlike `sum`, `fsum` gives the same result in whatever order the set comes.
    return fsum(profile[trigram] * other[trigram] for trigram in profile.keys() & other.keys())
