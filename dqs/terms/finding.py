"""Finding reference terms in a batch of texts: a trie of tokens, walked from all places at once."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.terms.exclusions import excluded, token_lists
from dqs.terms.lexicon import plurals, spells_a_word
from dqs.text.tokens import tokenize


class Hits(NamedTuple):
    """An entry for each row and term, by row and then by term."""

    rows: np.ndarray
    terms: np.ndarray
    frequencies: np.ndarray


class Lookup:
    """`spellings` gives the term that each one counts for. `terms` are those, sorted."""

    def __init__(
        self, spellings: Mapping[str, str], case_sensitive: bool, exclusions: Sequence[str] = ()
    ) -> None:
        self._fold = str if case_sensitive else str.casefold
        banned = excluded(list(spellings), exclusions) | excluded(
            list(spellings.values()), exclusions
        )
        kept = {
            s: term for (s, term), out in zip(spellings.items(), banned, strict=True) if not out
        }
        self.terms = sorted(set(kept.values()), key=lambda term: (term.casefold(), term))
        numbers = {term: number for number, term in enumerate(self.terms)}
        phrases: list[tuple[list[str], int]] = []
        codes = set()  # positions in `phrases`
        for words, term in zip(token_lists(list(kept)), kept.values(), strict=True):
            if len(words) == 1 and spells_a_word(words[0]):
                codes.add(len(phrases))
            if words:
                phrases.append(([*map(self._fold, words)], numbers[term]))
        # Plurals come second, so that one which is itself a term stays that term.
        forms = {last: plurals(last) for last in {words[-1] for words, _ in phrases}}
        phrases += [
            ([*w[:-1], form], n)
            for at, (w, n) in enumerate(phrases)
            if at not in codes
            for form in forms[w[-1]]
        ]
        self._tokens: dict[str, int] = {}
        edges: dict[int, int] = {}
        ends: dict[int, int] = {}
        in_capitals = []
        for at, (words, number) in enumerate(phrases):
            node = 0
            for word in words:
                token = self._tokens.setdefault(word, len(self._tokens) + 1)
                node = edges.setdefault(node << 32 | token, len(edges) + 1)
            in_capitals += [node] * (at in codes and node not in ends)
            ends.setdefault(node, number)
        self._edges = np.array([*sorted(edges), np.iinfo(np.int64).max])
        self._targets = np.array([*(edges[edge] for edge in self._edges[:-1].tolist()), 0])
        self._term_at = np.full(len(edges) + 1, -1)
        self._term_at[list(ends)] = list(ends.values())
        self._needs_capitals = np.isin(np.arange(len(edges) + 1), in_capitals)

    def find(self, texts: pa.Array) -> Hits:
        tokens = tokenize(texts)
        known = np.array([self._tokens.get(self._fold(s), 0) for s in tokens.spellings], np.int64)
        numbers = np.append(known[tokens.ids], 0)
        rows = np.append(tokens.rows, -1)
        longest, lengths = np.full(len(numbers), -1), np.zeros(len(numbers), np.int32)
        firsts = self._step(known)
        # The code IN is not the word `in`, though that may begin a longer term.
        mere_words = self._needs_capitals[firsts] & np.invert(pc.utf8_is_upper(tokens.distinct))
        nodes = firsts[tokens.ids]
        starts, length = np.arange(len(nodes)), 0
        while len(starts := starts[alive := nodes > 0]):
            nodes, length = nodes[alive], length + 1
            ending = self._term_at[nodes] >= 0
            if length == 1:
                ending &= ~mere_words[tokens.ids[starts]]
            longest[starts[ending]], lengths[starts[ending]] = self._term_at[nodes[ending]], length
            following = numbers[starts + length] * (rows[starts + length] == rows[starts])
            nodes = self._step(nodes << 32 | following)
        starts = np.flatnonzero(lengths)
        starts = starts[_leftmost(starts, starts + lengths[starts])]
        pairs = rows[starts].astype(np.int64) << 32 | longest[starts]
        pairs, frequencies = np.unique(pairs, return_counts=True)
        return Hits(pairs >> 32, pairs & 0xFFFFFFFF, frequencies)

    def _step(self, edges: np.ndarray) -> np.ndarray:
        """The node that each edge leads to, or 0."""
        at = np.searchsorted(self._edges, edges)
        return np.asarray(self._targets[at] * (self._edges[at] == edges))


def _leftmost(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Which matches stand, reading from the left. Only those that overlap need a loop."""
    overlapped = np.zeros(len(starts) + 1, bool)
    overlapped[1:-1] = starts[1:] < np.maximum.accumulate(ends)[:-1]
    contested = np.flatnonzero(overlapped[:-1] | overlapped[1:])
    losers, free = [], 0
    for at, start, end in zip(
        *(a.tolist() for a in (contested, starts[contested], ends[contested])), strict=True
    ):
        if start < free:
            losers.append(at)
        else:
            free = end
    standing = np.ones(len(starts), bool)
    standing[losers] = False
    return standing
