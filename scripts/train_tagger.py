"""Train the tagger on UD English-EWT. Run: python -m scripts.train_tagger DATA_FOLDER

The treebank is careful prose, and users' notes are not. So some sentences are repeated as notes
are written: in another case, without articles, or as fragments.
"""

import gzip
import random
import sys
import tempfile
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pycrfsuite

from dqs.english.boundaries import ROW_END, token_spans
from dqs.english.tokens import tokenize
from dqs.freetext import tagger

WEIGHT_SCALE = 1000  # weights are stored as whole numbers
# How many of a token's features count at each distance. None means all.
FEATURES_AT_DISTANCE = {0: None, 1: 4, 2: 2}
TRAINING = {"c1": 0.15, "c2": 0.3, "max_iterations": 110, "feature.possible_transitions": True}
NOUN_LABELS = ("NOUN", "PROPN")
UNKNOWN_LABEL = "X"

SHARE_IN_CAPITALS = 0.6
SHARE_AS_NOTES = 0.7
SHARE_OF_NOTES_CUT = 0.5
SHARE_OF_STRAY_CAPITALS = 0.4


class Labelled(NamedTuple):
    """A token as dqs splits it, with the treebank's label."""

    token: str
    label: str


class Sentence(NamedTuple):
    """A sentence of the treebank."""

    text: str
    tokens: list[Labelled]


class TreebankWord(NamedTuple):
    """A word as the treebank splits it, by its bytes in the sentence."""

    start: int
    end: int
    label: str


def label_of(upos: str, xpos: str) -> str:
    """Make the model's label from the universal tag, refined by the Penn tag where that helps."""
    if upos == "VERB" and xpos in ("VBD", "VBG", "VBN", "VBZ"):
        return f"VERB:{xpos}"
    finer = {"NNS": "NOUN:S", "PRP$": "DET", "MD": "AUX:MD", "POS": "POS"}
    return finer.get(xpos, "PUNCT" if upos == "SYM" else upos)


def read(path: Path) -> Iterator[Sentence]:
    """Read the treebank, and carry its labels over to the tokens of dqs."""
    for block in gzip.decompress(path.read_bytes()).decode().strip().split("\n\n"):
        lines = block.split("\n")
        [text] = [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]
        data = (text + ROW_END).encode()
        words = treebank_words(data, lines)
        tokens = []
        starts, ends = token_spans(np.frombuffer(data, np.uint8), row_starts=np.zeros(1))
        for start, end in zip(starts, ends, strict=True):
            token = data[start:end].decode().replace("’", "'")
            labels = [word.label for word in words if word.start < end and word.end > start]
            tokens.append(Labelled(token, label_of_token(token, labels or [UNKNOWN_LABEL])))
        yield Sentence(text, tokens)


def treebank_words(data: bytes, lines: list[str]) -> list[TreebankWord]:
    """Find each of a sentence's lines of words in the sentence's bytes."""
    words = []
    end = 0
    for line in lines:
        if line.count("\t") != 3:
            continue
        word, _, upos, xpos = line.split("\t")
        start = data.find(word.encode(), end)
        if start >= 0:
            end = start + len(word.encode())
            words.append(TreebankWord(start, end, label_of(upos, xpos)))
    return words


def label_of_token(token: str, labels: list[str]) -> str:
    """Choose among the labels of the treebank's words that a token overlaps."""
    # The last part heads a hyphenated word, and the first a contraction.
    label = labels[-1] if "-" in token else labels[0]
    # A sign inside one of the treebank's nouns, such as the period of `Mr.`, is no noun.
    is_sign = not any(map(str.isalnum, token)) or token == "'s"
    return "PUNCT" if is_sign and label.startswith(NOUN_LABELS) else label


def variants(sentence: Sentence, rng: random.Random) -> Iterator[list[Labelled]]:
    """Yield the sentence, and by chance the same in capitals and as a terse note."""
    yield sentence.tokens
    if rng.random() < SHARE_IN_CAPITALS:
        yield [Labelled(token.upper(), label) for token, label in sentence.tokens]
    if rng.random() < SHARE_AS_NOTES:
        yield as_note(sentence.tokens, rng)


def as_note(tokens: list[Labelled], rng: random.Random) -> list[Labelled]:
    """Drop articles and periods, perhaps start at a noun, and be careless about capitals."""
    note = [
        Labelled(token, label)
        for token, label in tokens
        if token.lower() not in ("a", "an", "the", ".") or label == UNKNOWN_LABEL
    ]
    noun_starts = [
        position
        for position, (before, here) in enumerate(pairwise(note), start=1)
        if here.label.startswith("NOUN")
        and not before.label.startswith((*NOUN_LABELS, "ADJ", "NUM", "DET"))
    ]
    if noun_starts and rng.random() < SHARE_OF_NOTES_CUT:  # a note often starts at its subject
        note = note[rng.choice(noun_starts) :]

    def with_stray_capital(token: str) -> str:
        return token.capitalize() if rng.random() < SHARE_OF_STRAY_CAPITALS else token

    recase = rng.choice([str, str.lower, with_stray_capital])
    note = [Labelled(recase(token), label) for token, label in note]
    if note:
        token, label = note[0]
        note[0] = Labelled(token[:1].upper() + token[1:], label)
    return note


def sequences(sentences: list[Sentence]) -> Iterator[list[Labelled]]:
    """Yield what the model learns from: each variant, cut wherever the tagger would cut it."""
    rng = random.Random(0)
    for sentence in sentences:
        for variant in variants(sentence, rng):
            sequence = []
            for labelled in variant:
                sequence.append(labelled)
                if labelled.token in tagger.SENTENCE_ENDS:
                    yield sequence
                    sequence = []
            if sequence:
                yield sequence


def attributes(tokens: list[str]) -> list[list[str]]:
    """List the features around each token, as one digit for the offset and the feature in hex.

    Hex is used because crfsuite garbles some characters when it reports its weights.
    """
    reach = max(tagger.OFFSETS)
    edge = [tagger.EDGE] * reach
    features = [tagger.features(token) for token in [*edge, *tokens, *edge]]

    def around(position: int) -> Iterator[str]:
        for slot, offset in enumerate(tagger.OFFSETS):
            for feature in features[reach + position + offset][: FEATURES_AT_DISTANCE[abs(offset)]]:
                yield f"{slot}{feature.encode().hex()}"

    return [list(around(position)) for position in range(len(tokens))]


def train(sentences: list[Sentence]) -> dict[str, np.ndarray]:
    """Fit a model, and return it as the arrays that `tagger.model_of` reads."""
    trainer = pycrfsuite.Trainer(verbose=False)
    for sequence in sequences(sentences):
        tokens, labels = zip(*sequence, strict=True)
        trainer.append(attributes(list(tokens)), labels)
    trainer.set_params(TRAINING)
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(f"{folder}/model")
        with pycrfsuite.Tagger().open(f"{folder}/model") as trained:
            return arrays_of(trained.info())


def arrays_of(fitted) -> dict[str, np.ndarray]:
    """Turn crfsuite's report of its weights into small arrays of whole numbers."""
    label_numbers = {label: number for number, label in enumerate(sorted(fitted.labels))}
    transitions = np.zeros((len(label_numbers), len(label_numbers)), np.int32)
    for (before, after), weight in fitted.transitions.items():
        transitions[label_numbers[before], label_numbers[after]] = round(WEIGHT_SCALE * weight)
    entries = []
    for (attribute, label), weight in fitted.state_features.items():
        if scaled := round(WEIGHT_SCALE * weight):
            slot = int(attribute[0])
            feature = bytes.fromhex(attribute[1:]).decode()
            entries.append((feature, slot * len(label_numbers) + label_numbers[label], scaled))
    features, columns, weights = zip(*sorted(entries), strict=True)
    feature_numbers = {feature: number for number, feature in enumerate(dict.fromkeys(features))}
    return {
        "labels": np.frombuffer("\t".join(label_numbers).encode(), np.uint8),
        "features": np.frombuffer("\t".join(feature_numbers).encode(), np.uint8),
        "rows": np.array([feature_numbers[feature] for feature in features], np.int32),
        "columns": np.array(columns, np.int16),
        "weights": np.array(weights, np.int16),
        "transitions": transitions,
    }


def noun_f1(
    sentences: list[Sentence], case: Callable[[str], str] = str, model: tagger.Model | None = None
) -> float:
    """Measure how well the tagger finds nouns, as F1 in percent, with the text put in `case`."""
    tokens = tokenize(pa.array([case(sentence.text) for sentence in sentences]))
    tagged_noun = tagger.tag(tokens, tagger.sentence_starts(tokens), model) >= tagger.Tag.NOUN
    labels = [token.label for sentence in sentences for token in sentence.tokens]
    is_noun = np.array([label.startswith(NOUN_LABELS) for label in labels])
    return 100 * 2 * (tagged_noun & is_noun).sum() / (tagged_noun.sum() + is_noun.sum())


def main(folder: Path) -> None:
    """Train the model, write it into the package, and print how it does on held-out text."""
    arrays = train(list(read(folder / "ewt-train.tsv.gz")))
    np.savez_compressed(Path(tagger.__file__).with_name("tagger.npz"), **arrays)
    held_out = list(read(folder / "ewt-dev.tsv.gz"))
    model = tagger.model_of(arrays)
    for case in str, str.upper, str.lower:
        print(f"noun F1, {case.__name__}: {noun_f1(held_out, case, model):.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1], "text"))
