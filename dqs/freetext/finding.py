"""Finding the terms of a list in a batch of texts.

The terms are kept in a trie of tokens, which NumPy walks from every position of the batch at once.
"""

from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dqs.english.exclusions import excluded
from dqs.english.lexicon import is_name
from dqs.english.tokens import Tokens, spelling_of, token_lists, tokenize
from dqs.freetext.packing import HALF_BITS, packed, unpacked
from dqs.freetext.spellings import Ambiguity, Phrase, fold, phrases_of, unaccented

_ROOT = 0  # a step that leads nowhere also gives this node
_UNKNOWN_WORD = 0
_NO_TERM = -1
_NO_ROW = np.int32(-1)


class Hits(NamedTuple):
    """How often each row holds each term, sorted by row and then by term.

    `terms` are positions in `Lookup.terms`.
    """

    rows: np.ndarray
    terms: np.ndarray
    frequencies: np.ndarray


class Lookup:
    """Finds terms in texts. Build it once, and use it for any number of batches and threads.

    `spellings` maps each spelling to the term that it counts for. `terms` lists those, sorted.
    """

    def __init__(
        self, spellings: Mapping[str, str], case_sensitive: bool, exclusions: Sequence[str] = ()
    ) -> None:
        self._case_sensitive = case_sensitive
        allowed = _without_excluded(spellings, exclusions)
        self.terms = sorted(set(allowed.values()), key=lambda term: (term.casefold(), term))
        term_numbers = {term: number for number, term in enumerate(self.terms)}
        listed = [
            (words, term_numbers[term])
            for words, term in zip(token_lists(list(allowed)), allowed.values(), strict=True)
            if words
        ]
        self._trie = _Trie(phrases_of(listed, case_sensitive))

    def find(self, texts: pa.Array) -> Hits:
        """Count the terms in each text. Matches are read from the left, and the longest wins."""
        tokens = tokenize(texts)
        terms, lengths = self._longest_matches(tokens)
        starts = np.flatnonzero(lengths > 0)
        starts = starts[_leftmost(starts, starts + lengths[starts])]
        row_and_term = packed(tokens.rows[starts], terms[starts])
        row_and_term, frequencies = np.unique(row_and_term, return_counts=True)
        return Hits(*unpacked(row_and_term), frequencies)

    def _longest_matches(self, tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
        """Give, for each token, the longest term that starts there and its length, or length 0."""
        trie = self._trie
        distinct_words = self._word_numbers(tokens)
        # One more entry lets a match at the very end look at the token after it.
        words = np.append(distinct_words.take(tokens.ids), _UNKNOWN_WORD)
        rows = np.append(tokens.rows, _NO_ROW)
        longest_terms = np.zeros(len(words), np.int32)
        lengths = np.zeros(len(words), np.int32)

        first_nodes = trie.step(np.full(len(distinct_words), _ROOT), distinct_words)
        nodes = first_nodes.take(tokens.ids)
        starts = np.arange(len(nodes))
        length = 0
        while len(alive := np.flatnonzero(nodes != _ROOT)):
            starts = starts[alive]
            nodes = nodes[alive]
            length += 1
            terms = trie.term_of_node[nodes]
            if length == 1:  # a look-alike is no match, but may still begin a longer term
                terms[_look_alikes(tokens, trie.ambiguity_of_node[first_nodes], starts)] = _NO_TERM
            complete = np.flatnonzero(terms != _NO_TERM)
            longest_terms[starts[complete]] = terms[complete]
            lengths[starts[complete]] = length
            in_same_row = rows[starts + length] == rows[starts]
            nodes = trie.step(nodes, np.where(in_same_row, words[starts + length], _UNKNOWN_WORD))
        return longest_terms, lengths

    def _word_numbers(self, tokens: Tokens) -> np.ndarray:
        """Give each distinct token its number in the trie. ASCII is folded all at once."""
        numbers = self._trie.word_numbers
        folded = tokens.distinct if self._case_sensitive else pc.ascii_lower(tokens.distinct)
        words = folded.to_pylist()
        for position in np.flatnonzero(np.invert(pc.string_is_ascii(folded))).tolist():
            word = fold(spelling_of(words[position]), self._case_sensitive)
            words[position] = word if word in numbers else unaccented(word)
        return np.fromiter(map(numbers.get, words, repeat(_UNKNOWN_WORD)), np.int64, len(words))


class _Trie:
    """Phrases as a tree of numbered nodes, in which an edge is a word."""

    def __init__(self, phrases: list[Phrase]) -> None:
        self.word_numbers: dict[str, int] = {}
        node_of_edge: dict[int, int] = {}
        phrase_of_node: dict[int, Phrase] = {}
        for phrase in phrases:
            node = _ROOT
            for word in phrase.words:
                number = self.word_numbers.setdefault(word, len(self.word_numbers) + 1)
                node = node_of_edge.setdefault(node << HALF_BITS | number, len(node_of_edge) + 1)
            phrase_of_node.setdefault(node, phrase)

        # The edge at position n of this index leads to node n + 1.
        self._edges = pd.Index(np.fromiter(node_of_edge, np.int64, len(node_of_edge)))
        # pandas builds its hash table at the first look-up, which must not happen in threads.
        self.step(np.array([_ROOT]), np.array([_UNKNOWN_WORD]))

        ends = list(phrase_of_node)
        self.term_of_node = np.full(len(node_of_edge) + 1, _NO_TERM)
        self.term_of_node[ends] = [phrase.term for phrase in phrase_of_node.values()]
        self.ambiguity_of_node = np.zeros(len(node_of_edge) + 1, np.int8)
        self.ambiguity_of_node[ends] = [phrase.ambiguity for phrase in phrase_of_node.values()]

    def step(self, nodes: np.ndarray, words: np.ndarray) -> np.ndarray:
        """Follow a word from each node. Where there is no such edge, the result is the root."""
        positions = self._edges.get_indexer(pd.Index(packed(nodes, words)))
        return np.asarray(positions + 1, np.int64)


def _without_excluded(spellings: Mapping[str, str], exclusions: Sequence[str]) -> dict[str, str]:
    """Drop each spelling that is excluded, or that counts for an excluded term."""
    banned = excluded(list(spellings), exclusions) | excluded(list(spellings.values()), exclusions)
    return {
        spelling: term
        for (spelling, term), is_banned in zip(spellings.items(), banned, strict=True)
        if not is_banned
    }


def _look_alikes(tokens: Tokens, ambiguities: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """Mark the tokens that only look like a term: `in` like the code IN, Windows like windows.

    `ambiguities` has an entry for each distinct token, and the result for each of `positions`.
    """
    is_upper = np.asarray(pc.utf8_is_upper(tokens.distinct))
    is_lower = np.asarray(pc.utf8_is_lower(tokens.distinct))
    suspects = np.flatnonzero((ambiguities == Ambiguity.PLURAL) & ~is_lower)
    is_known_name = np.zeros(len(ambiguities), bool)
    is_known_name[suspects] = [is_name(word) for word in tokens.distinct.take(suspects).to_pylist()]
    never_matches = ((ambiguities == Ambiguity.CODE) & ~is_upper) | (is_known_name & is_upper)
    is_look_alike = never_matches[tokens.ids[positions]]

    # A single capital may start a sentence or be part of a title, so it shows a name only after
    # a word in lower case.
    names = np.flatnonzero(is_known_name[tokens.ids[positions]])
    follows_lower_case = is_lower[tokens.ids[positions[names] - 1]]
    is_look_alike[names] |= follows_lower_case & ~tokens.begins_line[positions[names]]
    return np.asarray(is_look_alike)


def _leftmost(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Mark the matches to keep when reading from the left. Only overlapping ones need a loop."""
    overlaps_earlier = np.zeros(len(starts) + 1, bool)
    overlaps_earlier[1:-1] = starts[1:] < np.maximum.accumulate(ends)[:-1]
    contested = np.flatnonzero(overlaps_earlier[:-1] | overlaps_earlier[1:])
    spans = zip(starts[contested].tolist(), ends[contested].tolist(), strict=True)
    dropped = []
    first_free_token = 0
    for match, (start, end) in zip(contested.tolist(), spans, strict=True):
        if start < first_free_token:
            dropped.append(match)
        else:
            first_free_token = end
    is_kept = np.ones(len(starts), bool)
    is_kept[dropped] = False
    return is_kept
