"""Records never vanish between two stray quotes, and real cells of several lines are read."""

from pathlib import Path

import pytest

import dqs
from dqs.errors import InputError
from tests.tables.formats.csv.reading import read

# Each text, with the line on which its stray quote opens.
STRAY = {
    "inch marks": ('a\tb\tc\n1\tx\ty\n2\t"Tee\ty\n3\tx\ty\n4\trod 9"\ty\n', 3),
    "ditto marks": ('a,b,c\n1,x,y\n2,",y\n3,",z\n', 3),
    "in the first column": ('a,b\r\n",x\r\n",y\r\n', 2),
    "in the last column": ('a,b\n1,"Tee\n2,x\n3,rod 9"', 2),
    "ditto marks in the last column": ('a,b\n1,x\n2,"\n3,"\n', 3),
    "in two columns": ('a,b,c\n1,",y\n2,x,"\n3,x,y\n', 2),
    "side by side": ('a,b,c,d\n1,x,y,z\n2,",",z\n', 3),
    "around blank and short rows": ('a;b;c\n1;";y\n\n2;x\n3;x;y\n4;";y\n', 2),
    "with spaces": ('a, b, c\n1, x, y\n2, ", y\n3, ", z\n4, x, y\n', 3),
    "with a delimiter at each end": ('a,b,\n1,",\n2,",\n3,x,\n', 2),
    "far down": ("a,b,c\n" + "1,x,y\n" * 5000 + '2,",y\n3,",z\n', 5002),
    "one column of ditto marks": ('a\nx\n"\n"\ny\n', 3),
    "one column of inch marks": ('a\n"Tee\nx\nrod 9"\n', 2),
}


@pytest.mark.parametrize(("text", "line"), STRAY.values(), ids=STRAY)
def test_a_cell_that_swallows_records_is_refused(text, line):
    with pytest.raises(InputError, match=f"line {line}: a quote opens.*--no-quotes.*--quotes"):
        read(text)


@pytest.mark.parametrize("text", [text for text, _ in STRAY.values()], ids=STRAY)
def test_without_quotes_each_line_is_a_record(text):
    rows = read(text, quotes=False)
    assert len(rows) == len([line for line in text.splitlines() if line])
    assert "".join(map("".join, rows)).count('"') == 2


def test_quotes_can_be_insisted_on(records):
    Path("in.csv").write_text('Part,State\n"1,2\n3",TN\n"1,2\n3,4\n5",TN\n')
    rows = records("cleanse in.csv --kb reference --map State=us-ca-state --quotes")
    assert [row["Part"] for row in rows] == ["1,2\n3", "1,2\n3,4\n5"]


def test_a_quote_that_starts_a_cell_names_the_way_out(run, records):
    Path("in.tsv").write_text('Part\tState\n"Long" rod\tTN\n')
    cleanse = "cleanse in.tsv --kb reference --map State=us-ca-state"
    assert "--no-quotes" in run(cleanse, 1).stderr
    assert records(f"{cleanse} --no-quotes")[0]["Part"] == '"Long" rod'


@pytest.mark.parametrize(
    "cell",
    [
        "12 Main St, Apt 4\nChicago, IL",
        "Sirs,\nwe paid 1,200\non Monday\nin cash.\nRegards,\nAl",
        "red, green, blue\ncyan, magenta, yellow\nblack, white, grey",
        "one\n\ntwo\n",
    ],
)
@pytest.mark.parametrize("row", ["{}", "{},y", "x,{}", "{},y,z", "x,{},z", "x,y,{}"])
def test_a_real_cell_of_several_lines_is_read(cell, row):
    header = ",".join("abc"[: row.count(",") + 1])
    text = header + "\n" + row.format(f'"{cell}"') + "\n"
    assert read(text)[1:] == [[part.format(cell) for part in row.split(",")]]


NOTES = "a,b\n" + '1,"two\nlines"\n' * 5


def test_among_many_cells_of_several_lines_one_may_resemble_records():
    assert read(NOTES + '2,"paid\n1,200 in cash"\n')[-1] == ["2", "paid\n1,200 in cash"]


def test_ditto_marks_are_found_among_cells_of_several_lines():
    with pytest.raises(InputError, match="line 12: a quote opens"):
        read(NOTES + '2,"\n3,"\n')


def test_a_list_of_values_is_checked_too(run):
    run("kb create kb")
    run("domain create kb part")
    Path("in.csv").write_text('Tee,T\n"Elbow,L\nCap,C\nRod 9",R\n')
    assert "line 2: a quote opens" in run("value import kb part in.csv --no-header", 1).stderr
    run("value import kb part in.csv --no-header --no-quotes")
    assert len(dqs.value.list("kb", "part")) == 8
