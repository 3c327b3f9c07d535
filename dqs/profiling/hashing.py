"""Hashing many texts at once, the same way in every run. Arrow offers no function for this."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from dqs.columnar.cells import bytes_of

Hashes = NDArray[np.uint64]

_WORD_BYTES = 8
# For each number of bytes from 0 to 8, the bits that they take up in a little-endian word.
_BITS_OF_BYTES = np.array([256**count - 1 for count in range(_WORD_BYTES + 1)], np.uint64)


def hashes_of(texts: pa.Array) -> Hashes:
    """Return 64 evenly spread bits for each text. The longest text sets the number of steps."""
    if not len(texts):
        return np.empty(0, np.uint64)
    data, starts = bytes_of(texts)
    padded = data.to_pybytes() + bytes(_WORD_BYTES)
    word_at_byte: Hashes = np.ndarray(len(data) + 1, "<u8", padded, strides=(1,))
    lengths = np.diff(starts, append=len(data))
    hashes = _mixed(lengths.astype(np.uint64))
    unfinished = np.arange(len(texts))
    for bytes_done in range(0, lengths.max(), _WORD_BYTES):
        unfinished = unfinished[lengths[unfinished] > bytes_done]
        bytes_wanted = np.minimum(lengths[unfinished] - bytes_done, _WORD_BYTES)
        words = word_at_byte[starts[unfinished] + bytes_done] & _BITS_OF_BYTES[bytes_wanted]
        hashes[unfinished] = _mixed(hashes[unfinished] ^ words)
    return hashes


def _mixed(words: Hashes) -> Hashes:
    """Make each bit depend on all others, with the last step of the generator SplitMix64."""
    words = (words ^ (words >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    words = (words ^ (words >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return words ^ (words >> np.uint64(31))
