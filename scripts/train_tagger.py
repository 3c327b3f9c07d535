"""Train the tagger on UD English-EWT. Run: python -m scripts.train_tagger DATA_FOLDER

Some sentences are repeated as notes are written: in other case, without articles, as fragments.
"""

import gzip
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pycrfsuite

from dqs.freetext import tagger
from dqs.freetext.tokens import token_spans, tokenize

SCALE = 1000
NEIGHBOUR_FEATURES = {0: None, 1: 4, 2: 2}  # how many of a token's features count at each distance


class Sentence(NamedTuple):
    """The text's tokens as dqs splits it, each with the treebank's label."""

    text: str
    tokens: list[str]
    labels: list[str]


def label(upos: str, xpos: str) -> str:
    if upos == "VERB" and xpos in ("VBD", "VBG", "VBN", "VBZ"):
        return f"VERB:{xpos}"
    finer = {"NNS": "NOUN:S", "PRP$": "DET", "MD": "AUX:MD", "POS": "POS"}
    return finer.get(xpos, "PUNCT" if upos == "SYM" else upos)


def read(path: Path) -> Iterator[Sentence]:
    for block in gzip.decompress(path.read_bytes()).decode().strip().split("\n\n"):
        lines = block.split("\n")
        [text] = [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]
        data, done, gold = f"{text}  ".encode(), 0, []
        for word, _, upos, xpos in (line.split("\t") for line in lines if line.count("\t") == 3):
            if (start := data.find(word.encode(), done)) >= 0:
                done = start + len(word.encode())
                gold.append((start, done, label(upos, xpos)))
        tokens, labels = [], []
        for start, end in zip(
            *token_spans(np.frombuffer(data, np.uint8), np.zeros(1)), strict=True
        ):
            parts = [found for first, last, found in gold if first < end and last > start] or ["X"]
            tokens.append(data[start:end].decode().replace("’", "'"))
            # The last part heads a hyphenated word, and the first a contraction.
            found = parts[-1] if "-" in tokens[-1] else parts[0]
            # A sign inside one of the treebank's nouns, such as the period of `Mr.`, is no noun.
            sign = not any(map(str.isalnum, tokens[-1])) or tokens[-1] == "'s"
            labels.append("PUNCT" if sign and found.startswith(("NOUN", "PROPN")) else found)
        yield Sentence(text, tokens, labels)


def variants(sentence: Sentence, rng: random.Random) -> Iterator[list[tuple[str, str]]]:
    pairs = list(zip(sentence.tokens, sentence.labels, strict=True))
    yield pairs
    if rng.random() < 0.6:
        yield [(token.upper(), label) for token, label in pairs]
    if rng.random() < 0.7:
        terse = [p for p in pairs if p[0].lower() not in ("a", "an", "the", ".") or p[1] == "X"]
        nouns = [
            n for n in range(1, len(terse)) if _opens_noun_phrase(terse[n - 1][1], terse[n][1])
        ]
        if nouns and rng.random() < 0.5:  # a note often starts at its subject matter
            terse = terse[rng.choice(nouns) :]
        case = rng.choice([str, str.lower, lambda t: t.capitalize() if rng.random() < 0.4 else t])
        terse = [(case(token), label) for token, label in terse]
        yield [(t if n else t[:1].upper() + t[1:], label) for n, (t, label) in enumerate(terse)]


def _opens_noun_phrase(before: str, label: str) -> bool:
    inside = "NOUN", "PROPN", "ADJ", "NUM", "DET"
    return label.startswith("NOUN") and not before.startswith(inside)


def train(sentences: list[Sentence]) -> dict[str, np.ndarray]:
    trainer, rng = pycrfsuite.Trainer(verbose=False), random.Random(0)
    for pairs in (pairs for sentence in sentences for pairs in variants(sentence, rng) if pairs):
        cuts = [n + 1 for n, (token, _) in enumerate(pairs[:-1]) if token in tagger.SENTENCE_ENDS]
        for start, end in zip([0, *cuts], [*cuts, len(pairs)], strict=True):
            tokens, labels = zip(*pairs[start:end], strict=True)
            own = [tagger.features(t) for t in (*[tagger.EDGE] * 2, *tokens, *[tagger.EDGE] * 2)]
            items = [
                [
                    f"{slot}{feature.encode().hex()}"  # crfsuite's dump garbles some characters
                    for slot, offset in enumerate(tagger.OFFSETS)
                    for feature in own[place + 2 + offset][: NEIGHBOUR_FEATURES[abs(offset)]]
                ]
                for place in range(len(tokens))
            ]
            trainer.append(items, labels)
    options = {"c1": 0.15, "c2": 0.3, "max_iterations": 110, "feature.possible_transitions": True}
    trainer.set_params(options)
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(f"{folder}/model")
        with pycrfsuite.Tagger().open(f"{folder}/model") as trained:
            return arrays(trained.info())


def arrays(info) -> dict[str, np.ndarray]:
    labels = {name: number for number, name in enumerate(sorted(info.labels))}
    transitions = np.zeros((len(labels), len(labels)), np.int32)
    for (before, after), weight in info.transitions.items():
        transitions[labels[before], labels[after]] = round(SCALE * weight)
    entries = sorted(
        (bytes.fromhex(item[1:]).decode(), int(item[0]) * len(labels) + labels[name], scaled)
        for (item, name), weight in info.state_features.items()
        if (scaled := round(SCALE * weight))
    )
    names, columns, weights = zip(*entries, strict=True)
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    return {
        "labels": np.frombuffer("\t".join(labels).encode(), np.uint8),
        "features": np.frombuffer("\t".join(numbers).encode(), np.uint8),
        "rows": np.array([numbers[name] for name in names], np.int32),
        "columns": np.array(columns, np.int16),
        "weights": np.array(weights, np.int16),
        "transitions": transitions,
    }


def noun_f1(sentences: list[Sentence], case=str, model: tagger.Model | None = None) -> float:
    tokens = tokenize(pa.array([case(sentence.text) for sentence in sentences]))
    found = tagger.tag(tokens, tagger.sentence_starts(tokens), model) >= tagger.Tag.NOUN
    gold = np.array([x.startswith(("NOUN", "PROPN")) for each in sentences for x in each.labels])
    return 200 * (found & gold).sum() / (found.sum() + gold.sum())


if __name__ == "__main__":
    text = Path(sys.argv[1], "text")
    fitted = train(list(read(text / "ewt-train.tsv.gz")))
    np.savez_compressed(Path(tagger.__file__).with_name("tagger.npz"), **fitted)
    dev, model = list(read(text / "ewt-dev.tsv.gz")), tagger.model_of(fitted)
    for case in str, str.upper, str.lower:
        print(f"noun F1, {case.__name__}: {noun_f1(dev, case, model):.2f}")
