"""Recognising the texts that people and programs write where they have no value, such as `N/A`."""

from collections import Counter

import pyarrow as pa
import pyarrow.compute as pc

from dqs.profiling.counts import Counts, Mask, as_mask
from dqs.profiling.records import Frequency

_PLACEHOLDERS = pa.array(
    [
        *("n/a", "n.a", "n.a.", "na", "not available", "not applicable", "no data", "tbd"),
        *("null", "(null)", "<null>", "\\n", "none", "nil", "nan", "<na>", "undefined"),
        *("unknown", "missing", "empty", "blank", "(blank)", "(empty)", "(none)"),
        *("#n/a", "#value!", "#ref!", "#div/0!", "#name?", "#num!", "#null!"),
        *("-", "--", "---", "–", "—", ".", "?", "??", "???"),
        *("0000-00-00", "0000-00-00 00:00:00", "00/00/0000", "000-000-0000", "999-999-9999"),
    ]
)
_NAMIBIA = "na"  # or North America, or sodium


class PlaceholderCounter:
    """The running counts of one column's likely placeholders."""

    def __init__(self) -> None:
        self._counts = Counter[str]()

    def add(self, trimmed: Counts) -> None:
        """Take the next cells, which have no spaces around them."""
        placeholders = trimmed.where(_is_listed(trimmed))
        texts, counts = placeholders.texts.to_pylist(), placeholders.counts.tolist()
        for text, count in zip(texts, counts, strict=True):
            self._counts[text] += count

    def finish(self, sample: Counts) -> tuple[Frequency, ...]:
        """List the placeholders, the commonest first. Among codes of two letters, `NA` is none."""
        others = sample.where(~_is_listed(sample))
        holds_codes = 2 * others.where(others.matches("^[A-Za-z]{2}$")).total > others.total
        placeholders = [
            Frequency(text, count)
            for text, count in sorted(self._counts.items())
            if not (holds_codes and text.lower() == _NAMIBIA)
        ]
        return tuple(sorted(placeholders, key=lambda placeholder: -placeholder.count))


def placeholders_in(trimmed: pa.ChunkedArray) -> list[str]:
    """List the placeholders of a whole column, whose cells have no spaces around them."""
    listed = trimmed.filter(pc.is_in(pc.ascii_lower(trimmed), _PLACEHOLDERS))
    texts: list[str] = pc.unique(listed).to_pylist()
    if _NAMIBIA not in map(str.lower, texts):  # only then do the other cells need counting
        return texts
    cells = Counts.of(trimmed.filter(pc.not_equal(trimmed, "")))
    counter = PlaceholderCounter()
    counter.add(cells)
    return [placeholder.text for placeholder in counter.finish(cells)]


def _is_listed(cells: Counts) -> Mask:
    return as_mask(pc.is_in(pc.ascii_lower(cells.texts), _PLACEHOLDERS))
