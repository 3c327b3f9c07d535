import random
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pytest

from dqs.columnar.cells import as_text, render, render_array
from dqs.errors import InputError

CASES = [
    (501.0, "501"),
    (0.1, "0.1"),
    (1e21, "1000000000000000000000"),
    (2**62 + 1, "4611686018427387905"),
    (Decimal("1.50"), "1.50"),
    (True, "true"),
    (date(2024, 1, 31), "2024-01-31"),
    (datetime(2024, 1, 31), "2024-01-31"),
    (datetime(2024, 1, 31, 9, 5), "2024-01-31 09:05:00"),
    (datetime(2024, 1, 31, tzinfo=UTC), "2024-01-31 00:00:00+00:00"),
    (timedelta(days=1, hours=12, minutes=5), "36:05:00"),
    (-timedelta(seconds=61, microseconds=500), "-00:01:01.000500"),
    ("NA", "NA"),
]


@pytest.mark.parametrize(("cell", "text"), CASES)
def test_a_cell_reads_the_same_however_its_column_is_held(cell, text):
    columns = [
        pd.Series([cell, None], dtype=object),
        pd.Series(pd.array([cell, None])),
        pd.Series(pd.arrays.ArrowExtensionArray(pa.array([cell, None]))),
        pd.Series(pd.array([cell, None])).astype("category"),
    ]
    assert [as_text(column).to_pylist() for column in columns] == [[text, None]] * len(columns)


@pytest.mark.parametrize("dtype", ["float32", "float32[pyarrow]"])
def test_a_narrow_float_gains_no_digits(dtype):
    assert as_text(pd.Series([0.1, float("nan")], dtype=dtype)).to_pylist() == ["0.1", None]


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("odd", [None, 2**53 + 1, 2**70, True, float("nan"), float("-inf"), -0.0])
def test_a_column_of_amounts_is_written_as_its_cells_are(odd, exact):
    rng = random.Random(0)
    cells = [rng.uniform(-1, 1) * 10.0 ** rng.randint(-12, 25) for _ in range(500)]
    cells += [round(rng.uniform(0, 1000), 2) for _ in range(500)]
    cells += [rng.randrange(10**digits) for digits in range(16)] + [None, odd]
    texts = as_text(pd.Series(cells, dtype=object), exact).to_pylist()
    assert texts == [render(cell, exact) for cell in cells]


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("zone", [None, UTC])
def test_arrow_writes_times_as_python_does(zone, exact):
    days = datetime.min, datetime(987, 6, 5), datetime(1969, 12, 31), datetime(9999, 12, 31)
    microseconds = 0, 1, 500_000, 10**6, 3600 * 10**6, 86_400 * 10**6 - 1
    times = [day + timedelta(microseconds=n) for day in days for n in microseconds]
    cells = [None, *(time.replace(tzinfo=zone) for time in times)]
    kind = pa.timestamp("us", zone and "UTC")
    written = render_array(pa.array(cells, kind), exact).to_pylist()
    assert written == [render(cell, exact) for cell in cells]
    assert render_array(pa.nulls(1, kind), exact).to_pylist() == [None]
    with pytest.raises(InputError, match="outside the years"):
        render_array(pa.array([2**60], kind), exact)


@pytest.mark.parametrize("decimal", [pa.decimal32, pa.decimal64, pa.decimal128, pa.decimal256])
def test_a_decimal_of_any_width_is_written(decimal):
    array = pa.array([Decimal("1.50"), None], decimal(5, 2))
    assert render_array(array, exact=True).to_pylist() == ["1.50", None]
