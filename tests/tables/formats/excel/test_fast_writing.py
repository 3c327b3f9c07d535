"""Whole columns are written as single cells are, in a workbook that other programs read."""

import random
import re
import zipfile
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from xml.etree.ElementTree import fromstring

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from python_calamine import CalamineWorkbook

from dqs.columnar.cells import batch_of, cells_of
from dqs.errors import InputError
from dqs.tables.formats.excel import writer
from dqs.tables.formats.excel.to_xlsx import package
from dqs.tables.formats.excel.to_xlsx.cells import cell_ending
from dqs.tables.formats.excel.to_xlsx.rows import column_endings
from dqs.tables.formats.excel.to_xlsx.styles import Styles
from dqs.tables.places import Destination
from dqs.tables.table import Column, NumberFormats
from tests.spreadsheet import shown_by_libreoffice

PIECES = ["", " ", "a", "é😀", "<&>", "\n", "\r", "\t", "\0", "\x1f", "\x85", "\xa0", "\uffff"]
PIECES += ["_x0041_", "_x", '"', "=A1", "]]>"]
CODES = ["General", "0%", "00000", "dd.mm.yyyy", "h:mm"]


def moment(rng):
    start = rng.choice([datetime(1, 1, 1), datetime(1900, 2, 27), datetime(2024, 1, 1)])
    microseconds = rng.choice([0, 0, 1, 123_000, 999_499, 999_500])
    return start + timedelta(rng.randrange(5), rng.choice([0, rng.randrange(86_400)]), microseconds)


KINDS = [
    (pa.string(), lambda rng: "".join(rng.choices(PIECES, k=rng.randrange(4)))),
    (pa.large_string(), lambda rng: rng.choice(["a", "b c", ""])),
    (pa.int64(), lambda rng: rng.choice([0, -5, 10**15 - 1, 10**15, -(2**63), 10**11 + 1])),
    (pa.uint8(), lambda rng: rng.randrange(256)),
    (pa.float64(), lambda rng: rng.choice([1, 0.5, rng.random()]) * 10.0 ** rng.randint(-9, 20)),
    (pa.float64(), lambda rng: rng.choice([0.0, -1.5, 1e308, float("nan"), float("-inf")])),
    (pa.float32(), lambda rng: rng.choice([0.1, 2.0])),
    (pa.bool_(), lambda rng: rng.random() < 0.5),
    (pa.date32(), lambda rng: moment(rng).date()),
    (pa.timestamp("us"), moment),
    (pa.timestamp("s"), lambda rng: moment(rng).replace(microsecond=0)),
    (pa.timestamp("us", "UTC"), lambda rng: datetime(2024, 1, rng.randint(1, 9), tzinfo=UTC)),
    (pa.time64("us"), lambda rng: moment(rng).time()),
    (pa.duration("us"), lambda rng: timedelta(hours=rng.randint(-5, 5000))),
    (pa.decimal128(20, 2), lambda rng: Decimal(rng.choice(["1.50", "12345678901234567.89"]))),
    (pa.list_(pa.int64()), lambda rng: [1, rng.randrange(3)]),
    (pa.binary(), lambda rng: rng.randbytes(2)),
]


def meaning(ending):
    """Parse a cell's ending, so that two spellings of one number are equal."""
    if ending is None:
        return None
    cell = fromstring(f"<c{ending}")
    if cell.get("t") != "inlineStr":
        return cell.attrib, float(cell.findtext("v"))
    return cell.attrib, cell.findtext("is/t"), cell.find("is/t").attrib


@pytest.mark.parametrize("form", ["arrow", "dictionary", "objects", "mixed"])
@pytest.mark.parametrize("kind", range(len(KINDS)))
def test_a_column_is_written_as_its_cells_are(kind, form):
    rng = random.Random(f"{kind} {form}")
    arrow_type, draw = KINDS[kind]
    draws = [draw, draw, draw, lambda _: None]
    if form == "mixed":
        draws += [rng.choice(KINDS)[1], lambda _: rng.choice([2**70, pd.NA, pd.NaT])]
    cells = [rng.choice(draws)(rng) for _ in range(80)]
    index = pd.Index(rng.sample(range(1, 200), len(cells)))
    if form in ("objects", "mixed"):
        column = pd.Series(cells, index, dtype=object)
    else:
        array = pa.array(cells, arrow_type)
        if form == "dictionary":
            array = pa.DictionaryArray.from_arrays(list(reversed(range(len(cells)))), array)
        column = batch_of(["x"], [array], index)["x"]
    formats = NumberFormats()
    for row in sorted(rng.sample(range(200), rng.choice([0, 1, 5]))):
        formats.add(row, rng.choice(CODES))
    styles = Styles()
    fast = column_endings(column, Column("x", number_formats=formats), styles).to_pylist()
    codes = map(formats.at, index)
    slow = [cell_ending(*pair, styles) for pair in zip(cells_of(column), codes, strict=True)]
    assert list(map(meaning, fast)) == list(map(meaning, slow))


def write(rows, columns=None):
    """Write rows of any cells, and return the workbook's path."""
    columns = columns or [Column(f"n{position}") for position in range(len(rows[0]))]
    path = Path("out.xlsx")
    with path.open("wb") as stream:
        excel = writer.ExcelWriter(stream, Destination(str(path)), columns)
        try:
            if rows:
                excel.write(pd.DataFrame(rows, dtype=object))
            excel.finish([["Source", "a & b"], [], ["Column", "New", "Invalid"], ["x", 1200, 0]])
        finally:
            excel.close()
    return path


ROW = [" a<b ", 0.1 + 0.2, 5, True, datetime(2024, 3, 4, 9, 30), time(9, 30), timedelta(days=70)]


@pytest.mark.parametrize("is_zip64", [False, True])
def test_other_programs_read_the_same_cells(monkeypatch, is_zip64):
    monkeypatch.setattr(writer, "_CELLS_AT_ONCE", 20)
    if is_zip64:
        monkeypatch.setattr(package, "ZIP64_LIMIT", 0)
    path = write([ROW] * 5)
    assert list(openpyxl.load_workbook(path)["Result"].values)[1:] == [tuple(ROW)] * 5
    calamine = CalamineWorkbook.from_path(path)
    assert calamine.get_sheet_by_index(0, load_merged_cells=False).to_python()[1:] == [ROW] * 5


def test_libreoffice_shows_each_cell_in_its_format():
    row = [" a\x01_x0041_ ", Decimal("1.50"), None, date(2024, 3, 4), timedelta(hours=30), "=1+1"]
    [[shown]] = shown_by_libreoffice([write([row])])
    assert list(shown.values()) == [row[0], "1.50", "", "2024-03-04", "30:00:00", "=1+1"]


def test_the_parts_have_their_elements_in_the_order_that_excel_insists_on():
    with zipfile.ZipFile(write([[date(2024, 3, 4)]], [Column("x", choices=("a", "b"))])) as archive:
        parts = {name: fromstring(archive.read(name)) for name in archive.namelist()}

    def tags(name):
        return " ".join(re.sub("{.*}", "", element.tag) for element in parts[f"xl/{name}.xml"])

    assert tags("workbook") == "bookViews sheets definedNames"
    assert tags("styles") == "numFmts fonts fills borders cellStyleXfs cellXfs cellStyles"
    assert tags("worksheets/sheet1") == (
        "dimension sheetViews sheetFormatPr cols sheetData autoFilter dataValidations"
    )


def test_a_result_without_records_has_its_header():
    book = openpyxl.load_workbook(write([], [Column("x")]))
    assert list(book["Result"].values) == [("x",)]
    assert (book["Summary"]["B4"].value, book["Summary"]["B4"].number_format) == (1200, "#,##0")


def test_a_decimal_too_small_for_excel_is_text():
    cell = openpyxl.load_workbook(write([[Decimal("1e-400")]]))["Result"]["A2"]
    assert Decimal(cell.value) == Decimal("1e-400")


def test_too_long_a_text_is_refused_with_its_place():
    write([["é" * 32_767]])
    with pytest.raises(InputError, match="Record 2 has too long a cell under 'n1'"):
        write([["a", "b"], ["a", "😀" * 16_384]])
    with pytest.raises(InputError, match="32,767 characters"):
        write([], [Column("x" * 32_768)])
