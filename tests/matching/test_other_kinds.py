"""Rows that have much in common and are no duplicates: orders, variants and listed addresses."""

import pytest

from dqs.matching import MatchStatus
from tests.matching.examples import clusters_of, duplicates_in, strangers

LAMP = "Mockwell Adjustable Desk Lamp"
BOOK = {"Title": "The Silent Winter Garden", "Author": "Ada Exampleton", "Year": "1999"}
ADDRESS = {"Street": "12 Sample Street", "City": "Springfield", "ZIP": "62701"}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"Date": "2025-03-01", "Total": "12.50"}, {"Date": "2025-04-09", "Total": "80.00"}),
        ({"Order Date": "2025-03-01", "Amount": "9"}, {"Order Date": "2025-04-01", "Amount": "9"}),
        ({"Course": "Algebra", "Grade": "A"}, {"Course": "Drama", "Grade": "A"}),
        ({"Make": "Ford", "Model": "Focus"}, {"Make": "Ford", "Model": "Transit"}),
    ],
    ids=["orders", "subscriptions", "courses", "cars"],
)
def test_the_one_owner_of_two_things_keeps_both_but_not_a_copy(first, second):
    owners = [
        {"Customer": f"{person['First Name']} {person['Last Name']}", "Email": person["Email"]}
        for person in strangers(30)
    ]
    records = [owner | first for owner in owners] + [owners[0] | second, owners[1] | first]
    assert clusters_of(duplicates_in(records)) == [[1, 31]]


def test_monthly_payments_to_one_payee_are_not_merged():
    payments = [
        {"Payee": firm["Company"], "Date": f"2025-{month:02}-01", "Amount": "120.00"}
        for firm in strangers(8)
        for month in range(1, 7)
    ]
    assert clusters_of(duplicates_in(payments)) == []


@pytest.mark.parametrize(
    ("record", "changes"),
    [
        ({"Product": f"{LAMP} 1.5 m"}, {"Product": f"{LAMP} 15 m"}),
        ({"Product": f"{LAMP} S9"}, {"Product": f"{LAMP} S9+"}),
        ({"Product": f"{LAMP} Type A", "SKU": "MW-10331"}, {"Product": f"{LAMP} Type C"}),
        ({"Product": LAMP, "Variant": "2 Pack"}, {"Variant": "6 Pack"}),
        (BOOK, {"Title": "The Silent Winter Garden 2"}),
        (BOOK, {"Title": "The Silent Winter Garden Workbook"}),
        (ADDRESS, {"Street": "12 Sample Avenue"}),
        (ADDRESS, {"Street": "12 1/2 Sample Street"}),
        (ADDRESS, {"Street": "12 Sample Street Apt 2"}),
    ],
    ids=lambda cells: " ".join(cells.values()),
)
def test_a_variant_is_not_merged_but_a_copy_is(record, changes):
    shouted = {name: cell.upper() for name, cell in record.items()}
    duplicates = duplicates_in([record, shouted, record | changes])
    assert clusters_of(duplicates) == [[0, 1]]
    assert duplicates.status[2] != MatchStatus.MATCHED
