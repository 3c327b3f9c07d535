"""Review through a spreadsheet that a colleague fills in."""

from pathlib import Path

import openpyxl
import pytest

import dqs
from tests.jobs.review.cities import Stored, stored_cities


def test_a_colleague_decides_in_a_spreadsheet(queue, run):
    run("review export kb -o sheet.xlsx")
    book = openpyxl.load_workbook("sheet.xlsx")
    sheet = book.active
    sheet["H2"], sheet["H3"] = "Approve", "maybe"
    book.save("sheet.xlsx")
    assert "Row 3: 'maybe' is not a decision" in run("review import kb sheet.xlsx", 1).stderr
    assert "approve,new," in sheet.data_validations.dataValidation[0].formula1
    sheet["H3"], sheet["F3"] = "synonym", "Memphis"
    book.save("sheet.xlsx")
    run("review import kb sheet.xlsx --by colleague")
    assert stored_cities()["Nashvile"] == Stored("synonym", target="Memphis")
    assert {decision.decided_by for decision in dqs.review.log("kb")} == {"colleague"}
    assert "Decided 0" in run("review import kb sheet.xlsx").stderr


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("{}.0,Nashvile,Nashville,approve", Stored("error", target="Nashville")),
        ("{},Nashvile,Knoxville,approve", Stored("error", target="Knoxville")),
        ("{},,Nashville,new", Stored("leading")),
        ("{},Nashvile,Nashville,", None),
        ("{},Nashvile,Knoxville,", "Decision is blank"),
        ("{},Nashvile,,approve", "Write under Of"),
        ("{},Nashvile,Knoxville,new", "goes with the decision synonym"),
        ("{},Nashville,Nashville,approve", "is 'Nashvile', not 'Nashville'"),
        ("{},Nashvile,Nahsville,error", "Did you mean 'Nashville'"),
        ("9{},Nashvile,,new", "not the id of an open candidate"),
    ],
)
def test_an_edit_of_the_sheet_is_used_or_refused(queue, run, row, expected):
    Path("sheet.csv").write_text(f"Id,Value,Of,Decision\n{row.format(queue['Nashvile'])}\n")
    if isinstance(expected, str):
        assert expected in run("review import kb sheet.csv", 1).stderr
    else:
        run("review import kb sheet.csv")
        assert stored_cities().get("Nashvile") == expected


def test_a_sheet_may_correct_to_a_later_row_and_names_a_value_that_it_adds(queue, run):
    rows = f"{queue['Nashvile']},,Memphis,error\n{queue['Memphis']},,Bluff City,synonym\n"
    said = run("review import kb -", input=f"Id,Value,Of,Decision\n{rows}").stderr
    assert said.count("Added") == said.count("Added 'Bluff City'") == 1
    assert stored_cities()["Nashvile"] == Stored("error", target="Memphis")
    assert stored_cities()["Memphis"].kind == "synonym"
