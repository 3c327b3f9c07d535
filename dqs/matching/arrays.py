"""The array types of matching, and the operations on integer codes that its steps share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dqs.similarity.arrays import sorted_distinct, starts_a_run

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
    return distinct_of(numbers)[1]


def stable_order(numbers: Ints) -> Ints:
    """Return the positions that sort the numbers, with equal ones in the order that they have.

    Sorting numbers is several times as fast as `argsort`. So where there is room, each number
    carries its position in its lowest bits.
    """
    position_bits = len(numbers).bit_length()
    if numbers.min(initial=0) < 0 or int(numbers.max(initial=0)) << position_bits >= 2**63:
        return np.argsort(numbers, kind="stable")
    tagged = (numbers.astype(np.int64, copy=False) << position_bits) | np.arange(len(numbers))
    tagged.sort()
    return np.asarray(tagged & (2**position_bits - 1))


def distinct_of(numbers: Ints) -> tuple[Ints, Ints]:
    """Return the distinct numbers in ascending order, and where each number is among them."""
    order = stable_order(numbers)
    ordered = numbers[order]
    starts, sizes = run_bounds(ordered)
    positions = np.empty(len(numbers), np.int64)
    positions[order] = np.repeat(np.arange(len(starts)), sizes)
    return ordered[starts], positions


def are_among(numbers: Ints, others: Ints) -> Flags:
    """Tell which numbers are among the others. `np.isin` is many times as slow on large arrays."""
    if not len(others):
        return np.zeros(len(numbers), bool)
    ordered = np.sort(others)
    return np.asarray(ordered.take(np.searchsorted(ordered, numbers), mode="clip") == numbers)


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
    starts = np.flatnonzero(starts_a_run(ordered))
    return starts, np.diff(starts, append=len(ordered))


def first_of_each(groups: Ints) -> Ints:
    """Return the position at which each distinct number first occurs, in ascending order."""
    order = stable_order(groups)
    return np.sort(order[run_bounds(groups[order])[0]])


def chance_of(bits: Floats) -> Floats:
    """Turn odds, given as their logarithm to the base 2, into a chance."""
    return np.asarray(1 / (1 + np.exp2(-np.clip(bits, -60, 60))))
