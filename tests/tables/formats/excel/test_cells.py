"""A workbook's cells are read as their user sees them, and keep their formats in another."""

import json
import os
import re
import zipfile
from datetime import date, datetime, time, timedelta
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from dqs.columnar.cells import cells_of
from dqs.errors import InputError
from dqs.tables.formats.excel.escapes import escaped, unescaped
from dqs.tables.places import Source
from dqs.tables.reading import open_table

CLEANSE = "cleanse in.xlsx --kb reference --map State=us-ca-state"
STRICT = {
    rb"schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006": rb"purl.oclc.org/ooxml/\1"
}


def save(*cells, **options):
    """Save a workbook whose column X has these cells. Each is a value, or a value and a format."""
    with xlsxwriter.Workbook("in.xlsx", options) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["State", "X"])
        for row, cell in enumerate(cells, 1):
            value, code = cell if isinstance(cell, tuple) else (cell, "General")
            sheet.write(row, 0, "TN")
            sheet.write(row, 1, value, book.add_format({"num_format": code}))


def rewrite(replacements):
    """Replace patterns in the workbook's XML, to get what XlsxWriter would not write."""
    with zipfile.ZipFile("in.xlsx") as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile("in.xlsx", "w") as archive:
        for name, content in parts.items():
            for old, new in replacements.items():
                content = re.sub(old, new, content)
            archive.writestr(name, content)


def read(name="in.xlsx"):
    """Return the cells of the column X, as dqs reads them."""
    with open_table(Source(name), ["X"]) as table:
        return [cell for batch in table.batches for cell in cells_of(batch["X"])]


@pytest.mark.parametrize(
    ("number", "code", "shown"),
    [
        (501, "00000", "00501"),
        (123456, "00000", "123456"),
        (0, "00000", "00000"),
        (501, "[<=99999]00000;00000\\-0000", "00501"),
        (5010001, "[<=99999]00000;00000\\-0000", "00501-0001"),
        (5010001, "[>99999]00000\\-0000;00000", "00501-0001"),
        (501, "00000_);\\(00000\\)", "00501"),
        (501, "[Blue]00000;@", "00501"),
        (501, "[$-409]00000", "00501"),
        (501, '"CH-"0000', "CH-0501"),
        (7, '000" A;B"', "007 A;B"),
        (12345678, "000\\-00\\-0000", "012-34-5678"),
        (123456789, '0#" "##" "##" "##" "##', "01 23 45 67 89"),
        (1234567890, "000\\.000\\.000\\-00", "012.345.678-90"),
        (612345678, "\\0#", "0612345678"),
        (3.1, "000.00", "003.10"),
    ],
)
def test_a_number_shown_with_leading_zeros_is_that_text(number, code, shown):
    save((number, code))
    assert read() == [shown]


@pytest.mark.parametrize(
    ("number", "code"),
    [
        (1.5, "00000"),
        (-5, "00000"),
        (0.15, "00%"),
        (5.5, "00.00"),
        (1200, "#,##0.00"),
        (1200, '0 "days"'),
        (1200, "[Red]0.00E+00"),
        (1200, "#,##0 USD"),
        (1200, "0.00 USD"),
        (90, "0 km/h"),
        (20240131, "yyyy-mm-dd"),
        (2958466, 14),
        (1e300, "[h]:mm"),
        (-5, "yyyy-mm-dd"),
        (0, "yyyy-mm-dd"),
        (60, "yyyy-mm-dd"),
    ],
)
def test_any_other_number_stays_a_number(number, code):
    save((number, code))
    assert read() == [number]


@pytest.mark.parametrize("code", [14, 17, 27, 31, 34, 36, 50, 58, 71, 81, "[$-411]ggge\\.m\\.d"])
def test_a_date_format_of_any_country_gives_a_date(code):
    save((45355, code))
    assert read() == [date(2024, 3, 4)]


@pytest.mark.parametrize(
    ("number", "code", "value"),
    [
        (45355.75, 14, datetime(2024, 3, 4, 18)),
        (45355, 22, datetime(2024, 3, 4)),
        (0.75, 32, time(18)),
        (0.75, 35, time(18)),
        (0, "hh:mm", time()),
        (0.75, "hh:mm:ss.000", time(18)),
        (1.75, 46, timedelta(hours=42)),
        (1, 14, date(1900, 1, 1)),
        (61, 14, date(1900, 3, 1)),
        (2958465, 14, date(9999, 12, 31)),
    ],
)
def test_the_format_says_whether_a_number_is_a_date_a_time_or_a_duration(number, code, value):
    save((number, code))
    assert read() == [value]


def test_a_workbook_may_count_from_1904():
    save((43893, 14), date_1904=True)
    assert read() == [date(2024, 3, 4)]


@pytest.mark.parametrize(("from_1904", "day"), [(False, "2024-01-31"), (True, "2028-02-01")])
def test_a_date_domain_counts_days_as_the_workbook_does(run, records, from_1904, day):
    save(45322, date_1904=from_1904)
    run("kb create kb")
    run("domain create kb day --type date")
    assert records("cleanse in.xlsx --kb kb@draft --map X=day")[0]["X_Output"] == day


def test_numbers_among_text_are_cleansed_to_dates_and_lose_their_number_format(run):
    save((45322, "0.00"), 20240131, "soon")
    run("kb create kb")
    run("domain create kb day --type date")
    run("cleanse in.xlsx --kb kb@draft --map X=day --data-only -o out.xlsx")
    assert read("out.xlsx") == [date(2024, 1, 31), date(2024, 1, 31), "soon"]


def test_libreoffice_has_dates_before_1900():
    save((-18260, 14))
    rewrite({b'appName="xl"': b'appName="Calc"'})
    assert read() == [date(1850, 1, 1)]


@pytest.mark.parametrize("epoch", [datetime(1899, 12, 30), datetime(1904, 1, 1)])
def test_openpyxl_has_dates_before_its_first_day(epoch):
    book = openpyxl.Workbook()
    book.epoch = epoch
    for cell in "X", date(1850, 5, 5), datetime(1899, 1, 2, 6), date(1902, 5, 5):
        book.active.append([cell])
    book.save("in.xlsx")
    assert read() == [date(1850, 5, 5), datetime(1899, 1, 2, 6), date(1902, 5, 5)]


def test_a_negative_time_of_day_is_no_date():
    save((-0.25, "hh:mm"))
    rewrite({b'appName="xl"': b'appName="Calc"'})
    assert read() == [-0.25]


def test_strict_open_xml_is_read_with_its_iso_dates():
    save("text", (501, "00000"), (111, 14), (222, 22), (333, 20))
    stored = {111: b"2024-03-04", 222: b"2024-03-04T09:29:59.99999999996", 333: b"09:30:00.000"}
    rewrite(
        STRICT | {b"><v>%d<" % number: b' t="d"><v>%b<' % iso for number, iso in stored.items()}
    )
    assert read() == ["text", "00501", date(2024, 3, 4), datetime(2024, 3, 4, 9, 30), time(9, 30)]


def test_tags_may_have_a_prefix_and_cells_no_address():
    save("text", 5)
    tags = rb"<(/?)(worksheet|sheetData|row|c|v)\b"
    rewrite(
        {rb' r="\w+"': b"", tags: rb"<\1x:\2", b"<x:worksheet xmlns=": b"<x:worksheet xmlns:x="}
    )
    assert read() == ["text", 5]


@pytest.mark.parametrize(
    ("stored", "text"),
    [
        (b"<t>a_x005F_x000D_b</t>", "a_x000D_b"),
        (b"<t>a_x000d_b_x0020_c</t>", "a\rb c"),
        (b"<t>x005F_ stays</t>", "x005F_ stays"),
        (b"<t>_xD83D__xDE00_</t>", "😀"),
        (b"<t>_xD83D_</t>", "_xD83D_"),
        (b"<r><t>bold</t></r><r><t> plain</t></r><rPh><t>guide</t></rPh>", "bold plain"),
    ],
)
def test_stored_text_is_unescaped_once(stored, text):
    save("here")
    rewrite({b"<t>here</t>": stored})
    assert read() == [text]


@given(st.lists(st.sampled_from(["_", "x0020", "x005F", "_x000D_", "\r", "a"])).map("".join))
def test_any_text_survives_escaping(text):
    assert unescaped(escaped(text)) == text


def test_text_that_looks_escaped_survives_our_own_workbook(run):
    texts = ["First_x0020_Name", "_x0041_x0042_", "_x0041\r", "<r>_x0041_\x01</r>"]
    Path("in.jsonl").write_text("\n".join(json.dumps({"State": "TN", "X": text}) for text in texts))
    run(f"{CLEANSE.replace('in.xlsx', 'in.jsonl')} -o out.xlsx")
    assert read("out.xlsx") == texts


@pytest.mark.parametrize(
    "line",
    [CLEANSE, f"{CLEANSE} --data-only", "terms lookup in.xlsx --column State --terms terms.txt"],
)
def test_each_cell_keeps_its_number_format_in_another_workbook(run, line):
    cells = [(0.15, "0%"), (0.15, "General"), (1200, '#,##0.00\\ "€"'), (1, "0.0%")]
    cells += [(datetime(2024, 3, 4), "dd\\.mm\\.yyyy"), (time(9, 30), "h:mm")]
    save(*cells)
    Path("terms.txt").write_text("TN\n")
    run(f"{line} -o out.xlsx")
    columns = openpyxl.load_workbook("out.xlsx")["Result"].columns
    [written] = (column[1:] for column in columns if column[0].value == "X")
    assert [(cell.value, cell.number_format) for cell in written] == cells


def test_a_number_too_large_for_its_date_format_is_shown_as_a_number(run):
    save((20240131, "yyyy-mm-dd"))
    run(f"{CLEANSE} --data-only -o out.xlsx")
    cell = openpyxl.load_workbook("out.xlsx")["Result"]["B2"]
    assert (cell.value, cell.number_format) == (20240131, "0")


def test_a_source_whose_name_is_not_utf8_is_named_in_the_summary(spawn):
    save("x")
    name = os.fsdecode(b"caf\xe9.xlsx")
    Path("in.xlsx").rename(name)
    process = spawn(f"{CLEANSE.replace('in.xlsx', name)} -o out.xlsx")
    assert process.returncode == 0, process.stderr
    assert openpyxl.load_workbook("out.xlsx")["Summary"]["B1"].value.startswith("caf\\")


@pytest.mark.parametrize(
    ("member", "kind"),
    [("xl/workbook.bin", r"\.xlsb"), ("content.xml", r"\.ods"), ("a.csv", "a zip archive")],
)
def test_a_format_that_is_not_read_is_named(member, kind):
    with zipfile.ZipFile("in.xlsx", "w") as archive:
        archive.writestr(member, "")
    with pytest.raises(InputError, match=kind):
        read()


@pytest.mark.parametrize(
    "damage",
    [{b'r="B2"': b'r="ZZZZZZZ2"'}, {b'row r="2"': b'row r="99999999999"'}, {b"</row>": b""}],
)
def test_a_damaged_sheet_is_refused(damage):
    save("x")
    rewrite(damage)
    with pytest.raises(InputError, match="damaged"):
        read()
