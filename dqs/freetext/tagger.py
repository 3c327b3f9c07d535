"""Parts of speech, by a linear-chain CRF (Lafferty, McCallum and Pereira, 2001) decoded in NumPy.

Every feature belongs to one token, so a distinct token's scores are worked out once, and Viterbi's
algorithm runs over all of a batch's sentences at a time. scripts/train_tagger.py fits the weights.
"""

import re
from enum import IntEnum
from functools import cache
from importlib.resources import as_file, files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from dqs.freetext import lexicon
from dqs.freetext.tokens import Tokens

OFFSETS = (-2, -1, 0, 1, 2)
EDGE = ""  # the token that stands beyond a sentence's ends

SENTENCE_ENDS = frozenset(".!?…。\n")
_LONGEST_SENTENCE = 80
_SENTENCES_AT_ONCE = 1024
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
    """What term extraction tells apart."""

    OTHER = 0
    ADJECTIVE = 1
    NUMBER = 2
    NOUN = 3
    NAME = 4


_TAGS = {"ADJ": Tag.ADJECTIVE, "NUM": Tag.NUMBER, "NOUN": Tag.NOUN, "PROPN": Tag.NAME}


class Model(NamedTuple):
    """`weights` has a row for each feature, and a column for each offset and label."""

    labels: list[str]
    features: dict[str, int]
    weights: sparse.csr_array
    transitions: NDArray[np.int32]


def features(token: str) -> list[str]:
    """The first four also count for the tokens around it."""
    lowered = token.lower()
    last = lowered.rpartition("-")[2] or lowered
    shape = _REPEATED.sub("", token[:30].translate(_SHAPE))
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
    ends = np.array([spelling in SENTENCE_ENDS for spelling in tokens.spellings], bool)
    return np.asarray(np.roll(ends[tokens.ids], 1) | (np.diff(tokens.rows, prepend=-1) != 0))


def chains(starts: NDArray[np.bool_]) -> tuple[np.ndarray, np.ndarray]:
    """The first token and the length of each sentence, with very long ones in parts."""
    firsts = np.flatnonzero(starts)
    places = np.arange(len(starts)) - firsts[np.cumsum(starts) - 1]
    firsts = np.flatnonzero(places % _LONGEST_SENTENCE == 0)
    return firsts, np.diff(firsts, append=len(starts))


def tag(tokens: Tokens, starts: NDArray[np.bool_], model: Model | None = None) -> NDArray[np.int8]:
    model = model or _shipped_model()
    scores = _token_scores([*tokens.spellings, EDGE], model)
    firsts, lengths = chains(starts)
    labels = np.zeros(len(tokens.ids), np.intp)
    order = np.argsort(-lengths, kind="stable")
    for start in range(0, len(order), _SENTENCES_AT_ONCE):
        chosen = order[start : start + _SENTENCES_AT_ONCE]
        places = firsts[chosen] + np.arange(lengths[chosen[0]])[:, None]
        real = places < firsts[chosen] + lengths[chosen]
        ids = np.where(real, tokens.ids[places * real], -1)
        labels[places[real]] = _best_paths(ids, scores, model.transitions)[real]
    by_label = [_TAGS.get(label.partition(":")[0], Tag.OTHER) for label in model.labels]
    tags = np.array(by_label, np.int8)[labels]
    forced = np.array([bool(_ALWAYS_NOUN.match(s[:200])) for s in tokens.spellings], bool)
    tags[forced[tokens.ids] & (tags < Tag.NOUN)] = Tag.NOUN
    tags[~tokens.is_word[tokens.ids]] = Tag.OTHER
    return tags


def _token_scores(spellings: list[str], model: Model) -> np.ndarray:
    """By offset, token and label. They are whole numbers, so any batch sums them alike."""
    unknown = len(model.features)
    found = np.array([[model.features.get(f, unknown) for f in features(s)] for s in spellings])
    rows = np.arange(0, found.size + 1, found.shape[1])
    has = sparse.csr_array(
        (np.ones(found.size, np.int32), found.ravel(), rows), (len(found), unknown + 1)
    )
    scores = (has @ model.weights).toarray().reshape(len(spellings), len(OFFSETS), -1)
    return np.ascontiguousarray(scores.swapaxes(0, 1))


def _best_paths(ids: np.ndarray, scores: np.ndarray, transitions: np.ndarray) -> np.ndarray:
    """`ids` is by place and sentence, longest sentence first, and -1 past a sentence's end."""
    reach = max(OFFSETS)
    padded = np.pad(ids, [(reach, reach), (0, 0)], constant_values=-1)
    running = (ids >= 0).sum(axis=1).tolist()
    best: list[np.ndarray] = []  # for each place: by label and sentence
    for place, count in enumerate(running):
        around = (
            own[padded[place + reach + o, :count]] for o, own in zip(OFFSETS, scores, strict=True)
        )
        here = np.ascontiguousarray(np.sum(list(around), axis=0, dtype=np.int32).T)
        if best:
            here += (best[-1][:, None, :count] + transitions[:, :, None]).max(axis=0)
        best.append(here)
    paths = np.zeros(ids.shape, np.intp)
    for place in reversed(range(len(best))):
        if place + 1 < len(best):
            going_on = running[place + 1]
            best[place][:, :going_on] += transitions[:, paths[place + 1, :going_on]]
        paths[place, : running[place]] = best[place].argmax(axis=0)
    return paths


def model_of(arrays: dict[str, np.ndarray]) -> Model:
    labels, names = (bytes(arrays[part]).decode().split("\t") for part in ("labels", "features"))
    shape = len(names) + 1, len(OFFSETS) * len(labels)
    entries = arrays["weights"].astype(np.int32), (arrays["rows"], arrays["columns"])
    features = {name: number for number, name in enumerate(names)}
    return Model(labels, features, sparse.csr_array(entries, shape), arrays["transitions"])


@cache
def _shipped_model() -> Model:
    with (
        as_file(files(__package__) / "tagger.npz") as path,
        np.load(path, allow_pickle=False) as file,
    ):
        return model_of(dict(file))
