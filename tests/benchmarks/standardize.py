"""Time a million rows with 200,000 distinct phones and as many addresses, beside pandas `apply`.

usage: python -m tests.benchmarks.standardize [ROWS [ROUNDS]]

A fifth of the rows are distinct. The memory is that of the largest process, not the sum of all.
"""

import random
import sys
from pathlib import Path

import pandas as pd

from tests.benchmarks import harness

ROWS_PER_DISTINCT_VALUE = 5
OPTIONS = "--kb", "reference", "--map", "phone=us-phone", "--map", "address=us-address"

AREA_CODES = "212", "305", "312", "415", "503", "617", "713", "773"
PHONE_LAYOUTS = "{}-{}-{}", "({}) {}-{}", "{}.{}.{}", "{}{}{}", "+1 {} {} {}", "1-{}-{}-{} x12"

DIRECTIONS = "", "", "North ", "S. ", "w ", "East "
NAMES = "Main", "Oak", "Keeler", "North", "5th", "Martin Luther King", "Lake Shore", "St Charles"
SUFFIXES = "Street", "St.", "avenue", "Ave", "Road", "Boulevard", "Court", "Drive"
UNITS = "", "", "", ", Suite 200", " Apt. 4B", " #12"
LAST_LINES = "", "", ", Chicago, IL 60651", " Salt Lake City UT 84101"


def phone(choose):
    """Make a phone number in one of the usual layouts."""
    exchange, line = choose(range(200, 1000)), choose(range(1000, 10_000))
    return choose(PHONE_LAYOUTS).format(choose(AREA_CODES), exchange, line)


def address(choose):
    """Make an address. Half of them have a town, a state and a ZIP code."""
    street = f"{choose(range(1, 20_000))} {choose(DIRECTIONS)}{choose(NAMES)}"
    return f"{street} {choose(SUFFIXES)}{choose(UNITS)}{choose(LAST_LINES)}"


def write_table(path, rows, distinct_count):
    """Write a table in which each column's distinct values come equally often, in random order."""
    generator = random.Random(1)
    columns = {"id": range(rows)}
    for make in phone, address:
        distinct = {}
        while len(distinct) < distinct_count:
            distinct[make(generator.choice)] = None
        columns[make.__name__] = list(distinct) * (rows // distinct_count)
        generator.shuffle(columns[make.__name__])
    pd.DataFrame(columns).to_csv(path, index=False)


def main(folder, rows=1_000_000, rounds=3):
    """Time the three ways, compare their results, and then give dqs three times the rows."""
    source, ours, theirs = (folder / f"{name}.csv" for name in ("source", "dqs", "pandas"))
    distinct_count = rows // ROWS_PER_DISTINCT_VALUE
    write_table(source, rows, distinct_count)

    def cleanse():
        return harness.dqs("cleanse", source, *OPTIONS, "--data-only", "-o", ours, "--overwrite")

    jobs = {
        "dqs": cleanse,
        "pandas apply": lambda: harness.peer("standardize_script", source, theirs),
        "pandas apply, cached": lambda: harness.peer(
            "standardize_script", source, theirs, "--cached"
        ),
    }
    runs = harness.alternate(jobs, rounds)
    for name in "pandas apply", "pandas apply, cached":
        harness.ratio(f"{name} / dqs", runs[name].seconds, runs["dqs"].seconds)
    differs = pd.read_csv(ours, dtype=str) != pd.read_csv(theirs, dtype=str)
    harness.report("cells that differ", differs.sum().to_dict())

    write_table(source, 3 * rows, distinct_count)
    harness.report("dqs, three times the rows", cleanse())


if __name__ == "__main__":
    with harness.workspace() as scratch:
        main(Path(scratch), *map(int, sys.argv[1:]))
