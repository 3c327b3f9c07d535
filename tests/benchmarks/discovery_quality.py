"""Discovery's confidence against how often it is right, in columns with few typos and with many.

usage: python -m tests.benchmarks.discovery_quality DATA_FOLDER
"""

import random
import string
import sys
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

import pandas as pd

from dqs.cleansing.discovery.proposals import LEAST_CHANCE, proposals_for
from dqs.cleansing.values.judge import Judge
from dqs.knowledge.records import Domain
from dqs.text.keys import key
from scripts import guess_tasks

BANDS = [LEAST_CHANCE, 0.9, 0.97, 0.99, 1]
TYPO_RATES = 0, 0.003, 0.03
MOST_VALUES = 4000
CELLS_PER_VALUE = 8


def column(task, rate):
    """Cells drawn from the task's real values by Zipf's law, and the right value of each typo.

    A typo is one of the task's own wrong inputs where it has one for the value.
    """
    rng = random.Random(task.name)
    real = task.values + [text for text, answer in task.cases if not answer]
    real_keys = set(map(key, real))
    wrong_inputs = defaultdict(list)
    for text, answer in task.cases:
        wrong_inputs[answer].append(text)
    values = rng.sample(real, min(len(real), MOST_VALUES))
    weights = [1 / (rank + 5) for rank in range(len(values))]
    counts, answers = Counter(), {}
    for value in rng.choices(values, weights, k=CELLS_PER_VALUE * len(values)):
        cell = value
        if rng.random() < rate:
            made = guess_tasks.mistyped(value, list(string.ascii_lowercase), rng)
            typo = rng.choice(wrong_inputs[value] or [made])
            if typo.strip() and key(typo) not in real_keys:
                cell, answers[key(typo)] = typo, key(value)
        counts[cell] += 1
    return counts, answers


def main(folder):
    errors = []
    for rate in TYPO_RATES:
        typos = values = 0
        for task in guess_tasks.labelled(folder):
            counts, answers = column(task, rate)
            typos, values = typos + len(answers), values + len(counts)
            for proposal in proposals_for(counts, 0, Judge(Domain("d")))[1]:
                if proposal.target:
                    is_right = answers.get(key(proposal.value)) == key(proposal.target)
                    errors.append((rate, proposal.confidence, is_right))
        right = [is_right for of_rate, _, is_right in errors if of_rate == rate]
        print(
            f"{rate:.1%} of cells mistyped: {values:,} spellings, {typos:,} typos,"
            f" {len(right):,} proposed, {sum(right):,} right"
        )
    table = pd.DataFrame(errors, columns=["rate", "confidence", "right"])
    for low, high in pairwise(BANDS):
        band = table[table["confidence"].between(low, high, "left")]
        print(
            f"{low} to {high}: {len(band):,} errors, mean confidence"
            f" {band['confidence'].mean():.1%}, right {band['right'].mean():.1%}"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
