"""Guesses at default settings against common methods, and confidence against how often it is right.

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
    found = (process.extractOne(q, keys, scorer=fuzz.ratio, score_cutoff=cutoff) for q in queries)
    return [best and best[0] for best in found]


def symspell(keys, queries):
    index = SymSpell(2)
    for key in keys:
        index.create_dictionary_entry(key, 1)
    found = (index.lookup(query, Verbosity.CLOSEST) for query in queries)
    return [best[0].term if best else None for best in found]


def trigrams(keys, queries):
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3)).fit(keys)
    likeness = (vectorizer.transform(queries) @ vectorizer.transform(keys).T).toarray()
    return [keys[row.argmax()] if row.max() >= 0.8 else None for row in likeness]


PEERS = {
    "rapidfuzz `ratio` >= 80": partial(ratio, 80),
    "rapidfuzz `ratio` >= 90": partial(ratio, 90),
    "symspellpy, distance 2": symspell,
    "trigram TF-IDF >= 0.8": trigrams,
}


def peer_counts(method, task):
    values = {value.casefold(): value for value in task.values}
    found = method(list(values), [text.casefold() for text, _ in task.cases])
    pairs = zip(task.cases, found, strict=True)
    return sum(
        (count_outcome(*case, values.get(key, case[0]), None) for case, key in pairs), Counter()
    )


def cleansed(task):
    dqs.kb.create(task.name)
    dqs.domain.create(task.name, "d")
    dqs.value.import_(task.name, "d", pd.DataFrame({"value": task.values}))
    frame = pd.DataFrame(task.cases, columns=["x", "answer"])
    return dqs.cleanse(frame, f"{task.name}@draft", {"x": "d"})


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |")


def short(counts):
    return "{precision:.0f} / {recall:.0f} / {damage:.1f}".format(**percentages(counts))


def taken_out(domain):
    """The names that are changed when their own group is missing from the domain."""
    for leading in (value.text for value in domain.values if value.kind is Kind.LEADING):
        own = [value.text for value in domain.values if leading in (value.text, value.target)]
        rest = tuple(value for value in domain.values if value.text not in own)
        for verdict, text in zip(Judge(replace(domain, values=rest)).judge(own), own, strict=True):
            if verdict.output != text:
                yield f"{text} -> {verdict.output!r}"


def main(folder):
    tasks = guess_tasks.labelled(folder)
    results = [cleansed(task) for task in tasks]
    row("precision / recall / damage", *(task.name for task in tasks))
    for name, method in PEERS.items():
        row(name, *(short(peer_counts(method, task)) for task in tasks))
    columns = ["x_Source", "answer", "x_Output"]
    counts = [
        sum((count_outcome(*r, None) for r in each[columns].to_numpy()), Counter())
        for each in results
    ]
    row("dqs", *map(short, counts))

    guesses = pd.concat(results).query("x_Reason.str.startswith('Similar')")
    right = guesses["x_Suggestion"].fillna(guesses["x_Output"]) == guesses["answer"]
    row("confidence", "guesses", "mean confidence", "right")
    for low, high in pairwise(BANDS):
        band = guesses["x_Confidence"].between(low, high, "left")
        mean = guesses["x_Confidence"][band].mean()
        row(f"{low} to {high}", f"{band.sum():,}", f"{mean:.1%}", f"{right[band].mean():.1%}")

    for name in "country", "us-ca-state-name":
        print(f"Changed when taken out of {name}:", list(taken_out(reference().domain(name))))


if __name__ == "__main__":
    with harness.workspace():
        main(Path(sys.argv[1]))
