"""Where the jobs on terms read their texts and lists from, and what they write."""

from pathlib import Path

import pandas as pd
import pytest

import dqs


def test_a_database_gives_texts_and_exclusions_and_takes_terms(database, run):
    database.rows(
        "CREATE TABLE notes (id INTEGER, note TEXT)",
        "INSERT INTO notes VALUES (1, 'The door and the wall'), (2, NULL), (3, 'A wall, a door')",
    )
    lists = f"--exclude {database.url} --exclude-table skip --exclude-column word"
    database.rows(
        "CREATE TABLE skip (id INTEGER, word TEXT)", "INSERT INTO skip VALUES (1, 'wall')"
    )
    run(f"terms extract {database.url} --table notes --column note {lists} --to-table found")
    assert database.rows("SELECT * FROM found") == [("door", 2)]


def test_a_table_needs_its_column_named(run):
    Path("in.csv").write_text("id,note\n1,a door\n")
    assert "--column. in.csv has id, note." in run("terms extract in.csv", 1).stderr


def test_each_line_has_the_rows_own_columns_and_index():
    notes = pd.DataFrame(
        {"n": [1, 2], "note": [None, "Wheels, wheel, C++ and the bell's tone"]}, ["a", "b"]
    )
    hits = dqs.terms.lookup(notes, "note", terms=["Wheel", "bell", "C", "C++", "heel"])
    assert hits[["Term", "Frequency", "n"]].to_records().tolist() == [
        ("b", "bell", 1, 2),
        ("b", "C++", 1, 2),
        ("b", "Wheel", 2, 2),
    ]


def test_a_list_of_terms_is_never_written(run):
    Path("terms.txt").write_text("bell\n")
    for line in "lookup - --terms", "extract - --exclude":
        assert "never writes" in run(f"terms {line} terms.txt -o terms.txt --overwrite", 1).stderr


@pytest.mark.parametrize(
    ("name", "told"), [("in.csv", "'a bell' for the header"), ("in.log", "2 hits")]
)
def test_a_first_line_is_either_read_as_text_or_said_to_be_the_header(run, name, told):
    Path("terms.txt").write_text("bell\n")
    Path(name).write_text("a bell\nthe bell\n")
    assert told in run(f"terms lookup {name} --terms terms.txt").stderr


@pytest.fixture
def files_in_several_encodings(workspace):
    Path("terms.txt").write_text("café\n", "utf-8")
    Path("docs/sub").mkdir(parents=True)
    Path("docs/sub/b.txt").write_bytes('"Café", he said\r\n\r\ncafés\r\n\r\n'.encode("cp1252"))
    Path("docs/a.md").write_text("café", "utf-16")
    Path("docs/.hidden").write_bytes(b"caf\xc3\xa9")


def test_a_text_file_has_a_row_for_each_line_and_no_header(files_in_several_encodings, run):
    lines = run("terms lookup docs/sub/b.txt --terms terms.txt").stdout
    assert lines == 'Term,Frequency,Text\ncafé,1,"""Café"", he said"\ncafé,1,cafés\n'


def test_a_folder_has_a_row_for_each_file_that_is_not_hidden(files_in_several_encodings):
    hits = dqs.terms.lookup("docs", terms="terms.txt")
    assert hits[["Key", "Frequency"]].to_numpy().tolist() == [["/a.md", 1], ["/sub/b.txt", 2]]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("--column note", "either --terms"),
        ("--column note --terms in.csv", "--header or --no-header"),
        ("--column note --terms in.csv --terms-column note", "two columns 'Term'"),
    ],
)
def test_a_mistake_in_the_options_of_a_lookup_is_explained(run, options, complaint):
    Path("in.csv").write_text("note,term\na,b\n")
    assert complaint in run(f"terms lookup in.csv {options}", 1).stderr
