"""The array types of matching, and the operations on integer codes that its steps share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dqs.similarity.arrays import sorted_distinct

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Levels = NDArray[np.uint8]

# A record's number takes this many bits, so that a pair and a small weight fit in one integer.
RECORD_BITS = 24
_LARGEST_KEY = 2**62


class Pairs(NamedTuple):
    """Pairs of records, or of values, each given by its number."""

    first: Ints
    second: Ints

    @property
    def size(self) -> int:
        """The number of pairs."""
        return len(self.first)

    def take(self, selection: Ints | Flags | slice) -> "Pairs":
        """Return the selected pairs."""
        return Pairs(self.first[selection], self.second[selection])

    def through(self, numbers: np.ndarray) -> "Pairs":
        """Replace each member by its entry in `numbers`, such as a record by its value."""
        return Pairs(numbers[self.first], numbers[self.second])

    def ascending(self) -> "Pairs":
        """Put the lower number of each pair first."""
        return Pairs(np.minimum(self.first, self.second), np.maximum(self.first, self.second))

    def packed(self) -> Ints:
        """Write each pair as one integer, so that pairs can be sorted and looked up."""
        return (self.first << RECORD_BITS) | self.second

    def distinct(self) -> "Pairs":
        """Sort the pairs and drop repeats."""
        return unpacked(sorted_distinct(self.packed()))


def unpacked(packed: Ints) -> Pairs:
    """Undo `Pairs.packed`."""
    return Pairs(packed >> RECORD_BITS, packed & (2**RECORD_BITS - 1))


def pairs_of(pairs: Sequence[tuple[int, int]]) -> Pairs:
    """Turn a list of pairs into arrays."""
    first, second = np.array(pairs, np.int64).reshape(-1, 2).T
    return Pairs(first, second)


def joined_pairs(*parts: Pairs) -> Pairs:
    """Put several sets of pairs one after the other."""
    return Pairs(
        np.concatenate([part.first for part in parts]),
        np.concatenate([part.second for part in parts]),
    )


def codes_of(texts: pa.Array) -> tuple[Ints, pa.Array]:
    """Number the distinct texts in sorted order, and return each text's code and the list.

    The empty text is always in the list, so the code 0 always means a blank. As the list is
    sorted, the codes do not depend on the order of the texts.
    """
    encoded = pa.concat_arrays([pa.array([""], texts.type), texts]).dictionary_encode()
    order = pc.sort_indices(encoded.dictionary).to_numpy()
    code_of_entry = np.empty(len(order), np.int64)
    code_of_entry[order] = np.arange(len(order))
    return code_of_entry[encoded.indices.to_numpy()[1:]], encoded.dictionary.take(order)


def ranks_of(numbers: Ints) -> Ints:
    """Number the distinct numbers from 0, in ascending order."""
    return np.unique(numbers, return_inverse=True)[1].astype(np.int64, copy=False)


def combined_codes(columns: Sequence[Ints]) -> Ints:
    """Give each row one number that sorts, and is equal, as its codes are taken together."""
    combined = columns[0]
    for codes in columns[1:]:
        code_count = int(codes.max(initial=0)) + 1
        if int(combined.max(initial=0)) * code_count >= _LARGEST_KEY:
            combined = ranks_of(combined)
        combined = combined * code_count + codes
    return combined


def run_bounds(ordered: Ints) -> tuple[Ints, Ints]:
    """Return where each run of equal numbers starts in a sorted array, and how long it is."""
    starts_run = np.ones(len(ordered), bool)
    starts_run[1:] = ordered[1:] != ordered[:-1]
    starts = np.flatnonzero(starts_run)
    return starts, np.diff(starts, append=len(ordered))


def first_of_each(groups: Ints) -> Ints:
    """Return the position at which each distinct number first occurs, in ascending order."""
    return np.sort(np.unique(groups, return_index=True)[1])


def chance_of(bits: Floats) -> Floats:
    """Turn odds, given as their logarithm to the base 2, into a chance."""
    return np.asarray(1 / (1 + np.exp2(-np.clip(bits, -60, 60))))
