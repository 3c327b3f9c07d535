"""Measure how well records are matched with no configuration, on labelled sets.

usage: python -m tests.benchmarks.match_accuracy FOLDER [SET...]

FOLDER has a folder for each set, with `truth.csv` (id, entity) and either `records.csv` or
`left.csv` and `right.csv`. Precision, recall and F1 are over pairs of records. Each set is matched
twice: as it is, and with its headings replaced by c1, c2 and so on.
"""

import argparse
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from dqs.matching import MatchStatus, choose_setup, find_duplicates, link_records

CONFIDENCE_BANDS = [0.2, 0.5, 0.8, 0.9, 0.99, 1.0]


@dataclass(frozen=True)
class LabelledTable:
    """Records without their ids, and the entity that each truly describes."""

    records: pa.Table
    entities: np.ndarray

    def without_headings(self):
        names = [f"c{number + 1}" for number in range(self.records.num_columns)]
        return LabelledTable(self.records.rename_columns(names), self.entities)


@dataclass(frozen=True)
class Accuracy:
    """Counts of pairs, and for each record that has a partner, whether that partner is right."""

    right_count: int
    matched_count: int
    true_count: int
    confidences: np.ndarray
    is_right: np.ndarray

    def __str__(self):
        precision = self.right_count / self.matched_count if self.matched_count else 1
        recall = self.right_count / self.true_count if self.true_count else 1
        f1 = (
            2 * precision * recall / (precision + recall)
            if self.right_count
            else recall * precision
        )
        return f"{precision:9.3f}{recall:8.3f}{f1:7.3f}"


def read_set(folder):
    """Return the table of a set, or its two tables."""
    truth = pd.read_csv(folder / "truth.csv", dtype=str).set_index("id")["entity"]
    paths = [*folder.glob("records.csv*")] or [folder / "left.csv", folder / "right.csv"]
    frames = [pd.read_csv(path, dtype=str, keep_default_na=False) for path in paths]
    return [
        LabelledTable(
            records=pa.Table.from_pandas(frame.drop(columns="id"), preserve_index=False),
            entities=truth[frame["id"]].to_numpy(),
        )
        for frame in frames
    ]


def pair_count(labels):
    return sum(count * (count - 1) // 2 for count in Counter(labels).values())


def measure(table, other=None):
    """Match one table, or link it to another, and hold the result against the truth."""
    if other is None:
        result = find_duplicates(table.records, choose_setup(table.records))
    else:
        setup = choose_setup(table.records, other.records)
        result = link_records(table.records, other.records, setup)
    is_right = table.entities == (other or table).entities[result.partner]

    if other is None:
        right_count = pair_count(zip(result.cluster, table.entities, strict=True))
        matched_count, true_count = pair_count(result.cluster), pair_count(table.entities)
    else:
        is_matched = result.status == MatchStatus.MATCHED
        right_count, matched_count = is_right[is_matched].sum(), is_matched.sum()
        partner_counts = Counter(other.entities)
        true_count = sum(partner_counts[entity] for entity in table.entities)
    has_partner = result.status != MatchStatus.UNIQUE
    return Accuracy(
        right_count,
        matched_count,
        true_count,
        result.confidence[has_partner],
        is_right[has_partner],
    )


def print_calibration(accuracies):
    """Print how often partners are right, by confidence. Each set weighs the same."""
    confidences = np.concatenate([accuracy.confidences for accuracy in accuracies])
    is_right = np.concatenate([accuracy.is_right for accuracy in accuracies])
    counts = [len(accuracy.is_right) for accuracy in accuracies]
    weights = 1 / np.repeat(counts, counts)
    print(f"\n{'confidence':14}{'records':>8}{'mean':>7}{'right':>7}")
    for low, high in pairwise(CONFIDENCE_BANDS):
        in_band = (confidences >= low) & (confidences < high)
        if in_band.any():
            mean = np.average(confidences[in_band], weights=weights[in_band])
            right = np.average(is_right[in_band], weights=weights[in_band])
            print(f"{f'{low} to {high}':14}{in_band.sum():8}{mean:7.3f}{right:7.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("sets", nargs="*")
    arguments = parser.parse_args()

    figures = "precision  recall     F1"
    print(f"{'':15}{'with headings':>24}  {'as c1, c2...':>24}\n{'set':15}{figures}  {figures}")
    accuracies = []
    for name in arguments.sets or sorted(path.name for path in arguments.folder.iterdir()):
        tables = read_set(arguments.folder / name)
        accuracies.append(measure(*tables))
        unheaded = measure(*(table.without_headings() for table in tables))
        print(f"{name:15}{accuracies[-1]}  {unheaded}", flush=True)
    print_calibration(accuracies)


if __name__ == "__main__":
    main()
