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
    text = gzip.decompress((files(__package__) / "given_names.txt.gz").read_bytes()).decode()
    entries = (line.partition(" ") for line in text.splitlines())
    return {name: sex for name, _, sex in entries}


@cache
def nickname_pairs() -> frozenset[tuple[str, str]]:
    """Return the pairs of names that one person may go by, each in both orders."""
    lines = (files(__package__) / "nicknames.txt").read_text("utf-8").splitlines()
    groups = [line.split() for line in lines if not line.startswith("#")]
    return frozenset(pair for group in groups for pair in permutations(group, 2))
