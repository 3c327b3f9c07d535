"""Suggesting a domain for each column of a table, from its first cells."""

from collections import Counter
from typing import NamedTuple

from dqs.cleansing.judges import Judges
from dqs.columnar.cells import as_text, columns_of
from dqs.jobs.cleanse.domain_finder import DomainFinder
from dqs.jobs.cleanse.domain_fit import ColumnSample
from dqs.tables.table import Table

_SAMPLE_ROWS = 1000
_MOST_DISTINCT_CELLS = 200
_LONGEST_CELL = 200
_MOST_COLUMNS = 200
_EXAMPLES = 3


class Suggestion(NamedTuple):
    """A column, the domain that it clearly belongs to if there is one, and its commonest cells."""

    column: str
    domain: str | None
    examples: list[str]


def suggest_map(table: Table, judges: Judges) -> list[Suggestion]:
    """Read the first rows of a table, and suggest a domain for each column that has a name."""
    samples = _samples(table)
    finder = DomainFinder(judges)
    columns = [
        ColumnSample(heading, dict(sample.most_common(_MOST_DISTINCT_CELLS)))
        for heading, sample in zip(table.names[:_MOST_COLUMNS], samples, strict=False)
    ]
    domain_of = finder.choose(finder.fits(columns))
    return [
        Suggestion(heading, domain_of.get(position), _examples(samples[position]))
        for position, heading in enumerate(table.names)
        if heading
    ]


def _samples(table: Table) -> list[Counter[str]]:
    """Count, for each column, how often each text stands in the first rows."""
    samples = [Counter[str]() for _ in table.columns]
    rows = 0
    for batch in table.batches:
        for sample, column in zip(samples, columns_of(batch[: _SAMPLE_ROWS - rows]), strict=True):
            texts = as_text(column).drop_null().to_pylist()
            cells = (text[:_LONGEST_CELL].strip() for text in texts)
            sample.update(cell for cell in cells if cell)
        rows += len(batch)
        if rows >= _SAMPLE_ROWS:
            break
    return samples


def _examples(sample: Counter[str]) -> list[str]:
    return [cell for cell, _ in sample.most_common(_EXAMPLES)]
