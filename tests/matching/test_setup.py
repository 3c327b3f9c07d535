"""Which columns are compared, in which roles, and with which columns of another table."""

import pytest

from dqs.errors import DqsError
from dqs.matching import Role, choose_setup
from tests.matching.examples import PERSON, links_of, matched_partners, strangers, table_of

PEOPLE = [{name: record[name] for name in PERSON} for record in strangers(100)]
FULL_NAMES = [
    {"Patient": f"{person['Last Name']}, {person['First Name']}", "Born": person["Birth Date"]}
    for person in PEOPLE
]


def roles_of(table):
    return {column.name: column.role for column in choose_setup(table).columns}


@pytest.mark.parametrize(
    ("heading", "cell", "role"),
    [
        ("Vorname", "Jörg", Role.GIVEN_NAME),
        ("Nazwisko", "Przykładowy", Role.SURNAME),
        ("姓", "李", Role.SURNAME),
        ("birth_year", "1958", Role.DATE),
        ("St", "IL", Role.CATEGORY),
        ("c1", "Robert Smith", Role.FULL_NAME),
        ("c1", "李志强", Role.FULL_NAME),
        ("c1", "Mockwell Holdings Ltd", Role.ORGANISATION),
        ("c1", "12 Sample Street", Role.ADDRESS),
        ("c1", "SW1A 1AA", Role.POSTAL_CODE),
        ("c1", "(217) 555-0101", Role.PHONE),
        ("c1", "ada@example.com", Role.EMAIL),
        ("c1", "02.07.1958", Role.DATE),
    ],
)
def test_a_role_is_worked_out_from_the_heading_or_the_cells(heading, cell, role):
    assert roles_of(table_of([{heading: cell}] * 2)) == {heading: role}


def test_columns_that_keep_the_books_are_not_compared():
    books = [
        {"Row": str(row), "Created": "2024-01-10", "Order Date": "2024-02-01", "Source": "Shop"}
        for row in range(len(PEOPLE))
    ]
    records = [person | entry for person, entry in zip(PEOPLE, books, strict=True)]
    assert list(roles_of(table_of(records))) == list(PERSON)


def test_a_salesperson_is_not_taken_for_the_customer():
    records = [
        {"Owner": ["Ann Miller", "Tom Baker"][row % 2], "Contact": f"{person['First Name']} Smith"}
        for row, person in enumerate(PEOPLE)
    ]
    assert roles_of(table_of(records)) == {"Owner": Role.CATEGORY, "Contact": Role.FULL_NAME}


def test_columns_are_paired_whatever_they_are_called():
    table = table_of(PEOPLE)
    other = table_of(PEOPLE, list(PERSON)[::-1]).rename_columns(list("abcdefgh"))
    assert [column.other_name for column in choose_setup(table, other).columns] == list("hgfedcba")


def test_columns_with_the_same_cells_are_paired_in_tiny_tables():
    names = ["Ada Exampleton", "Emeka Testerson", "Hana Specimen", "Ivan Madeupov", "Bob Mockwell"]
    table = table_of([{"Name": name, "Club": "Chess"} for name in names])
    other = table_of([{"Who": name, "Fee": "12"} for name in names[:2]])
    assert [column.other_name for column in choose_setup(table, other).columns] == ["Who"]


@pytest.mark.parametrize("tables", [(PEOPLE, FULL_NAMES), (FULL_NAMES, PEOPLE)])
def test_a_full_name_is_linked_to_its_parts(tables):
    links = links_of(*tables)
    assert matched_partners(links) == list(range(len(PEOPLE)))
    assert not any("similar" in reason for reason in links.evidence.reasons().to_pylist())


def test_an_unknown_column_is_refused_with_the_nearest_name():
    with pytest.raises(DqsError, match="Phone"):
        choose_setup(table_of(PEOPLE), on={"Phon": None})
