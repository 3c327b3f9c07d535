"""Compare discovery's confidence with how often it is right, among few typos and among many.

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
from scripts import guess_tasks, mistakes

BANDS = [LEAST_CHANCE, 0.9, 0.97, 0.99, 1]
TYPO_RATES = 0, 0.003, 0.03
MOST_VALUES = 4000
CELLS_PER_VALUE = 8


def column(task, rate):
    """Draw cells from the task's real values by Zipf's law, and mistype some of them.

    Return the count of each spelling, and the right value of each typo. A typo is one of the task's
    wrong inputs, if it has one for the value.
    """
    rng = random.Random(task.name)
    real = task.values + [text for text, answer in task.cases if not answer]
    real_keys = set(map(key, real))
    wrong_inputs = defaultdict(list)
    for text, answer in task.cases:
        wrong_inputs[answer].append(text)
    values = rng.sample(real, min(len(real), MOST_VALUES))
    weights = [1 / (rank + 5) for rank in range(len(values))]
    counts = Counter()
    answers = {}
    for value in rng.choices(values, weights, k=CELLS_PER_VALUE * len(values)):
        cell = value
        if rng.random() < rate:
            invented = mistakes.mistyped(value, list(string.ascii_lowercase), rng)
            typo = rng.choice(wrong_inputs[value] or [invented])
            if typo.strip() and key(typo) not in real_keys:
                cell = typo
                answers[key(typo)] = key(value)
        counts[cell] += 1
    return counts, answers


def proposed_errors(tasks, rate):
    """Discover a column of each task, and list each error's confidence and whether it is right."""
    errors = []
    typo_count = spelling_count = 0
    for task in tasks:
        counts, answers = column(task, rate)
        typo_count += len(answers)
        spelling_count += len(counts)
        _, proposals = proposals_for(counts, blank=0, judge=Judge(Domain("d")))
        for proposal in proposals:
            if proposal.target:
                is_right = answers.get(key(proposal.value)) == key(proposal.target)
                errors.append({"confidence": proposal.confidence, "right": is_right})
    print(
        f"{rate:.1%} of cells mistyped: {spelling_count:,} spellings, {typo_count:,} typos,"
        f" {len(errors):,} proposed, {sum(error['right'] for error in errors):,} right"
    )
    return errors


def main(folder):
    """Print the counts at each rate of typos, and then each band of confidence."""
    tasks = guess_tasks.labelled(folder)
    errors = []
    for rate in TYPO_RATES:
        errors += proposed_errors(tasks, rate)
    table = pd.DataFrame(errors)
    for low, high in pairwise(BANDS):
        band = table[table["confidence"].between(low, high, "left")]
        print(
            f"{low} to {high}: {len(band):,} errors, mean confidence"
            f" {band['confidence'].mean():.1%}, right {band['right'].mean():.1%}"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
