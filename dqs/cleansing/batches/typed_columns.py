"""Keeping a column's numbers or dates as such, when only the cleansed data is written."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa

from dqs.cleansing.batches.cache import from_columns
from dqs.cleansing.batches.columns import JudgedColumn
from dqs.cleansing.own_types import changes_value, output_in_own_type
from dqs.cleansing.plan import JudgedCell
from dqs.cleansing.verdict import SEVERITY, Status
from dqs.columnar.cells import arrow_of, cells_of
from dqs.valuetypes.kinds import ValueKind


def column_in_own_type(
    kind: ValueKind, column: pd.Series, judged: JudgedColumn
) -> pd.Series | None:
    """Return the cleansed column with its own type, or None if it becomes a column of text.

    A column whose type cannot hold one of its corrections becomes one of Python objects.
    """
    if not kind.keeps_typed_cells:
        return None
    array = arrow_of(column)
    if array is None and column.dtype != object:
        array = pa.array(column)
    if array is not None and not kind.keeps_column(array.type):
        return None

    corrections = _corrections(judged.verdicts)
    indices = np.asarray(judged.indices)
    new_values = [index for index, correction in corrections.items() if changes_value(*correction)]
    is_changed = np.isin(indices, new_values)
    if array is None:  # among objects, a text or a day's number also takes on a new form
        is_of_kind = np.array([kind.keeps_cell(cell) for cell in column.tolist()], bool)
        is_changed |= np.isin(indices, list(corrections)) & ~is_of_kind
    if not is_changed.any():
        return column

    cells = cells_of(column) if array is None else array.to_pylist()
    for row in np.flatnonzero(is_changed).tolist():
        cell = cells[row]
        output = output_in_own_type(kind, cell, *corrections[indices[row]])
        if output is not None and not isinstance(output, str):
            output = kind.in_type_of(cell, output)
        cells[row] = output
    if array is not None:
        with suppress(pa.ArrowException, TypeError, OverflowError):
            typed = pa.array(cells).cast(array.type)
            return pd.Series(pd.arrays.ArrowExtensionArray(typed), column.index)
    return pd.Series(cells, column.index, dtype=object)


def _corrections(verdicts: pa.RecordBatch) -> dict[int, JudgedCell]:
    """Pick out the Corrected verdicts, each under its position."""
    positions = np.flatnonzero(np.asarray(verdicts["severity"]) == SEVERITY[Status.CORRECTED])
    return dict(zip(positions.tolist(), from_columns(verdicts.take(positions)), strict=True))
