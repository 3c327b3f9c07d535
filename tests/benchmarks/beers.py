"""Cleanse the dirty table of beers as a steward would, and time rewrites on distinct values.

usage: python -m tests.benchmarks.beers DATA_FOLDER

No knowledge is taken from the clean table. It only scores the result.
"""

import shlex
import sys
import time
from pathlib import Path

import pandas as pd

import dqs
from tests.benchmarks import harness

COLUMNS = ["ounces", "abv", "city", "state"]
RECIPE = r"""
kb create beers
domain create beers ounces --type decimal --format 0.##
rewrite add beers ounces unit '(?i)\s*(oz|ounce)\b.*' ''
domain create beers abv --type decimal --locale en_US --format 0.###
rewrite add beers abv percent '%$' ''
domain create beers city
rewrite add beers city state ' [A-Z]{2}$' ''
domain copy reference us-ca-state beers --name state
composite create beers place city state
"""
DISTINCT_VALUES = 200_000


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def cleanse_and_score(title, data, folder):
    """Report for each column how many cells were repaired, and how many changes are wrong."""
    source, out = data / "tables/beers-dirty.csv", folder / "out.csv"
    options = [f"--map={name}={name}" for name in COLUMNS] + ["--fill", "--data-only"]
    harness.dqs("cleanse", source, "--kb", "beers@draft", *options, "-o", out, "--overwrite")
    dirty, clean, result = read(source), read(data / "tables/beers-clean.csv"), read(out)
    for name in COLUMNS:
        was_wrong = dirty[name] != clean[name]
        is_right = result[name] == clean[name]
        wrong_changes = (result[name] != dirty[name]) & ~is_right
        repaired = f"{(was_wrong & is_right).sum()} of {was_wrong.sum()} wrong cells repaired"
        harness.report(f"{title}: {name}", f"{repaired}; {wrong_changes.sum()} wrong changes")


def time_rewrites():
    sizes = pd.DataFrame({"size": [f"{number}.0 oz." for number in range(DISTINCT_VALUES)]})
    dqs.domain.create("beers", "size")
    dqs.rewrite.add("beers", "size", "unit", r"(?i)\s*(oz|ounce)\b.*", "")
    dqs.rewrite.add("beers", "size", "point zero", r"\.0$", "")
    start = time.process_time()
    dqs.cleanse(sizes, "beers@draft", {"size": "size"})
    seconds = time.process_time() - start
    harness.report(f"two rewrites, {DISTINCT_VALUES:,} distinct values", f"{seconds:.2f} s of CPU")


if __name__ == "__main__":
    data_folder = Path(sys.argv[1])
    with harness.workspace() as scratch:
        for command in RECIPE.strip().splitlines():
            harness.dqs(*shlex.split(command))
        cleanse_and_score("recipe", data_folder, Path(scratch))
        zip_codes = data_folder / "reference/us-zip-codes.csv"
        harness.dqs("composite", "import", "beers", "place", zip_codes)
        cleanse_and_score("with the ZIP table", data_folder, Path(scratch))
        time_rewrites()
