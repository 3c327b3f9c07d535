"""How wide a column must be for its cells. Excel shows ### for a number that has no room."""

import re

import pandas as pd

from dqs.columnar.cells import cells_of, render
from dqs.tables.table import NumberFormats


def width_of(column: pd.Series, formats: NumberFormats | None) -> int:
    """Estimate the width of the widest cell, in characters."""
    cells = cells_of(column)
    widths = [len(render(cell, exact=True) or "") + 2 for cell in cells]
    if formats:
        formatted = zip(cells, map(formats.at, column.index), strict=True)
        widths += [_formatted_width(cell, code) for cell, code in formatted if code]
    return max(widths, default=0)


def _formatted_width(cell: object, code: str) -> int:
    """Estimate a cell's width in a number format, with its separators, signs and month names."""
    if isinstance(cell, str) or code == "General":
        return 0
    number_format = re.sub(r'\[[^]]*]|[\\"]', "", code.partition(";")[0])
    if isinstance(cell, int | float):
        return len(f"{cell:,.0f}") + len(re.sub("[#,]", "", number_format)) + 3
    return len(re.sub("(?i)dddd|mmmm", "Wednesday", number_format)) + 4
