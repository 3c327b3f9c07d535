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
from dqs.english.tokens import token_lists
from scripts import train_tagger
from tests.benchmarks import harness

HANTA_TEXTS = 100  # HanTa is too slow to be given more


def seconds(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def compare(name, ours, theirs, megabytes, share=1):
    """Report the speed of a job and of its peer, which is given `share` of the text."""
    rounds = [(seconds(ours), seconds(theirs) / share) for _ in range(3)]
    our_seconds, peer_seconds = map(median, zip(*rounds, strict=True))
    speeds = f"{megabytes / our_seconds:7.1f} MB/s against {megabytes / peer_seconds:.2f}"
    harness.report(name, f"{speeds}: {peer_seconds / our_seconds:.1f} x")


def flashtext(texts, terms):
    finder = KeywordProcessor()
    finder.add_keywords_from_list(terms)
    return [finder.extract_keywords(text) for text in texts]


def megabytes_of(texts):
    return sum(len(text.encode()) for text in texts) / 1e6


def report_accuracy(data):
    held_out = list(train_tagger.read(data / "ewt-dev.tsv.gz"))
    for case in str, str.upper, str.lower:
        harness.report(f"noun F1, {case.__name__}", f"{train_tagger.noun_f1(held_out, case):7.1f}")


def report_speed(texts, terms, folder):
    frame = pd.DataFrame({"text": texts})
    size = megabytes_of(texts)
    build = partial(dqs.vectors.build, frame, folder / "vectors", overwrite=True)
    compare("vectors, TfidfVectorizer", build, lambda: TfidfVectorizer().fit_transform(texts), size)
    lookup = partial(dqs.terms.lookup, frame, terms=terms)
    compare("lookup, flashtext", lookup, partial(flashtext, texts, terms), size)

    hanta = HanoverTagger.HanoverTagger("morphmodel_en.pgz")
    sample = texts[:: len(texts) // HANTA_TEXTS]
    sentences = [sentence for text in sample for sentence in text.split(". ")]
    tokenized = list(filter(None, token_lists(sentences)))
    compare(
        "extraction, HanTa's tagger",
        partial(dqs.terms.extract, frame, type="both"),
        lambda: [hanta.tag_sent(tokens, taglevel=0) for tokens in tokenized],
        size,
        share=megabytes_of(sample) / size,
    )


def report_memory(texts, terms_file, folder):
    """Run each command on the text, and on ten times the text, to see that memory stays flat."""
    source = folder / "texts.csv"
    commands = {
        "vectors build": ["-o", folder / "vectors"],
        "terms lookup": ["--terms", terms_file, "--totals", "-o", folder / "a.csv"],
        "terms extract": ["--type", "both", "-o", folder / "a.csv"],
    }
    for times in 1, 10:
        pd.DataFrame({"text": texts * times}).to_csv(source, index=False)
        for command, options in commands.items():
            run = harness.dqs(*command.split(), source, *options, "--overwrite")
            harness.report(f"{command}, the text {times} times", run)


def main(data, folder):
    lines = gzip.decompress((data / "20news.jsonl.gz").read_bytes()).split(b"\n")
    texts = [json.loads(line)["text"] for line in lines if line]
    terms_file = data / "20news-terms.txt"
    report_accuracy(data)
    report_speed(texts, terms_file.read_text("utf-8").splitlines(), folder)
    report_memory(texts, terms_file, folder)


if __name__ == "__main__":
    with harness.workspace() as scratch:
        main(Path(sys.argv[1], "text"), Path(scratch))
