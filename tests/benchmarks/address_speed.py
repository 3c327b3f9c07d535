"""Time `us-address` on a million rows with 200,000 distinct addresses, beside pandas `apply`.

usage: python -m tests.benchmarks.address_speed
"""

import random
from pathlib import Path

import pandas as pd

from tests.benchmarks import harness

ROWS = 1_000_000
DISTINCT_ADDRESSES = 200_000

DIRECTIONS = "", "", "North ", "S. ", "w ", "East "
NAMES = "Main", "Oak", "Keeler", "North", "5th", "Martin Luther King", "Lake Shore", "St Charles"
SUFFIXES = "Street", "St.", "avenue", "Ave", "Road", "Boulevard", "Court", "Drive"
UNITS = "", "", "", ", Suite 200", " Apt. 4B", " #12"
LAST_LINES = "", "", ", Chicago, IL 60651", " Salt Lake City UT 84101"


def addresses(count):
    """Make distinct addresses, half of which have a town, a state and a ZIP code."""
    choose = random.Random(1).choice
    distinct = {}
    while len(distinct) < count:
        street = f"{choose(range(1, 20_000))} {choose(DIRECTIONS)}{choose(NAMES)}"
        distinct[f"{street} {choose(SUFFIXES)}{choose(UNITS)}{choose(LAST_LINES)}"] = None
    return list(distinct)


def main(folder):
    source, target = folder / "addresses.csv", folder / "clean.csv"
    cells = addresses(DISTINCT_ADDRESSES) * (ROWS // DISTINCT_ADDRESSES)
    random.Random(2).shuffle(cells)
    pd.DataFrame({"address": cells}).to_csv(source, index=False)
    options = "--kb", "reference", "--map", "address=us-address", "--output", target, "--overwrite"
    jobs = {
        "dqs": lambda: harness.dqs("cleanse", source, *options),
        "pandas apply, with the same reader": lambda: harness.peer(
            "address_script", source, target
        ),
    }
    ours, theirs = harness.alternate(jobs, rounds=1).values()
    harness.ratio("pandas / dqs", theirs.seconds, ours.seconds)


if __name__ == "__main__":
    with harness.workspace() as workspace:
        main(Path(workspace))
