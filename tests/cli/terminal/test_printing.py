"""How the command line prints numbers and messages."""

import json

import pandas as pd

import dqs
from dqs.cli.terminal.printing import print_fields, print_json, print_table, tell
from dqs.messages import Message, Option

NOTE = Message("Confirm with ", Option("yes", True), ".")


def test_an_id_is_printed_as_it_must_be_typed(geo, run):
    dqs.domain.create("geo", "code", guess=False)
    cells = [f"c{number}" for number in range(1200)] + ["c0"] * 1500
    dqs.cleanse(pd.DataFrame({"c": cells}), "geo@draft", {"c": "code"}, propose=True)
    headings, *rows = (line.split() for line in run("review list geo").stdout.splitlines())
    assert rows[0][headings.index("Count")] == "1,501"
    assert rows[-1][headings.index("Id")] == "1200"
    run("review approve geo 1200")
    _, decision = run("review log geo").stdout.splitlines()
    assert decision.split()[0] == "1200"


def test_an_id_among_fields_has_no_separator(capsys):
    print_fields({"id": 7784, "rules": 7784})
    assert capsys.readouterr().out.split() == ["id:", "7784", "rules:", "7,784"]


def test_a_note_is_told_with_flags(capsys):
    tell(NOTE)
    assert capsys.readouterr().err == "Confirm with --yes.\n"


def test_a_note_in_a_table_has_flags(capsys):
    print_table(["Note"], [[NOTE]])
    assert capsys.readouterr().out == "Note\nConfirm with --yes.\n"


def test_a_note_deep_in_json_has_flags(capsys):
    print_json([{"notes": (NOTE,)}])
    assert json.loads(capsys.readouterr().out) == [{"notes": ["Confirm with --yes."]}]
