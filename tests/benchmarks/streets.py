"""Measure what the domain `street` changes in addresses that have a label for each word.

usage: python -m tests.benchmarks.streets DATA_FOLDER
"""

import sys
import time
from collections import Counter
from pathlib import Path

import pandas as pd

import dqs
from tests.benchmarks import harness

NAME_LABELS = "PlaceName", "BuildingName", "LandmarkName"
SUFFIX_LABEL = "StreetNamePostType"


def cleansed(addresses):
    """Cleanse addresses with the built-in domain `street`."""
    table = pd.DataFrame({"address": addresses})
    return dqs.cleanse(table, "reference", {"address": "street"}, data_only=True)["address"]


def changed_words(data):
    """Yield each word that changed, with its label and its address."""
    table = pd.read_csv(data / "tables/us-addresses.csv", dtype=str, keep_default_na=False)
    rows = zip(table["address"], cleansed(table["address"]), table["labels"], strict=True)
    for address, output, labels in rows:
        for before, after, label in zip(
            address.split(), output.split(), labels.split(), strict=True
        ):
            if before != after:
                yield before, label, address


def quality(data):
    """Count the suffixes that were abbreviated, and print every other word that changed."""
    changes = list(changed_words(data))
    counts = Counter(label for _, label, _ in changes)
    harness.report("suffixes abbreviated", f"{counts[SUFFIX_LABEL]:7}")
    name_count = sum(counts[label] for label in NAME_LABELS)
    harness.report("places, buildings and landmarks changed", f"{name_count:7}")
    for word, label, address in changes:
        if label != SUFFIX_LABEL:
            print(f"  {word!r}, labelled {label}, in {address!r}")


def growth():
    """Check that the time for one huge cell grows in proportion to its length."""

    def seconds(kilobytes):
        start = time.process_time()
        cleansed(["12 " + "Street " * (kilobytes * 1000 // 7)])
        return time.process_time() - start

    small, large = seconds(1_000), seconds(10_000)
    harness.report("a cell of a megabyte, in CPU time", harness.Run(small, 0))
    harness.ratio("ten megabytes / one", large, small)


if __name__ == "__main__":
    with harness.workspace():
        quality(Path(sys.argv[1]))
        growth()
