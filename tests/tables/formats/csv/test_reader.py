"""Delimited text is read as it was saved, wherever its blocks end, or is refused."""

import re
from contextlib import contextmanager
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dqs.errors import InputError
from dqs.tables import limits
from dqs.tables.formats.csv import printouts
from dqs.tables.formats.csv import reader as csv_reader
from tests.tables.formats.csv.reading import grids, read


@contextmanager
def in_blocks(size):
    """Read in small blocks, whose ends then fall inside cells, quotes and characters."""
    with (
        patch.object(limits, "BATCH_BYTES", size),
        patch.multiple(printouts, _HEAD_BYTES=1, _FOOTER_BYTES=1),
    ):
        yield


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
