"""Measure how many verdicts change when other records are added to a table.

usage: python -m tests.benchmarks.policy_drift FOLDER SET...

The sets are those of match_accuracy.py that have one table. The records of nine in ten entities are
matched first. Then the rest are added, and the table is matched with the weights held, and with
weights fitted anew. A pair of the first records has changed if only one run puts it in a cluster.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from dqs.matching import choose_setup, find_duplicates
from tests.benchmarks.match_accuracy import pair_count, read_set

ADDED_SHARE = 0.1


def changed_pairs(before, after):
    in_both = pair_count(zip(before, after, strict=True))
    return pair_count(before) + pair_count(after) - 2 * in_both


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sets", nargs="+")
    arguments = parser.parse_args()
    print(f"{'set':14}{'pairs':>8}{'held':>8}{'refitted':>10}")
    for name in arguments.sets:
        [table] = read_set(arguments.folder / name)
        entities, entity_of_row = np.unique(table.entities, return_inverse=True)
        is_early = (np.random.default_rng(0).random(len(entities)) >= ADDED_SHARE)[entity_of_row]
        early_records = table.records.filter(is_early)
        setup = choose_setup(early_records)
        before = find_duplicates(early_records, setup)
        held, refitted = (
            changed_pairs(before.cluster, find_duplicates(table.records, later).cluster[is_early])
            for later in (replace(setup, model=before.model), choose_setup(table.records))
        )
        print(f"{name:14}{pair_count(before.cluster):8}{held:8}{refitted:10}", flush=True)


if __name__ == "__main__":
    main()
