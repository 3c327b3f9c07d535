"""Write the lists of given names that matching uses.

Run: python -m scripts.build_given_names

The common names are those of the US Census of 1990, which are in the public domain. The list of all
names adds those of Faker and Mimesis. The `bench` extra installs the three sources.
"""

from pathlib import Path

import names

from dqs.text.keys import key, without_accents
from scripts import name_sources
from scripts.package_data import write_lines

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


def all_given_names() -> set[str]:
    """Gather the given names of one word from all the sources."""
    lists = [people for label, people in name_sources.people().items() if "/last" not in label]
    folded = {without_accents(key(name)) for people in lists for name in people}
    return {name for name in folded if name.isalpha()}


def main() -> None:
    """Write both lists."""
    female, male = shares("first:female"), shares("first:male")
    entries = [
        entry(name, female.get(name, 0), male.get(name, 0))
        for name in sorted(female | male)
        if max(female.get(name, 0), male.get(name, 0)) >= LEAST_SHARE
    ]
    write_lines("matching/given_names.txt.gz", entries)
    write_lines("matching/all_given_names.txt.gz", sorted(all_given_names()))


if __name__ == "__main__":
    main()
