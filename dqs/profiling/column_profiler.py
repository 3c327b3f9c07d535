"""Profiling one column: it takes the cells part by part, and then describes them."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.profiling.blemishes import Blemishes
from dqs.profiling.counts import Counts, as_mask, without_digest
from dqs.profiling.frequencies import FrequencyCounter
from dqs.profiling.hashing import hashes_of
from dqs.profiling.lengths import LengthCounter
from dqs.profiling.placeholders import PlaceholderCounter
from dqs.profiling.records import ColumnProfile, Frequency
from dqs.profiling.seeming_types import seeming_type
from dqs.profiling.shapes import shapes_of

_COMMONEST_SHOWN = 10
_FIELDS_FROM_SKETCHES = ("distinct", "commonest", "shapes", "type")
# The examples of a column are its commonest values, and others that are drawn from all the rest.
_COMMONEST_EXAMPLES = 50
_DRAWN_EXAMPLES = 200


@dataclass(frozen=True)
class ProfiledColumn:
    """A column's profile, and a few hundred values that stand for it in tests that are slow.

    Each example has the number of cells that it stands for, in proportion to the others. They are
    trimmed, and none is a placeholder.
    """

    profile: ColumnProfile
    examples: dict[str, int]
    examples_are_all_values: bool


class ColumnProfiler:
    """Profiles the column with this heading and position, in about `most_bytes` of memory."""

    def __init__(self, name: str, position: int, most_bytes: int) -> None:
        self._name = name
        self._position = position
        self._cells = 0
        self._filled = 0
        self._lengths = LengthCounter()
        self._blemishes = Blemishes()
        self._placeholders = PlaceholderCounter()
        self._frequencies = FrequencyCounter(most_bytes)

    def add(self, cells: pa.ChunkedArray) -> None:
        """Take the next cells, as text."""
        values = Counts.of(cells)
        trimmed = _trimmed(values)
        filled = values.where(as_mask(pc.not_equal(trimmed.texts, "")))
        self._cells += len(cells)
        self._filled += filled.total
        self._lengths.add(filled)
        self._blemishes.add(filled)
        self._placeholders.add(trimmed)
        if len(filled):
            self._frequencies.add(filled.shortened())

    def finish(self) -> ProfiledColumn:
        """Describe all the cells that were added."""
        frequencies = self._frequencies.finish()
        trimmed = Counts.merged([_trimmed(frequencies.sample)])
        placeholders = self._placeholders.finish(trimmed)
        values = _without(trimmed, placeholders)
        profile = ColumnProfile(
            name=self._name,
            position=self._position,
            type=seeming_type(self._name, values),
            filled=self._filled,
            blank=self._cells - self._filled,
            placeholders=sum(placeholder.count for placeholder in placeholders),
            distinct=frequencies.distinct,
            lengths=self._lengths.finish(),
            stray_spaces=self._blemishes.stray_spaces,
            line_breaks=self._blemishes.line_breaks,
            invisible_characters=self._blemishes.invisible_characters,
            commonest=frequencies.common.commonest(_COMMONEST_SHOWN),
            shapes=self._commonest_shapes(trimmed),
            commonest_placeholders=placeholders[:_COMMONEST_SHOWN],
            estimated=() if frequencies.is_exact else _FIELDS_FROM_SKETCHES,
        )
        examples = _examples(values)
        are_all_values = frequencies.is_exact and len(examples) == len(values)
        return ProfiledColumn(profile, examples, are_all_values)

    def _commonest_shapes(self, sample: Counts) -> tuple[Frequency, ...]:
        """List the commonest shapes, with their counts scaled from the sample to the column."""
        return tuple(
            Frequency(shape.text, shape.count * self._filled // sample.total)
            for shape in shapes_of(sample).commonest(_COMMONEST_SHOWN)
        )


def _trimmed(values: Counts) -> Counts:
    """Remove the spaces around each text. Some texts may then be equal."""
    return Counts(pc.utf8_trim_whitespace(values.texts), values.counts)


def _without(values: Counts, unwanted: tuple[Frequency, ...]) -> Counts:
    texts = pa.array([frequency.text for frequency in unwanted], pa.string())
    return values.where(~as_mask(pc.is_in(values.texts, texts)))


def _examples(values: Counts) -> dict[str, int]:
    """Choose the examples. They go by count and by hash, so the order of the rows plays no part."""
    ranked = np.lexsort((hashes_of(values.texts), -values.counts))
    if len(values) <= _COMMONEST_EXAMPLES + _DRAWN_EXAMPLES:
        chosen = values.take(ranked)
    else:
        commonest = values.take(ranked[:_COMMONEST_EXAMPLES])
        others = values.take(ranked[_COMMONEST_EXAMPLES:])
        chosen = Counts.merged([commonest, _evenly_drawn(others)])
    texts = map(without_digest, chosen.texts.to_pylist())
    return dict(zip(texts, chosen.counts.tolist(), strict=True))


def _evenly_drawn(values: Counts) -> Counts:
    """Cut the cells into equal stretches, and let the first cell of each stand for its stretch."""
    bounds = np.arange(_DRAWN_EXAMPLES + 1) * values.total // _DRAWN_EXAMPLES
    positions = np.searchsorted(np.cumsum(values.counts), bounds[:-1], side="right")
    return Counts(values.texts.take(positions), np.diff(bounds))
