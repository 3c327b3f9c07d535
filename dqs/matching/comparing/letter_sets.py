"""Counting the letters that one text has and another lacks, without reading the texts.

Each such letter takes an edit. Most pairs of values are plainly unlike, and this tells so several
times as fast as counting their edits does.
"""

import numpy as np
import pyarrow as pa

from dqs.matching.arrays import Ints, Pairs

# Several characters share a bit, and those outside ASCII have none. Both only lower the counts.
_BIT_OF_BYTE = np.array([1 << byte % 32 if byte < 128 else 0 for byte in range(256)], np.uint32)
_BITS_SET_IN_BYTE = np.array([byte.bit_count() for byte in range(256)], np.uint8)


class LetterSets:
    """The letters of each of many texts, as the bits of one number."""

    def __init__(self, texts: pa.Array) -> None:
        texts = texts.cast(pa.large_string())
        _, offset_buffer, byte_buffer = texts.buffers()
        offsets = np.frombuffer(offset_buffer, np.int64)[texts.offset :][: len(texts) + 1]
        bits = _BIT_OF_BYTE[np.frombuffer(byte_buffer, np.uint8, offsets[-1])]
        is_filled = offsets[:-1] < offsets[1:]
        self._sets = np.zeros(len(texts), np.uint32)
        self._sets[is_filled] = np.bitwise_or.reduceat(bits, offsets[:-1][is_filled])

    def own_counts(self, pairs: Pairs) -> Pairs:
        """Return how many letters, at least, only the first and only the second of a pair has."""
        first, second = pairs.through(self._sets)
        return Pairs(_bit_counts(first & ~second), _bit_counts(second & ~first))


def _bit_counts(numbers: np.ndarray) -> Ints:
    by_byte = _BITS_SET_IN_BYTE[numbers.view(np.uint8)]
    return np.asarray(by_byte[0::4] + by_byte[1::4] + by_byte[2::4] + by_byte[3::4], np.int64)
