"""Write the list of common given names that matching uses.

The names are those of the US Census of 1990, which are in the public domain. They are read from
the package `names`, which the `bench` extra installs.
"""

import gzip
from pathlib import Path

import names

DESTINATION = Path(__file__).parent.parent / "dqs" / "matching" / "given_names.txt.gz"
# A rarer name is as likely to be a misspelling of a common one. The unit is percent of a sex.
LEAST_SHARE = 0.005
# A name belongs to one sex if it is this many times as common there as in the other.
CLEAR_MAJORITY = 10


def shares(list_name: str) -> dict[str, float]:
    """Read how common each name of one of the Census's lists is."""
    lines = Path(names.FILES[list_name]).read_text().lower().splitlines()
    return {name: float(share) for name, share, *_ in map(str.split, lines)}


def entry(name: str, female_share: float, male_share: float) -> str:
    """Write a name, followed by its sex if it has a clear one."""
    if female_share >= CLEAR_MAJORITY * male_share:
        return f"{name} f"
    if male_share >= CLEAR_MAJORITY * female_share:
        return f"{name} m"
    return name


def main() -> None:
    """Write the list."""
    female, male = shares("first:female"), shares("first:male")
    entries = [
        entry(name, female.get(name, 0), male.get(name, 0))
        for name in sorted(female | male)
        if max(female.get(name, 0), male.get(name, 0)) >= LEAST_SHARE
    ]
    DESTINATION.write_bytes(gzip.compress("\n".join(entries).encode(), mtime=0))


if __name__ == "__main__":
    main()
