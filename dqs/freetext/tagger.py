"""Tagging each token with its part of speech, so that extraction can find the nouns.

The model is a linear-chain CRF (Lafferty, McCallum and Pereira, 2001), decoded in NumPy.
Every feature belongs to one token, so a distinct token's scores are worked out only once.
scripts/train_tagger.py fits the weights.
"""

import re
from enum import IntEnum
from functools import cache
from importlib.resources import as_file, files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from dqs.english import lexicon
from dqs.english.tokens import Tokens

OFFSETS = (-2, -1, 0, 1, 2)  # the tokens that have a say in a token's label
EDGE = ""  # the token that stands beyond a sentence's ends

SENTENCE_ENDS = frozenset(".!?…。\n")
_LONGEST_SENTENCE = 80
_SENTENCES_AT_ONCE = 1024
_LONGEST_SHAPE = 30
_LONGEST_MATCHED = 200  # `_ALWAYS_NOUN` is tried on no more characters than this
_PAST_THE_END = -1  # as an index, it also picks the scores of EDGE, which come last
_SHAPE = str.maketrans(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789", "X" * 26 + "x" * 26 + "d" * 10
)
_REPEATED = re.compile(r"(.)(?=\1)")
# Letters with digits, an e-mail address, a name with signs (`C++`, `.NET`, `Node.js`), or a script
# that the model has never seen.
_ALWAYS_NOUN = re.compile(
    r"(?=.*\d).*[^\W\d_]|.+(?:[@+#]|\.js$)|\.\w|[^\W\d\x00-\u024f\u1e00-\u1eff]"
)


class Tag(IntEnum):
    """The parts of speech that extraction tells apart. `>= NOUN` means a noun or a name."""

    OTHER = 0
    ADJECTIVE = 1
    NUMBER = 2
    NOUN = 3
    NAME = 4


_TAGS = {"ADJ": Tag.ADJECTIVE, "NUM": Tag.NUMBER, "NOUN": Tag.NOUN, "PROPN": Tag.NAME}


class Model(NamedTuple):
    """A trained tagger.

    `features` gives each feature its row in `weights`, which has a column for each offset and
    label. `transitions` scores one label following another.
    """

    labels: list[str]
    features: dict[str, int]
    weights: sparse.csr_array
    transitions: NDArray[np.int32]


def features(token: str) -> list[str]:
    """Describe a token to the model: word, classes, shape, endings, prefix and last part.

    The order matters, since only the first few also count for the tokens around it. The shipped
    weights are stored under these very texts.
    """
    lowered = token.lower()
    last = lowered.rpartition("-")[2] or lowered
    shape = _REPEATED.sub("", token[:_LONGEST_SHAPE].translate(_SHAPE))
    classes = lexicon.classes(last)
    return [
        f"w {lowered}",
        f"c {classes}",
        f"s {shape}",
        f"3 {lowered[-3:]}",
        f"1 {lowered[-1:]}",
        f"2 {lowered[-2:]}",
        f"4 {lowered[-4:]}",
        f"p {lowered[:3]}",
        f"l {last}",
        f"cs {classes} {shape}",
        f"c2 {classes} {lowered[-2:]}",
    ]


def sentence_starts(tokens: Tokens) -> NDArray[np.bool_]:
    """Mark the first token of each sentence."""
    ends_sentence = np.array([spelling in SENTENCE_ENDS for spelling in tokens.spellings], bool)
    starts_text = np.diff(tokens.rows, prepend=-1) != 0
    return np.asarray(np.roll(ends_sentence[tokens.ids], 1) | starts_text)


def tag(
    tokens: Tokens, starts_sentence: NDArray[np.bool_], model: Model | None = None
) -> NDArray[np.int8]:
    """Give each token a `Tag`, by default with the model that ships with dqs."""
    model = model or _shipped_model()
    tag_of_label = [_TAGS.get(label.partition(":")[0], Tag.OTHER) for label in model.labels]
    labels = _best_labels(tokens, starts_sentence, model)
    tags: NDArray[np.int8] = np.array(tag_of_label, np.int8)[labels]
    always_noun = np.array(
        [bool(_ALWAYS_NOUN.match(word[:_LONGEST_MATCHED])) for word in tokens.spellings], bool
    )
    tags[always_noun[tokens.ids] & (tags < Tag.NOUN)] = Tag.NOUN
    tags[~tokens.is_word[tokens.ids]] = Tag.OTHER
    return tags


def _best_labels(tokens: Tokens, starts_sentence: NDArray[np.bool_], model: Model) -> np.ndarray:
    """Give each token one of the model's labels. Sentences of like length are decoded together."""
    scores = _token_scores([*tokens.spellings, EDGE], model)
    starts, lengths = _sentence_spans(starts_sentence)
    labels = np.zeros(len(tokens.ids), np.intp)
    longest_first = np.argsort(-lengths, kind="stable")
    for first in range(0, len(longest_first), _SENTENCES_AT_ONCE):
        sentences = longest_first[first : first + _SENTENCES_AT_ONCE]
        # A grid with a column for each sentence, as tall as the longest of them.
        positions = starts[sentences] + np.arange(lengths[sentences[0]])[:, None]
        in_sentence = positions < starts[sentences] + lengths[sentences]
        ids = np.where(in_sentence, tokens.ids.take(positions, mode="clip"), _PAST_THE_END)
        labels[positions[in_sentence]] = _best_paths(ids, scores, model.transitions)[in_sentence]
    return labels


def _sentence_spans(starts_sentence: NDArray[np.bool_]) -> tuple[np.ndarray, np.ndarray]:
    """Give the first token and the length of each sentence. A very long one is cut into parts."""
    starts = np.flatnonzero(starts_sentence)
    place_in_sentence = np.arange(len(starts_sentence)) - starts[np.cumsum(starts_sentence) - 1]
    starts = np.flatnonzero(place_in_sentence % _LONGEST_SENTENCE == 0)
    return starts, np.diff(starts, append=len(starts_sentence))


def _token_scores(spellings: list[str], model: Model) -> np.ndarray:
    """Work out what each token adds to each label, indexed by offset, token and label.

    The scores are whole numbers, so their sums do not depend on how texts are batched.
    """
    unknown = len(model.features)

    def feature_numbers(token: str) -> list[int]:
        return [model.features.get(feature, unknown) for feature in features(token)]

    numbers = np.array([feature_numbers(token) for token in spellings])
    row_starts = np.arange(0, numbers.size + 1, numbers.shape[1])
    has_feature = sparse.csr_array(
        (np.ones(numbers.size, np.int32), numbers.ravel(), row_starts), (len(numbers), unknown + 1)
    )
    scores = (has_feature @ model.weights).toarray().reshape(len(spellings), len(OFFSETS), -1)
    return np.ascontiguousarray(scores.swapaxes(0, 1))


def _best_paths(ids: np.ndarray, scores: np.ndarray, transitions: np.ndarray) -> np.ndarray:
    """Find the best sequence of labels for many sentences at once, by Viterbi's algorithm.

    `ids` and the result have a column for each sentence. The longest sentence comes first, so
    those that reach a given place are always the leftmost columns.
    """
    reach = max(OFFSETS)
    padded = np.pad(ids, [(reach, reach), (0, 0)], constant_values=_PAST_THE_END)
    sentences_reaching = (ids != _PAST_THE_END).sum(axis=1).tolist()

    # Forwards: the score of the best path to each place, by label and sentence.
    best: list[np.ndarray] = []
    for place, count in enumerate(sentences_reaching):
        contributions = [
            offset_scores[padded[place + reach + offset, :count]]
            for offset, offset_scores in zip(OFFSETS, scores, strict=True)
        ]
        best_here = np.ascontiguousarray(np.sum(contributions, axis=0, dtype=np.int32).T)
        if best:
            best_here += (best[-1][:, None, :count] + transitions[:, :, None]).max(axis=0)
        best.append(best_here)

    # Backwards: the label that leads best to the one already chosen after it.
    paths = np.zeros(ids.shape, np.intp)
    for place in reversed(range(len(best))):
        if place + 1 < len(best):
            continuing = sentences_reaching[place + 1]
            best[place][:, :continuing] += transitions[:, paths[place + 1, :continuing]]
        paths[place, : sentences_reaching[place]] = best[place].argmax(axis=0)
    return paths


def model_of(arrays: dict[str, np.ndarray]) -> Model:
    """Make a model from the arrays that scripts/train_tagger.py stores."""
    labels = bytes(arrays["labels"]).decode().split("\t")
    feature_names = bytes(arrays["features"]).decode().split("\t")
    # The extra row is empty, and stands for any feature that training never saw.
    shape = len(feature_names) + 1, len(OFFSETS) * len(labels)
    entries = arrays["weights"].astype(np.int32), (arrays["rows"], arrays["columns"])
    return Model(
        labels=labels,
        features={name: number for number, name in enumerate(feature_names)},
        weights=sparse.csr_array(entries, shape),
        transitions=arrays["transitions"],
    )


@cache
def _shipped_model() -> Model:
    with (
        as_file(files(__package__) / "tagger.npz") as path,
        np.load(path, allow_pickle=False) as file,
    ):
        return model_of(dict(file))
