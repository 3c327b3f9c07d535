"""What sqlcmd, Management Studio and psql print gives the same records as a clean file."""

from pathlib import Path

import pytest

import dqs
from dqs.errors import InputError
from tests.tables.formats.csv.reading import read

UNPADDED = "Id,Town\n--,----\n1,St Paul\n22,Zürich\n"
PRINTOUTS = {
    "sqlcmd -W": UNPADDED + "\n(2 rows affected)\n",
    "ended as by DOS": UNPADDED + "\n(2 rows affected)\n\x1a",
    "no count": UNPADDED,
    "an old count": UNPADDED + "\n(2 row(s) affected)\n\n",
    "in German": UNPADDED + "\n(2 Zeilen betroffen)\n",
    "in Russian": UNPADDED + "\n(затронуто строк: 2)\n",
    "no rule": "Id,Town\n1,St Paul\n22,Zürich\n\n(2 rows affected)\n",
    "messages": "Changed database context to 'crm'.\n\n(9 rows affected)\n"
    + UNPADDED
    + "Warning: Null value is eliminated by an aggregate.\n\n(2 rows affected)\n",
    "tabs": UNPADDED.replace(",", "\t"),
    "tildes": UNPADDED.replace(",", "~"),
    "padded": "Id  ;Town     \n----;---------\n   1;St Paul  \n  22;Zürich   \n"
    "\n(2 rows affected)\n",
    "aligned": "Id   Town     \n---- ---------\n   1 St Paul  \n  22 Zürich   \n"
    "\n(2 rows affected)\n",
    "Management Studio": "Id   Town\n---- ---------\n1    St Paul\n22   Zürich\n"
    "\n(2 rows affected)\n\n\nCompletion time: 2024-03-04T10:15:00.1234567+01:00\n",
    "psql": " Id |  Town   \n----+---------\n  1 | St Paul\n 22 | Zürich\n(2 rows)\n\n",
    "psql -A": "Id|Town\n1|St Paul\n22|Zürich\n(2 rows)\n",
}


@pytest.mark.parametrize("text", PRINTOUTS.values(), ids=PRINTOUTS)
@pytest.mark.parametrize(("line_end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-16")])
def test_a_printout_gives_its_records(text, line_end, encoding):
    data = text.replace("\n", line_end).encode(encoding)
    assert read(data, ["Town"]) == [["Id", "Town"], ["1", "St Paul"], ["22", "Zürich"]]


@pytest.mark.parametrize("text", PRINTOUTS.values(), ids=PRINTOUTS)
def test_a_printout_is_a_list_of_values(run, text):
    header_start = 0 if text.startswith(" Id") else text.index("Id")  # after any server messages
    Path("in.csv").write_text(text[header_start:], "utf-8")
    run("kb create kb")
    run("domain create kb town")
    run("value import kb town in.csv --header")
    assert [value.text for value in dqs.value.list("kb", "town")] == [
        "1",
        "St Paul",
        "22",
        "Zürich",
    ]


@pytest.mark.parametrize("body", ["a  \n---\nx  \nyz \n", "a\n---\nx\nyz\n"])
def test_a_printout_of_one_column_is_read(body):
    assert read(f"{body}\n(2 rows affected)\n") == [["a"], ["x"], ["yz"]]


def test_a_printout_of_no_records_gives_its_header():
    assert read("a,bb\n-,--\n\n(0 rows affected)\n") == [["a", "bb"]]


def test_names_of_one_letter_have_a_rule_of_single_dashes():
    assert read("a,b\n-,-\n1,x\n\n(1 rows affected)\n") == [["a", "b"], ["1", "x"]]


def test_cells_are_padded_even_where_no_heading_is():
    assert read("Town,a\n----,-\nUr  ,1\n")[1:] == [["Ur", "1"]]


def test_a_padded_cell_may_hold_the_delimiter():
    assert read("a      ,b\n-------,-\nDoe, Jo,1\n")[1:] == [["Doe, Jo", "1"]]


def test_a_cell_from_psql_may_end_in_a_plus():
    assert read(" a  | b  \n----+----\n A+ | B+\n(1 row)\n")[1:] == [["A+", "B+"]]


def test_a_long_printout_keeps_every_record():
    rows = read("a    ,bb\n-----,--\n" + "x    , 1\n" * 600_000 + "\n(600000 rows affected)\n")
    assert rows[1:] == [["x", "1"]] * 600_000


@pytest.mark.parametrize(
    "text",
    [
        "a,Town\n-,-\n1,x\n",
        "a,Town\n--,--\n1,x\n",
        "a,b\n1,x\n---,---\n2,y\n",
        "a\nx\n(3 rows)\n",
        "a,b\n1,x\n(2 left),\n",
    ],
)
def test_records_that_only_resemble_a_rule_or_a_count_stay(text):
    assert read(text) == [line.split(",") for line in text.splitlines()]


def test_an_underlined_title_is_no_header():
    assert read("My list\n-------\n\na,b\n1,x\n") == [["a", "b"], ["1", "x"]]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (UNPADDED + "\n(2 rows affected)\n" + UNPADDED, "line 6: a second result"),
        (UNPADDED + UNPADDED, "line 6: a second result"),
        (UNPADDED + "3,Paris, Texas\n", "line 5: 3 cells"),
        ("Id   Town\n---- ----\n1    two\nlines here\n", "line 4: the cells do not line up"),
        (" Id | Town \n----+------\n  1 | St  +\n    | Paul\n", "line 3: a cell goes on"),
        (" Town | Id \n------+----\n St  +|  1\n Paul | \n", "line 3: a cell goes on"),
    ],
)
def test_a_printout_that_is_not_one_table_is_refused(text, complaint):
    with pytest.raises(InputError, match=complaint):
        read(text, ["Town"])
