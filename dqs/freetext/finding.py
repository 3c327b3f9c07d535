"""Finding reference terms in a batch of texts: a trie of tokens, walked from all places at once."""

from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dqs.freetext.exclusions import excluded, token_lists
from dqs.freetext.lexicon import is_name
from dqs.freetext.spellings import Form, Phrase, fold, phrases_of, unaccented
from dqs.freetext.tokens import Tokens, spelling_of, tokenize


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
        self._case_sensitive = case_sensitive
        banned = excluded(list(spellings), exclusions) | excluded(
            list(spellings.values()), exclusions
        )
        kept = {
            s: term for (s, term), out in zip(spellings.items(), banned, strict=True) if not out
        }
        self.terms = sorted(set(kept.values()), key=lambda term: (term.casefold(), term))
        numbers = {term: number for number, term in enumerate(self.terms)}
        listed = [
            (words, numbers[term])
            for words, term in zip(token_lists(list(kept)), kept.values(), strict=True)
            if words
        ]
        self._tokens: dict[str, int] = {}
        edges: dict[int, int] = {}
        ends: dict[int, Phrase] = {}
        for phrase in phrases_of(listed, case_sensitive):
            node = 0
            for word in phrase.words:
                token = self._tokens.setdefault(word, len(self._tokens) + 1)
                node = edges.setdefault(node << 32 | token, len(edges) + 1)
            ends.setdefault(node, phrase)
        self._edges = pd.Index(np.fromiter(edges, np.int64, len(edges)))  # the nth leads to node n
        self._step(np.zeros(1, np.int64))  # pandas builds its hash table now, and not in threads
        self._term_at = np.full(len(edges) + 1, -1)
        self._term_at[list(ends)] = [phrase.term for phrase in ends.values()]
        self._form_at = np.zeros(len(edges) + 1, np.int8)
        self._form_at[list(ends)] = [phrase.form for phrase in ends.values()]

    def find(self, texts: pa.Array) -> Hits:
        tokens = tokenize(texts)
        known = self._numbers(tokens)
        numbers = np.append(known.take(tokens.ids), 0)
        rows = np.append(tokens.rows, np.int32(-1))
        longest, lengths = np.zeros((2, len(numbers)), np.int32)
        firsts = self._step(known)
        nodes = firsts.take(tokens.ids)
        starts, length = np.arange(len(nodes)), 0
        while len(alive := np.flatnonzero(nodes > 0)):
            starts, nodes, length = starts[alive], nodes[alive], length + 1
            terms = self._term_at[nodes]
            if length == 1:  # a look-alike may still begin a longer term
                terms[_look_alikes(tokens, self._form_at[firsts], starts)] = -1
            ending = np.flatnonzero(terms >= 0)
            longest[starts[ending]], lengths[starts[ending]] = terms[ending], length
            following = numbers[starts + length] * (rows[starts + length] == rows[starts])
            nodes = self._step(nodes << 32 | following)
        starts = np.flatnonzero(lengths > 0)
        starts = starts[_leftmost(starts, starts + lengths[starts])]
        pairs = rows[starts].astype(np.int64) << 32 | longest[starts]
        pairs, frequencies = np.unique(pairs, return_counts=True)
        return Hits(pairs >> 32, pairs & 0xFFFFFFFF, frequencies)

    def _numbers(self, tokens: Tokens) -> np.ndarray:
        """Each distinct token's number in the trie, or 0. Those in ASCII are folded all at once."""
        folded = tokens.distinct if self._case_sensitive else pc.ascii_lower(tokens.distinct)
        words = folded.to_pylist()
        for at in np.flatnonzero(np.invert(pc.string_is_ascii(folded))).tolist():
            word = fold(spelling_of(words[at]), self._case_sensitive)
            words[at] = word if word in self._tokens else unaccented(word)
        return np.fromiter(map(self._tokens.get, words, repeat(0)), np.int64, len(words))

    def _step(self, edges: np.ndarray) -> np.ndarray:
        """The node that each edge leads to, or 0."""
        return np.asarray(self._edges.get_indexer(pd.Index(edges)) + 1, np.int64)


def _look_alikes(tokens: Tokens, forms: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Which of these tokens only look like a term: `in` like the code IN, Windows like windows.

    `forms` has the form that each distinct token matched.
    """
    capitals = np.asarray(pc.utf8_is_upper(tokens.distinct))
    small = np.asarray(pc.utf8_is_lower(tokens.distinct))
    suspects = np.flatnonzero((forms == Form.PLURAL) & ~small)
    names = np.zeros(len(forms), bool)
    names[suspects] = [is_name(word) for word in tokens.distinct.take(suspects).to_pylist()]
    result = (((forms == Form.CODE) & ~capitals) | (names & capitals))[tokens.ids[places]]
    # One capital tells only after a small word: it may start a sentence, or be part of a title.
    named = np.flatnonzero(names[tokens.ids[places]])
    at = places[named]
    result[named] |= small[tokens.ids[at - 1]] & ~tokens.begins_line[at]
    return np.asarray(result)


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
