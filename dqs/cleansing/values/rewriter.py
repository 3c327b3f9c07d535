"""Applying a domain's rewrites, in their order, to many texts at once."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.knowledge.records import Rewrite
from dqs.knowledge.rewrites import replacement_for_re2
from dqs.text.tidying import tidy

# A text may grow to twice its length and this many characters more. Without a limit, ten rewrites
# that each double a text would fill the memory.
_EXTRA_CHARACTERS = 200
# Growth shows only after a rewrite has run, so texts go through in slices of about this size.
_CHARACTERS_PER_SLICE = 200_000


class Rewritten(NamedTuple):
    """What the rewrites made of a text, and the names of those that changed it, in order.

    `text` is None if it grew too long. The last name is then that of the rewrite which did that.
    """

    text: str | None
    names: tuple[str, ...]


class Rewriter:
    """Runs each of a domain's rewrites once, on the result of the one before."""

    def __init__(self, rewrites: Sequence[Rewrite]) -> None:
        self.rewrites = rewrites
        self._replacements = [replacement_for_re2(rewrite.replacement) for rewrite in rewrites]

    def rewrite(self, tidy_texts: Sequence[str]) -> dict[int, Rewritten]:
        """Return what became of each text that changed, tidied again, under its position."""
        composed = [normalize("NFC", text) for text in tidy_texts]
        results = {}
        for start, end in pairwise(_slice_bounds(composed)):
            for position, result in self._rewrite_slice(composed[start:end]).items():
                results[start + position] = result
        return results

    def _rewrite_slice(self, originals: list[str]) -> dict[int, Rewritten]:
        texts = pa.array(originals, pa.large_string())
        longest_allowed = 2 * np.asarray(pc.utf8_length(texts)) + _EXTRA_CHARACTERS
        is_too_long = np.zeros(len(texts), bool)
        names_by_position: dict[int, tuple[str, ...]] = {}
        for rewrite, replacement in zip(self.rewrites, self._replacements, strict=True):
            replaced = pc.replace_substring_regex(texts, rewrite.pattern, replacement)
            if replaced.equals(texts):
                continue
            is_changed = np.asarray(pc.not_equal(replaced, texts)) & ~is_too_long
            for position in np.flatnonzero(is_changed).tolist():
                names_by_position[position] = (*names_by_position.get(position, ()), rewrite.name)
            is_too_long |= np.asarray(pc.utf8_length(replaced)) > longest_allowed
            texts = pc.if_else(is_too_long, "", replaced) if is_too_long.any() else replaced

        final_texts = texts.to_pylist()
        results = {}
        for position, names in names_by_position.items():
            text = None if is_too_long[position] else tidy(final_texts[position])
            if text != originals[position]:  # one rewrite may have undone another
                results[position] = Rewritten(text, names)
        return results


def _slice_bounds(texts: Sequence[str]) -> list[int]:
    """Return the positions at which to cut the texts into slices, from 0 to their count."""
    bounds = [0]
    size = 0
    for position, text in enumerate(texts):
        size += len(text) + 1
        if size > _CHARACTERS_PER_SLICE and position > bounds[-1]:
            bounds.append(position)
            size = len(text)
    return [*bounds, len(texts)]
