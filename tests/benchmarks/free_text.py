"""Vectors, lookup and extraction on 20 Newsgroups against their peers, and the tagger's accuracy.

usage: python -m tests.benchmarks.free_text DATA_FOLDER
Speed is timed inside the process, from text in memory. Memory is that of whole processes.
"""

import gzip
import json
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median

import pandas as pd
from flashtext import KeywordProcessor
from HanTa import HanoverTagger
from sklearn.feature_extraction.text import TfidfVectorizer

import dqs
from dqs.freetext.tokens import token_lists
from scripts import train_tagger
from tests.benchmarks import harness

HANTA_TEXTS = 100


def seconds(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def compare(name, ours, theirs, megabytes, share=1):
    """`share` is the part of the text that the peer is given."""
    rounds = [(seconds(ours), seconds(theirs) / share) for _ in range(3)]
    own, peer = map(median, zip(*rounds, strict=True))
    harness.report(
        name, f"{megabytes / own:7.1f} MB/s against {megabytes / peer:.2f}: {peer / own:.1f} x"
    )


def flashtext(texts, terms):
    finder = KeywordProcessor()
    finder.add_keywords_from_list(terms)
    return [finder.extract_keywords(text) for text in texts]


def main(data, folder):
    dev = list(train_tagger.read(data / "ewt-dev.tsv.gz"))
    for case in str, str.upper, str.lower:
        harness.report(f"noun F1, {case.__name__}", f"{train_tagger.noun_f1(dev, case):7.1f}")

    lines = gzip.decompress((data / "20news.jsonl.gz").read_bytes()).split(b"\n")
    texts = [json.loads(line)["text"] for line in lines if line]
    terms = (data / "20news-terms.txt").read_text("utf-8").splitlines()
    frame, size = pd.DataFrame({"text": texts}), sum(len(text.encode()) for text in texts) / 1e6
    build = partial(dqs.vectors.build, frame, folder / "vectors", overwrite=True)
    compare("vectors, TfidfVectorizer", build, lambda: TfidfVectorizer().fit_transform(texts), size)
    lookup = partial(dqs.terms.lookup, frame, terms=terms)
    compare("lookup, flashtext", lookup, partial(flashtext, texts, terms), size)
    hanta = HanoverTagger.HanoverTagger("morphmodel_en.pgz")
    sample = texts[:: len(texts) // HANTA_TEXTS]
    sentences = [
        s for s in token_lists([line for text in sample for line in text.split(". ")]) if s
    ]
    compare(
        "extraction, HanTa's tagger",
        partial(dqs.terms.extract, frame, type="both"),
        lambda: [hanta.tag_sent(sentence, taglevel=0) for sentence in sentences],
        size,
        share=sum(len(text.encode()) for text in sample) / 1e6 / size,
    )

    for times in 1, 10:
        pd.concat([frame] * times).to_csv(source := folder / "texts.csv", index=False)
        commands = {
            "vectors build": ["-o", folder / "vectors"],
            "terms lookup": [
                "--terms",
                data / "20news-terms.txt",
                "--totals",
                "-o",
                folder / "a.csv",
            ],
            "terms extract": ["--type", "both", "-o", folder / "a.csv"],
        }
        for command, options in commands.items():
            run = harness.dqs(*command.split(), source, *options, "--overwrite")
            harness.report(f"{command}, the text {times} times", run)


if __name__ == "__main__":
    with harness.workspace() as scratch:
        main(Path(sys.argv[1], "text"), Path(scratch))
