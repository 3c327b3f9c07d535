"""Terms that are never reported, alone, as plurals or inside a phrase."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa

from dqs.freetext.hyphens import respellings
from dqs.freetext.lexicon import is_name, plurals, singular
from dqs.freetext.tokens import tokenize


def token_lists(texts: Sequence[str]) -> list[list[str]]:
    """The tokens of each of many short texts."""
    tokens = tokenize(pa.array(texts, pa.string()))
    spellings = np.array(tokens.spellings, object)[tokens.ids].tolist()
    bounds = np.searchsorted(tokens.rows, np.arange(len(texts) + 1)).tolist()
    return [spellings[start:end] for start, end in pairwise(bounds)]


def excluded(terms: Sequence[str], exclusions: Iterable[str]) -> np.ndarray:
    """For each term, whether it holds an exclusion as whole words, in any case."""
    banned = set()
    for words in filter(None, token_lists(list(exclusions))):
        folded = [word.casefold() for word in words]
        for *front, last in folded, *respellings(folded):
            # To exclude Windows is not to exclude windows in the singular.
            forms = [last] if is_name(words[-1]) else [last, singular(last), *plurals(last)]
            banned |= {(*front, form) for form in forms}
    if not banned:
        return np.zeros(len(terms), bool)
    lengths = {len(words) for words in banned}
    found = (
        any(
            tuple(words[at : at + n]) in banned for n in lengths for at in range(len(words) - n + 1)
        )
        for words in ([word.casefold() for word in words] for words in token_lists(terms))
    )
    return np.fromiter(found, bool, len(terms))
