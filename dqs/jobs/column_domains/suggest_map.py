"""Suggesting a domain for each column of a table, from its first cells."""

from collections import Counter
from collections.abc import Sequence

from dqs.cleansing.judges import Judges
from dqs.columnar.cells import as_text, columns_of
from dqs.jobs.column_domains.finder import DomainFinder
from dqs.jobs.column_domains.fit import ColumnSample
from dqs.tables.table import Table

_SAMPLE_ROWS = 1000
_MOST_DISTINCT_CELLS = 200
_LONGEST_CELL = 200
_MOST_COLUMNS = 200


def suggest_map(
    headings: Sequence[str], samples: Sequence[Counter[str]], judges: Judges
) -> dict[str, str]:
    """Map the columns that clearly belong to a domain. `samples` are from `first_cells`."""
    finder = DomainFinder(judges)
    columns = [
        ColumnSample(heading, dict(sample.most_common(_MOST_DISTINCT_CELLS)))
        for heading, sample in zip(headings[:_MOST_COLUMNS], samples, strict=False)
    ]
    domain_at = finder.choose(finder.fits(columns))
    return {headings[position]: domain for position, domain in domain_at.items()}


def first_cells(table: Table) -> list[Counter[str]]:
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
