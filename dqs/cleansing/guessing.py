"""A cautious guess: one edit from exactly one group of a long value."""

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from dqs.cleansing.lexicon import Lexicon
from dqs.knowledge.records import Value
from dqs.text.keys import key, loose_key

AUTO_CORRECT = 0.95
SUGGEST = 0.8


class Guess(NamedTuple):
    value: Value
    confidence: float
    veto: str | None


class Guesser:
    def __init__(self, lexicon: Lexicon, complete: bool) -> None:
        self._values = sorted(lexicon.values, key=lambda value: value.text)
        keys = [loose_key(key(value.text)) for value in self._values]
        self._matcher = process.Matcher(keys, scorer=OSA.normalized_similarity)

    def guess(self, texts: Sequence[str], most: int = 1) -> list[list[Guess]]:
        keys = [loose_key(key(text)) for text in texts]
        found = self._matcher.topk(keys, k=most + 1, score_cutoff=0.5, workers=-1)
        guesses = []
        for indices, scores in zip(found.indices.tolist(), found.scores.tolist(), strict=True):
            tie = "It is a tie." if len(scores) > 1 and scores[0] == scores[1] else None
            tie = tie or ("It differs in case alone." if scores[:1] == [1] else None)
            pairs = zip(indices[:most], scores[:most], strict=True)
            guesses.append(
                [Guess(self._values[i], min(round(s, 3), 0.999), tie) for i, s in pairs if i >= 0]
            )
        return guesses
