import csv
import io
import re
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dqs.errors import InputError
from dqs.tables import limits
from dqs.tables.formats.csv import printouts
from dqs.tables.formats.csv import reader as csv_reader
from dqs.tables.formats.csv.writer import CsvWriter
from dqs.tables.places import Destination, Source
from dqs.tables.reading import open_table
from dqs.tables.table import Column

cells = st.text('ab é,;"\n\r', max_size=4)
grids = st.integers(1, 3).flatmap(
    lambda width: st.lists(st.lists(cells, min_size=width, max_size=width), min_size=1, max_size=8)
)


def read(data, wanted=("a",), **options):
    Path("in.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
    with open_table(Source("in.csv", **options), wanted) as table:
        rows = [row for batch in table.batches for row in batch.to_numpy().tolist()]
    return [table.names, *rows]


@contextmanager
def in_blocks(size):
    """Small blocks put their borders inside cells, quotes and characters."""
    with (
        patch.object(limits, "BATCH_BYTES", size),
        patch.multiple(printouts, _HEAD_BYTES=1, _FOOTER_BYTES=1),
    ):
        yield


def written(rows, verbatim=True):
    stream = io.BytesIO()
    writer = CsvWriter(
        stream, Destination("out.csv", verbatim=verbatim), [Column(name) for name in rows[0]]
    )
    writer.write(pd.DataFrame(rows[1:], dtype=object))
    return stream.getvalue().decode()


@given(grids, st.sampled_from(["\n", "\r\n", "\r"]), st.integers(1, 40), st.booleans())
def test_any_blocks_give_the_rows_that_were_saved(rows, line_end, size, quote_all):
    def cell(text):
        needed = quote_all or len(rows[0]) == 1 or re.search('[,\r\n]|^[" ]', text)
        return '"' + text.replace('"', '""') + '"' if needed else text

    header = list("abc"[: len(rows[0])])
    text = "".join(",".join(map(cell, row)) + line_end for row in [header, *rows])
    expected = [header, *(row for row in rows if any(row) or len(row) == 1)]
    with in_blocks(size), patch.object(csv_reader, "HEAD_BYTES", 14):
        assert read(text, header, quotes=True) == expected
    assert read(text, header, quotes=True) == expected


@given(st.text('a,"\n\r ', max_size=24), st.integers(1, 30), st.none() | st.booleans())
def test_the_fast_parser_agrees_with_the_slow_one(body, size, quotes):
    def outcome():
        try:
            return read(f"a,b\n1,2\n{body}", delimiter=",", header_row=1, quotes=quotes)
        except InputError as error:
            return str(error)

    with in_blocks(size), patch.object(csv_reader, "HEAD_BYTES", 14):
        fast = outcome()
        with patch.object(csv_reader._Parser, "_parse_with_arrow", return_value=None):
            assert outcome() == fast


@given(grids)
def test_what_is_written_reads_back(rows):
    rows = [list("abc"[: len(rows[0])]), *rows]
    assert list(csv.reader(io.StringIO(written(rows), newline=""))) == rows


def test_quotes_are_written_only_where_needed():
    assert written([["a", "b"], ["x y", 'x,"y'], [None, ""]]) == 'a,b\nx y,"x,""y"\n,\n'


@pytest.mark.parametrize(
    "cell",
    ["=1+1", "\t=A1", "+SUM(A1)", "@sum (A1)", "-2+3+cmd|' /C calc'!A0", '-1+\nHYPERLINK("x")'],
)
def test_a_formula_is_guarded(cell):
    text = written([["=a", "b"], [cell, "1"]], verbatim=False)
    assert list(csv.reader(io.StringIO(text))) == [["'=a", "b"], [f"'{cell}", "1"]]


@pytest.mark.parametrize(
    "cell", ["-5", "+44 20 7946 0958", "+1 (555) 010-0000", "@name", "-", "- see note (a)", "a=b"]
)
def test_data_is_not_guarded(cell):
    assert written([["a", "b"], [cell, "1"]], verbatim=False) == f"a,b\n{cell},1\n"


def test_blank_lines_of_one_column_are_values_until_the_last():
    assert read("a\nx\n\ny, z\n\n\n") == [["a"], ["x"], [""], ["y, z"]]


def test_a_record_that_holds_a_column_name_is_not_the_header():
    assert read("a\nx\ny\nNew York, a\nz\n") == [["a"], ["x"], ["y"], ["New York, a"], ["z"]]


def test_an_accent_on_the_last_row_decides_the_encoding():
    with in_blocks(4096):
        assert read(("a,b\n" + "1,x\n" * 100_000 + "2,Peña").encode("cp1252"))[-1] == ["2", "Peña"]


def test_options_override_what_is_detected():
    data = "a\na~b\nŁódź~1\n".encode("cp1250")
    assert read(data, encoding="cp1250", delimiter="~", header_row=2) == [["a", "b"], ["Łódź", "1"]]


def test_a_cell_may_span_many_blocks():
    cell = "line\n" * 300_000
    with in_blocks(1 << 16):
        assert read(f'a,b\n1,"{cell}"\n2,x\n')[1:] == [["1", cell], ["2", "x"]]


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        ('a,b\n"x\ny",2\n1,2,3\n', "line 4: 3 cells, but the header has 2"),
        ("a,b,c\n1,x,\n2,Smith, John,\n", "line 3: 4 cells"),
        ('a,b\n1,"open\n2,x\n', "line 2: a quote is never closed"),
        ('a,b\r1,2\r3,"open\r4,"x"\r', "line 3: a quote is not closed before the next, on line 4"),
        ('a,b\n"Big" Al,2\n', "line 2: text follows a closing quote"),
        ('a,"b\n1,2\n', "a quote is never closed"),
        ("id,level\n1,b\n2,a\n", "row 1 looks like a header too"),
        ("a,b,c\n1,Smith, Jo,\n2,Bo,x\n", "line 2: 4 cells"),
        ("i,a\n1,x\n2,y\ni,a,b\n3,z,1\n", "line 4: 3 cells"),
        (b"SQLite format 3\0" + bytes(100), "sqlite:///in.csv"),
        ("", "is empty"),
        ("a," + "b" * (1 << 20), "header does not end"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not a text file"),
        (("a,b\n" + "1,é\n" * 90_000).encode() + b"2,\xe9\n", "line 90002: the text is not utf-8"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_is_ambiguous_is_refused_with_its_cause(data, complaint):
    with pytest.raises(InputError, match=complaint):
        read(data)


def test_a_space_after_each_delimiter_need_not_come_before_a_quote():
    rows = read('a, b, c\n1, x, y\n2,"x, y", z\n3, "y, z", x\n')
    assert rows[1:] == [["1", "x", "y"], ["2", "x, y", "z"], ["3", "y, z", "x"]]
