"""What a table with people's names is about: the people, their things, or their firms."""

from itertools import cycle

import pytest

from dqs.matching import MatchStatus
from tests.matching.examples import clusters_of, duplicates_in, strangers


def owners(count):
    return [
        {"Owner": f"{person['First Name']} {person['Last Name']}"}
        | {name: person[name] for name in ("Street", "Phone")}
        for person in strangers(count)
    ]


def firms(count):
    return [
        {
            "Company": firm["Company"],
            "Contact": f"{firm['First Name']} {firm['Last Name']}",
            **{name: firm[name] for name in ("Street", "City", "Phone")},
        }
        for firm in strangers(count)
    ]


@pytest.mark.parametrize("owner_count", [5, 200])
@pytest.mark.parametrize(
    "things",
    [
        [{"Order Number": "1001"}, {"Order Number": "1002"}],
        [{"c1": "1FAKE00000A000001"}, {"c1": "1FAKE00000A000002"}],
        [{"Pet Name": "Bella"}, {"Pet Name": "Max"}],
        [{"Name": "Bella", "Breed": "Pug"}, {"Name": "Max", "Breed": "Pug"}],
        [{"Order No": "7", "Product": "Kettle"}, {"Order No": "7", "Product": "Toaster"}],
        [{"c1": "Kettle", "c2": "19.90"}, {"c1": "Toaster", "c2": "34.50"}],
    ],
    ids=["orders", "cars", "pets", "pets by breed", "order lines", "no headings"],
)
def test_only_the_copy_is_merged_among_the_things_of_one_owner(things, owner_count):
    records = [thing | owner for owner in owners(owner_count) for thing in things]
    duplicates = duplicates_in([*records, records[0]])
    assert clusters_of(duplicates) == [[0, len(records)]]


def test_a_row_without_its_order_number_does_not_join_two_orders():
    (owner,) = owners(1)
    orders = [owner | {"Order No": number} for number in ("1001", "", "1002")]
    assert clusters_of(duplicates_in(orders)) == []


def test_the_owners_are_matched_if_their_columns_are_named():
    (owner,) = owners(1)
    orders = [owner | {"Order No": number} for number in ("1001", "1002")]
    assert clusters_of(duplicates_in(orders, on=dict.fromkeys(owner))) == [[0, 1]]


@pytest.mark.parametrize("heading", ["Account Number", "Last Order No"])
def test_a_customer_with_two_numbers_is_merged(heading):
    customers = owners(20) * 2
    records = [customer | {heading: f"A{row**3 + 1000}"} for row, customer in enumerate(customers)]
    assert clusters_of(duplicates_in(records)) == [[row, row + 20] for row in range(20)]


@pytest.mark.parametrize("count", [5, 200])
def test_a_firm_is_merged_whoever_its_contact_is(count):
    records = firms(count)
    duplicates = duplicates_in([*records, records[0] | {"Contact": "Daisy Notreal"}])
    assert clusters_of(duplicates) == [[0, count]]


def test_colleagues_are_possible_where_the_table_may_be_about_their_firms():
    records = [firm | {"Email": f"u{row**3}@example.org"} for row, firm in enumerate(firms(50))]
    colleague = records[0] | {"Contact": "Daisy Notreal", "Email": "daisy@example.org"}
    assert duplicates_in([*records, colleague]).status[-1] == MatchStatus.POSSIBLE


def test_colleagues_are_unique_in_a_list_of_many_people_at_each_firm():
    people = {firm["Contact"][:2]: firm["Contact"] for firm in firms(200)}.values()
    records = [firm | {"Contact": person} for firm, person in zip(cycle(firms(10)), people)]
    assert set(duplicates_in(records).status) == {MatchStatus.UNIQUE}
