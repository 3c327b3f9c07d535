"""The words of a field's values, and what is known of each."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.matching.arrays import Flags, Ints, Pairs, codes_of
from dqs.matching.comparing.spelling import Part, Texts
from dqs.matching.preparing.words import matching, replaced
from dqs.similarity.arrays import joined_ranges
from dqs.text.word_lists import word_lists

_MOST_WORDS = 24
_MOST_JOINED_WORDS = 4
_SHORTEST_CODE = 4
# A word that this many distinct texts have is no slip of the finger, and no single model's code.
_FEWEST_USES_OF_A_COMMON_WORD = 4
_USES_PER_SLIP = 10
# Words that make a name that of another thing, as in West Virginia or Diet Cola.
_QUALIFIERS = (
    "(north|south)?(east|west)(ern)?|(north|south)(ern)?|central|upper|lower|new|old|great|little"
    "|first|second|third|fourth|fifth|junior|senior|wom[ae]ns?|mens?|kids"
    "|super|ultra|max|pro|plus|mini|lite|light|diet|zero|xl|deluxe|premium"
)


class Joins(NamedTuple):
    """Runs of words that, written without spaces, are a word of another text."""

    owners: Ints  # the text that has the run
    places: Ints  # how many of its words come before the run
    lengths: Ints
    words: Ints  # the word that the run makes


class Vocabulary:
    """The distinct words of some texts, numbered, with arrays that describe them."""

    def __init__(self, values: pa.Array) -> None:
        split_values = pc.list_slice(pc.split_pattern(values, " "), 0, _MOST_WORDS)
        self._words, spellings = codes_of(split_values.flatten())
        self._starts = np.asarray(split_values.offsets).astype(np.int64)
        self._joins = self._find_joins(spellings)
        self.texts = Texts(spellings)
        self.first_letters = Part(pc.utf8_slice_codeunits(spellings, 0, 1))
        self.last_letters = Part(pc.utf8_slice_codeunits(spellings, -1))

        self.uses = uses = np.bincount(self._words, minlength=len(spellings))
        self.rarities = np.log1p(len(values) / np.maximum(uses, 1))
        self.is_common = uses >= _FEWEST_USES_OF_A_COMMON_WORD
        self.digits, _ = codes_of(replaced(spellings, r"\D+", ""))
        self.is_number = (self.digits > 0) | matching(spellings, "^(i{1,3}|iv|vi{0,3})$")
        self.is_qualifier = matching(spellings, f"^({_QUALIFIERS})$")
        # A year or a size, such as `2019` or `500ml`, is no code.
        is_code = (self.digits > 0) & ~matching(spellings, r"^\d{1,4}\D{0,3}$")
        self.is_rare_code = is_code & (self.texts.lengths >= _SHORTEST_CODE) & ~self.is_common

    def __len__(self) -> int:
        return len(self.rarities)

    def words_of(self, values: Ints) -> tuple[Ints, Ints, Ints]:
        """List the words of the values in turn.

        This returns the position of each word's value, the words, and where each value's begin.
        """
        counts = self._starts[values + 1] - self._starts[values]
        words = self._words[joined_ranges(self._starts[values], counts)]
        return np.repeat(np.arange(len(values)), counts), words, np.cumsum(counts) - counts

    def joins_of(self, values: Ints) -> Joins:
        """List the joins of the values in turn. Each one's owner is its value's position."""
        starts = np.searchsorted(self._joins.owners, values)
        counts = np.searchsorted(self._joins.owners, values, "right") - starts
        joins = Joins(*(column[joined_ranges(starts, counts)] for column in self._joins))
        return joins._replace(owners=np.repeat(np.arange(len(values)), counts))

    def are_slips(self, words: Pairs) -> Flags:
        """Tell where one of two words that are spelt alike may be a slip for the other.

        They must not both be real words, and one must be rare here, or far rarer than the other.
        """
        uses = words.through(self.uses)
        rarer = np.where(uses.first <= uses.second, words.first, words.second)
        commoner = np.where(uses.first <= uses.second, words.second, words.first)
        is_outnumbered = self.uses[commoner] >= _USES_PER_SLIP * self.uses[rarer]
        are_real = self._are_listed(rarer) & (self._are_listed(commoner) | self.is_common[commoner])
        return np.asarray(~are_real & (is_outnumbered | ~self.is_common[rarer]))

    def _are_listed(self, words: Ints) -> Flags:
        distinct, positions = np.unique(words, return_inverse=True)
        lists = word_lists()
        is_listed = [
            lists.is_english(word) or lists.is_name(word) for word in self.texts.strings[distinct]
        ]
        return np.asarray(np.array(is_listed, bool)[positions])

    def _find_joins(self, spellings: pa.Array) -> Joins:
        owners = np.repeat(np.arange(len(self._starts) - 1), np.diff(self._starts))
        no_space = pa.scalar("", spellings.type)
        parts = []
        for length in range(2, _MOST_JOINED_WORDS + 1):
            starts = np.flatnonzero(np.arange(len(owners)) + length <= self._starts[owners + 1])
            pieces = [spellings.take(self._words[starts + offset]) for offset in range(length)]
            joined = pc.binary_join_element_wise(*pieces, no_space)
            words = np.asarray(pc.index_in(joined, spellings).fill_null(0))
            starts, words = starts[words > 0], words[words > 0]
            places = starts - self._starts[owners[starts]]
            parts.append([owners[starts], places, np.full(len(starts), length), words])
        columns = np.concatenate(parts, axis=1)
        return Joins(*columns[:, np.argsort(columns[0], kind="stable")])
