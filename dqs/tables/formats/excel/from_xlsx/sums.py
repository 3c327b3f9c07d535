"""Finding the formulas that add up the column above them, as those in a row of totals do."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.tables.formats.excel.addresses import letters_of
from dqs.tables.formats.excel.sheets import Cells, Ints

_SUM_START = r"^[=+]?(?:SUM\(|SUBTOTAL\(\d+, *)"
_SUM_OF_RANGE = (
    rf"{_SUM_START}\$?(?P<first_letters>[A-Z]+)\$?(?P<first_row>\d{{1,8}})"
    rf":\$?(?P<last_letters>[A-Z]+)\$?(?P<last_row>\d{{1,8}})\)$"
)
# What Excel puts into the total row of a table, such as SUBTOTAL(109,Orders[Amount]).
_TOTAL_OF_TABLE = r"^=?SUBTOTAL\(1\d\d, *[^\[]*\[[^@#]*\]\)$"


def sums_of_columns(formulas: pa.Array, rows: Ints, positions: Ints) -> dict[int, int]:
    """For each row that has such a formula, give the first row that it adds."""
    is_sum = pc.match_substring_regex(formulas, _SUM_START).to_numpy(zero_copy_only=False)
    formulas, rows, positions = formulas.filter(is_sum), rows[is_sum], positions[is_sum]
    is_total = pc.match_substring_regex(formulas, _TOTAL_OF_TABLE).to_numpy(zero_copy_only=False)
    sums = dict.fromkeys(rows[is_total].tolist(), 1)

    ranges = pc.extract_regex(formulas, _SUM_OF_RANGE)
    first_letters, _, last_letters, _ = ranges.flatten()
    is_upright = pc.equal(first_letters, last_letters).fill_null(False)
    for found in pc.indices_nonzero(is_upright).to_pylist():
        added, row = ranges[found].as_py(), int(rows[found])
        if added["last_letters"] == letters_of(positions[found]) and int(added["last_row"]) < row:
            sums[row] = min(int(added["first_row"]), sums.get(row, row))
    return sums


def outside_records(sums: dict[int, int], cells: Cells, formula_cells: Ints) -> dict[int, int]:
    """Keep the sums in whose row nothing but a label was typed. Any other stands in a record."""
    if not sums:
        return sums
    is_typed = cells.text_lengths() != 0
    is_typed[formula_cells] = False
    rows, typed_counts = np.unique(cells.row[is_typed], return_counts=True)
    records = set(rows[typed_counts > 1].tolist())
    return {row: first for row, first in sums.items() if row not in records}
