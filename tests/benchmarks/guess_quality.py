"""Compare guesses with common methods, and their confidence with how often they are right.

usage: python -m tests.benchmarks.guess_quality DATA_FOLDER
"""

import sys
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

import pandas as pd
from rapidfuzz import fuzz, process
from sklearn.feature_extraction.text import TfidfVectorizer
from symspellpy import SymSpell, Verbosity

import dqs
from dqs.cleansing.values.judge import Judge
from dqs.knowledge.records import Kind
from dqs.store.bundled import reference
from scripts import guess_tasks
from scripts.guess_scores import count_outcome, percentages
from tests.benchmarks import harness

BANDS = [0.2, 0.4, 0.6, 0.8, 0.9, 0.97, 0.99, 1]


def ratio(cutoff, keys, queries):
    """For each query, return the key with the best `fuzz.ratio`, or None under the cutoff."""
    matches = []
    for query in queries:
        best = process.extractOne(query, keys, scorer=fuzz.ratio, score_cutoff=cutoff)
        matches.append(best[0] if best else None)
    return matches


def symspell(keys, queries):
    """For each query, return the nearest key within two edits, or None."""
    index = SymSpell(2)
    for key in keys:
        index.create_dictionary_entry(key, 1)
    all_nearest = (index.lookup(query, Verbosity.CLOSEST) for query in queries)
    return [nearest[0].term if nearest else None for nearest in all_nearest]


def trigrams(keys, queries):
    """For each query, return the key with the most alike trigrams, or None under 0.8."""
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3)).fit(keys)
    likeness = (vectorizer.transform(queries) @ vectorizer.transform(keys).T).toarray()
    return [keys[row.argmax()] if row.max() >= 0.8 else None for row in likeness]


PEERS = {
    "rapidfuzz `ratio` >= 80": partial(ratio, 80),
    "rapidfuzz `ratio` >= 90": partial(ratio, 90),
    "symspellpy, distance 2": symspell,
    "trigram TF-IDF >= 0.8": trigrams,
}


def peer_outcomes(method, task):
    """Count what happens to a task's inputs when every match of a common method is applied."""
    values = {value.casefold(): value for value in task.values}
    matches = method(list(values), [text.casefold() for text, _ in task.cases])
    return count_outcomes(
        task, [values.get(key, text) for (text, _), key in zip(task.cases, matches, strict=True)]
    )


def count_outcomes(task, outputs):
    """Count the right and wrong changes among the outputs for a task's inputs."""
    outcomes = Counter()
    for (text, answer), output in zip(task.cases, outputs, strict=True):
        outcomes += count_outcome(text, answer, output, suggestion=None)
    return outcomes


def cleansed(task):
    """Cleanse a task's inputs at default settings, in a column called `x`."""
    dqs.kb.create(task.name)
    dqs.domain.create(task.name, "d")
    dqs.value.import_(task.name, "d", pd.DataFrame({"value": task.values}))
    frame = pd.DataFrame(task.cases, columns=["x", "answer"])
    return dqs.cleanse(frame, f"{task.name}@draft", {"x": "d"})


def print_row(*cells):
    """Print one row of a Markdown table."""
    print("| " + " | ".join(map(str, cells)) + " |")


def three_figures(outcomes):
    """Format precision, recall and damage for one cell of a table."""
    return "{precision:.0f} / {recall:.0f} / {damage:.1f}".format(**percentages(outcomes))


def changed_when_taken_out(domain):
    """Yield the names that are changed when their own group is missing from the domain."""
    for leading in (value.text for value in domain.values if value.kind is Kind.LEADING):
        group = [value.text for value in domain.values if leading in (value.text, value.target)]
        other_values = tuple(value for value in domain.values if value.text not in group)
        verdicts = Judge(replace(domain, values=other_values)).judge(group)
        for text, verdict in zip(group, verdicts, strict=True):
            if verdict.output != text:
                yield f"{text} -> {verdict.output!r}"


def print_methods(tasks, results):
    """Print the figures of each common method, and of dqs, on each task."""
    print_row("precision / recall / damage", *(task.name for task in tasks))
    for name, method in PEERS.items():
        print_row(name, *(three_figures(peer_outcomes(method, task)) for task in tasks))
    outputs = [result["x_Output"] for result in results]
    print_row("dqs", *map(three_figures, map(count_outcomes, tasks, outputs)))


def print_calibration(results):
    """Print how often the guesses in each band of confidence are right."""
    guesses = pd.concat(results).query("x_Reason.str.startswith('Similar')")
    right = guesses["x_Suggestion"].fillna(guesses["x_Output"]) == guesses["answer"]
    print_row("confidence", "guesses", "mean confidence", "right")
    for low, high in pairwise(BANDS):
        band = guesses["x_Confidence"].between(low, high, "left")
        mean = guesses["x_Confidence"][band].mean()
        print_row(f"{low} to {high}", f"{band.sum():,}", f"{mean:.1%}", f"{right[band].mean():.1%}")


def main(folder):
    """Print both tables, and the built-in names that are changed when they are not listed."""
    tasks = guess_tasks.labelled(folder)
    results = [cleansed(task) for task in tasks]
    print_methods(tasks, results)
    print_calibration(results)
    for name in "country", "us-ca-state-name":
        changed = list(changed_when_taken_out(reference().domain(name)))
        print(f"Changed when taken out of {name}:", changed)


if __name__ == "__main__":
    with harness.workspace():
        main(Path(sys.argv[1]))
