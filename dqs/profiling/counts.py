"""Different texts with the number of cells that hold each. All of profiling works on these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dqs.columnar.totals import summed
from dqs.profiling.records import Frequency

# Of a longer cell, only so many characters are kept, followed by an ellipsis and a digest.
LONGEST_KEPT = 200
_DIGEST_BYTES = 8
_BYTES_BESIDE_A_TEXT = 12  # its offset and its count

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Counts:
    """Texts, none of them NULL, and at the same positions how often each occurs."""

    texts: pa.Array
    counts: NDArray[np.int64]

    @staticmethod
    def of(cells: pa.Array | pa.ChunkedArray) -> "Counts":
        """Count the cells of a column of text, leaving NULL out."""
        texts, counts = pc.value_counts(cells.drop_null()).flatten()
        return Counts(texts, counts.to_numpy())

    @staticmethod
    def of_mapping(counts: Mapping[str, int]) -> "Counts":
        """Take the counts from a mapping of each text to its number of cells."""
        return Counts(pa.array(list(counts), pa.string()), np.fromiter(counts.values(), np.int64))

    @staticmethod
    def merged(parts: Sequence["Counts"]) -> "Counts":
        """Add the parts up, so that each text occurs once."""
        texts = pa.chunked_array([part.texts for part in parts], pa.string())
        counts = pa.chunked_array([part.counts for part in parts], pa.int64())
        sums = summed(pa.table({"text": texts, "count": counts}), ["text"])
        return Counts(sums["text"].combine_chunks(), sums["count"].to_numpy())

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def total(self) -> int:
        """The number of cells."""
        return int(self.counts.sum())

    @property
    def size(self) -> int:
        """The bytes that these counts need. It depends only on the texts, not on their buffers."""
        text_bytes: int = pc.sum(pc.binary_length(self.texts), min_count=0).as_py()
        return text_bytes + _BYTES_BESIDE_A_TEXT * len(self)

    def where(self, wanted: Mask) -> "Counts":
        """Keep the texts for which `wanted` is true."""
        if wanted.all():
            return self
        return Counts(self.texts.filter(wanted), self.counts[wanted])

    def take(self, positions: NDArray[np.intp]) -> "Counts":
        """Keep the texts at these positions, in that order."""
        return Counts(self.texts.take(positions), self.counts[positions])

    def matches(self, pattern: str) -> Mask:
        """Tell for each text whether an RE2 pattern is found in it."""
        return as_mask(pc.match_substring_regex(self.texts, pattern))

    def commonest(self, most: int) -> tuple[Frequency, ...]:
        """List the commonest texts. Equally common ones come in the order of their characters."""
        if not len(self):
            return ()
        table = pa.table({"text": self.texts, "count": self.counts})
        order = pc.select_k_unstable(table, most, [("count", "descending"), ("text", "ascending")])
        rows = table.take(order).to_pylist()
        return tuple(Frequency(without_digest(row["text"]), row["count"]) for row in rows)

    def shortened(self) -> "Counts":
        """Cut long texts short. A digest of the whole text keeps different ones apart."""
        is_long = pc.greater(pc.utf8_length(self.texts), LONGEST_KEPT)
        if not is_long.true_count:
            return self
        short_texts = pa.array(map(_with_digest, self.texts.filter(is_long).to_pylist()))
        return Counts(pc.replace_with_mask(self.texts, is_long, short_texts), self.counts)


def as_mask(booleans: pa.Array) -> Mask:
    """Turn Arrow's booleans into NumPy's."""
    mask: Mask = booleans.to_numpy(zero_copy_only=False)
    return mask


def without_digest(text: str) -> str:
    """Return a text as it is shown. One that was cut short ends in its ellipsis."""
    return text[: LONGEST_KEPT + 1]


def _with_digest(text: str) -> str:
    digest = blake2b(text.encode(), digest_size=_DIGEST_BYTES).hexdigest()
    return f"{text[:LONGEST_KEPT]}…{digest}"
