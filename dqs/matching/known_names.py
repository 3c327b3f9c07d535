"""The given names and nicknames that dqs knows, in lower case and without accents."""

import gzip
from functools import cache
from importlib.resources import files
from itertools import permutations


@cache
def sex_by_given_name() -> dict[str, str]:
    """Map each common given name to `f` or `m`, or to an empty text if both sexes bear it.

    scripts/build_given_names.py writes the list.
    """
    entries = (line.partition(" ") for line in _lines_of("given_names.txt.gz"))
    return {name: sex for name, _, sex in entries}


@cache
def all_given_names() -> frozenset[str]:
    """Return the given names of many countries, also rare ones. The same script writes them."""
    return frozenset(_lines_of("all_given_names.txt.gz"))


@cache
def nickname_pairs() -> frozenset[tuple[str, str]]:
    """Return the pairs of names that one person may go by, each in both orders."""
    lines = (files(__package__) / "nicknames.txt").read_text("utf-8").splitlines()
    groups = [line.split() for line in lines if not line.startswith("#")]
    return frozenset(pair for group in groups for pair in permutations(group, 2))


def _lines_of(file: str) -> list[str]:
    return gzip.decompress((files(__package__) / file).read_bytes()).decode().splitlines()
