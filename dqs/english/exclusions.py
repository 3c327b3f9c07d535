"""Recognising the terms that a user never wants reported: alone, as plurals or inside a phrase."""

from collections.abc import Iterable, Sequence

import numpy as np

from dqs.english.hyphens import respellings
from dqs.english.lexicon import is_name, plurals, singular
from dqs.english.tokens import token_lists


def excluded(terms: Sequence[str], exclusions: Iterable[str]) -> np.ndarray:
    """Tell, for each term, whether it contains an exclusion as whole words, in any case."""
    banned = banned_phrases(exclusions)
    if not banned:
        return np.zeros(len(terms), bool)
    lengths = {len(phrase) for phrase in banned}

    def contains_banned_phrase(words: list[str]) -> bool:
        folded = tuple(map(str.casefold, words))
        for length in lengths:
            for start in range(len(folded) - length + 1):
                if folded[start : start + length] in banned:
                    return True
        return False

    return np.fromiter(map(contains_banned_phrase, token_lists(terms)), bool, len(terms))


def banned_phrases(exclusions: Iterable[str]) -> set[tuple[str, ...]]:
    """List every way to write the exclusions: with hyphens or spaces, singular or plural."""
    banned = set()
    for words in filter(None, token_lists(list(exclusions))):
        folded = [word.casefold() for word in words]
        for *front, last in [folded, *respellings(folded)]:
            endings = [last]
            # Excluding the name `Windows` must not exclude the word `window`.
            if not is_name(words[-1]):
                endings += [singular(last), *plurals(last)]
            banned |= {(*front, ending) for ending in endings}
    return banned
