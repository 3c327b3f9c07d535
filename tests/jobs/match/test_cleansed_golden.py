"""What the verdicts of cleansing mean for golden records."""

import pandas as pd
import pytest

import dqs

MAPPED = {"kb": "reference", "map": {"Email": "email"}}


def two_records(first_email, second_email):
    """One person twice. The first record is the more complete, so it survives."""
    return pd.DataFrame(
        {
            "Id": ["1", "2"],
            "Name": ["Ada Exampleton"] * 2,
            "Phone": ["217-555-0101"] * 2,
            "Street": ["12 Sample Street"] * 2,
            "Title": ["Buyer", ""],
            "Team": ["North", ""],
            "Email": [first_email, second_email],
        }
    )


def golden_of_cleansed(frame, run):
    frame.to_csv("raw.csv", index=False)
    run("cleanse raw.csv --kb reference --map Email=email -o clean.csv")
    run("match clean.csv --key Id --golden golden.csv")
    [golden] = pd.read_csv("golden.csv", dtype=str).to_dict("records")
    return golden


def test_a_borrowed_cell_counts_in_the_record_status(run):
    golden = golden_of_cleansed(two_records("", "ada at home"), run)
    assert (golden["Survivor Key"], golden["Email_Output"]) == ("1", "ada at home")
    assert golden["Record Status"] == "Invalid"


def test_a_cell_that_was_found_invalid_gives_way_to_a_valid_one(run):
    golden = golden_of_cleansed(two_records("ada@@example.com", "ada@example.com"), run)
    assert (golden["Survivor Key"], golden["Email_Output"]) == ("1", "ada@example.com")
    assert golden["Record Status"] == "Correct"


@pytest.mark.parametrize("survive", [[], ["Email=longest"]])
def test_an_invalid_cell_of_a_mapped_column_gives_way_too(survive):
    frame = two_records("ada@@example.com", "ada@example.com")
    golden = dqs.match(frame, key="Id", survive=survive, **MAPPED).golden
    assert list(golden["Email"]) == ["ada@example.com"]


@pytest.mark.parametrize(
    ("emails", "marked"),
    [
        (["ada@@example.com", ""], ["Email"]),
        (["", "ada@@example.com"], ["Email"]),
        (["ada@@example.com", "ada@example.com"], []),
    ],
)
def test_an_invalid_cell_that_reaches_a_golden_record_is_named(emails, marked):
    golden = dqs.match(two_records(*emails), key="Id", **MAPPED).golden
    assert list(golden["Invalid Cells"].dropna()) == marked


def test_golden_records_that_are_matched_again_lose_their_old_marks():
    golden = dqs.match(two_records("ada@@example.com", ""), key="Id", **MAPPED).golden
    assert list(dqs.match(golden, key="Id", **MAPPED).golden) == list(golden)
    assert list(dqs.match(golden, key="Id").golden) == list(golden)[:-1]


def test_a_record_status_of_the_users_own_is_a_cell_like_any_other():
    frame = two_records("", "").assign(**{"Record Status": "Active"})
    assert list(dqs.match(frame, key="Id").golden["Record Status"]) == ["Active"]
