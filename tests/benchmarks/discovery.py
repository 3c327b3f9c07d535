"""Measure discovery's repairs against fingerprint clustering, and its speed against cleansing.

usage: python -m tests.benchmarks.discovery DATA_FOLDER
"""

import random
import re
import sys
import unicodedata
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd

import dqs
from tests.benchmarks import generated, harness
from tests.benchmarks.rules import hospital_tables, report_repairs

COLUMNS = ["name", "address_1", "city", "county", "type", "owner", "condition", "measure_name"]


def fingerprint(text):
    """Make OpenRefine's default key: the sorted words, without case, accents or punctuation."""
    in_ascii = unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore").decode()
    return " ".join(sorted(set(re.sub(r"[^\w\s]", "", in_ascii).split())))


def merge_by_fingerprint(cells):
    """Replace candidate cell with the commonest spelling that has its fingerprint."""
    return cells.groupby(cells.map(fingerprint)).transform(lambda cluster: cluster.mode()[0])


def hospital(data):
    """Repair the dirty hospital table with what discovery learns from that table alone."""
    dirty, clean = (table[COLUMNS] for table in hospital_tables(data))
    mapping = {name: name for name in COLUMNS}
    dqs.kb.create("hospital")
    for name in COLUMNS:
        dqs.domain.create("hospital", name)
    dqs.discover(dirty, "hospital", mapping)
    dqs.review.approve("hospital", all=True)
    dqs.kb.publish("hospital")
    report_repairs(
        "discovery", dirty, clean, dqs.cleanse(dirty, "hospital", mapping, data_only=True)
    )
    merged = dirty.apply(merge_by_fingerprint)
    report_repairs("fingerprint clustering", dirty, clean, merged)


def write_column(path, rows, distinct):
    """Write a column of cities, and return its typos.

    Three fifths of the distinct values are real, in skewed numbers. The others are rare typos.
    """
    names = generated.place_names(3 * distinct // 5)
    typos = generated.typos(names, distinct - len(names))
    rng = np.random.default_rng(0)
    weights = 1 / (np.arange(len(names)) + 1000)
    drawn = rng.choice(len(names), rows - distinct, p=weights / weights.sum())
    cells = [*names, *typos, *(names[position] for position in drawn)]
    random.Random(0).shuffle(cells)
    pd.DataFrame({"Id": range(rows), "City": cells}).to_csv(path, index=False)
    return typos


def speed(folder):
    """Time discovery in a million rows, and in four million."""
    source = folder / "in.csv"
    numbers = count()
    typos = write_column(source, 1_000_000, 50_000)

    def empty_kb():
        name = f"kb{next(numbers)}"
        dqs.kb.create(name)
        dqs.domain.create(name, "city")
        dqs.kb.publish(name)
        return "--kb", name, "--map", "City=city"

    def discover():
        return harness.dqs("discover", source, *empty_kb())

    def cleanse():
        return harness.dqs("cleanse", source, *empty_kb(), "-o", folder / "out.csv", "--overwrite")

    runs = harness.alternate({"discover": discover, "cleanse, with the same empty domain": cleanse})
    discovering, cleansing = (run.seconds for run in runs.values())
    harness.ratio("discover / cleanse", discovering, cleansing)
    errors = [candidate for candidate in dqs.review.list("kb0") if candidate.target]
    right = sum(typos.get(candidate.value) == candidate.target for candidate in errors)
    harness.report(f"of {len(typos):,} typos: proposed, and right", f"{len(errors):7,} {right:7,}")
    write_column(source, 4_000_000, 200_000)
    larger = discover()
    harness.report("four times the rows and values", larger)
    harness.ratio("four times / once", larger.seconds, discovering)


if __name__ == "__main__":
    with harness.workspace() as scratch:
        hospital(Path(sys.argv[1]))
        speed(Path(scratch))
