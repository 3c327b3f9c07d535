"""Who is merged and who is not: alone, among a few others, and in a table to learn from."""

import pytest

from dqs.matching import MatchStatus
from tests.matching.examples import (
    ELSEWHERE,
    FIRM,
    PERSON,
    clusters_of,
    crowd,
    duplicates_in,
    links_of,
    matched_partners,
    strangers,
    without,
)

UNDATED = without(PERSON, "Birth Date")
MAILING = without(PERSON, "Birth Date", "Phone", "Email")
NAMED = {"Name": "Robert Exampleton"} | without(UNDATED, "First Name", "Last Name")
IDENTIFIED = without(PERSON, "Street", "Phone", "Email") | {"SSN": "900-12-3871"}
SHOP = without(FIRM, "Tax ID")
OTHER_CONTACTS = {"Phone": "775-555-0134", "Email": "re92@example.org"}

# Each case has a record, and what is different in the second one.
TWO = {
    "relatives": (PERSON, {"First Name": "Daisy", "Birth Date": "1961-01-19"}),
    "relatives in a mailing list": (MAILING, {"First Name": "Daisy"}),
    "spouses with one phone and e-mail": (UNDATED, {"First Name": "Daisy"}),
    "spouses by full name": (NAMED, {"Name": "Daisy Exampleton"}),
    "Mr and Mrs": (NAMED | {"Name": "Mr R Exampleton"}, {"Name": "Mrs R Exampleton"}),
    "housemates": (UNDATED, {"First Name": "Daisy", "Last Name": "Notreal", "Email": ""}),
    "twins": (PERSON, {"First Name": "Daisy"}),
    "twins with like names": (PERSON | {"First Name": "Mario"}, {"First Name": "Maria"}),
    "twins with rhyming names": (PERSON | {"First Name": "Jayden"}, {"First Name": "Kayden"}),
    "twins with their own e-mail": (
        PERSON | {"First Name": "Tanvi", "Email": "tanvi.e@example.com"},
        {"First Name": "Manvi", "Email": "manvi.e@example.com"},
    ),
    "twins with their initials in their e-mails": (
        PERSON | {"First Name": "Mario", "Email": "mexampleton1@example.com"},
        {"First Name": "Maria", "Email": "mexampleton2@example.com"},
    ),
    "a couple who both use his e-mail": (
        UNDATED | {"First Name": "Paul", "Email": "paul.exampleton@example.com"},
        {"First Name": "Paula"},
    ),
    "relatives with a given name for a surname, once put first": (
        MAILING | {"Last Name": "Thomas"},
        {"First Name": "Thomas", "Last Name": "Daisy"},
    ),
    "twins with their own phones": (
        PERSON | {"First Name": "Mia"},
        {"First Name": "Mya", "Phone": "775-555-0134"},
    ),
    "twins who differ in one letter alone": (PERSON | {"First Name": "Mia"}, {"First Name": "Mya"}),
    "twins with like names of another country": (
        MAILING | {"First Name": "Amir"},
        {"First Name": "Amin"},
    ),
    "twins with one insurance number": (
        PERSON | {"First Name": "Taiwo", "MRN": "M48211", "Tax ID": "58-1200417"},
        {"First Name": "Kehinde", "MRN": "M48212"},
    ),
    "a couple with like names": (MAILING | {"First Name": "Sam"}, {"First Name": "Samantha"}),
    "father and son one digit apart": (without(PERSON, "Email"), {"Birth Date": "1988-07-02"}),
    "namesakes with one birth date": (PERSON, ELSEWHERE | OTHER_CONTACTS),
    "namesakes in a list of names and towns": (
        without(MAILING, "Street", "ZIP"),
        {"City": "Reno"},
    ),
    "one street name under two postal codes": (without(MAILING, "City"), {"ZIP": "89501"}),
    "colleagues of one name": (
        without(UNDATED, "Street", "City", "ZIP") | {"Email": "robert.exampleton@example.com"},
        {"Email": "robert.k.exampleton@example.com", "Phone": ""},
    ),
    "twins of two sexes": (
        PERSON | {"First Name": "Amar", "Sex": "M"},
        {"First Name": "Amara", "Sex": "F"},
    ),
    "twins with consecutive ids": (
        PERSON | {"First Name": "Liam", "SSN": "900-12-3871"},
        {"First Name": "Noah", "SSN": "900-12-3872"},
    ),
    "another middle name": (UNDATED | {"Middle Name": "H"}, {"Middle Name": "W"}),
    "a generation in age": (UNDATED | {"Age": "62"}, {"Age": "31"}),
    "one name and two SSNs": (MAILING | {"SSN": "900-12-3871"}, {"SSN": "987-65-4329"}),
    "cousins of one name": (without(PERSON, "Email"), {"Birth Date": "1963-11-23"}),
    "Chinese brothers": (NAMED | {"Name": "程建军"}, {"Name": "程志强"}),
    "Vietnamese brothers": (NAMED | {"Name": "Nguyen Van An"}, {"Name": "Nguyen Van Binh"}),
    "Korean brothers": (NAMED | {"Name": "Kim Min-jun"}, {"Name": "Kim Min-seo"}),
    "brothers with double names": (
        MAILING | {"First Name": "Jean-Pierre"},
        {"First Name": "Jean-Paul"},
    ),
    "father and son": (PERSON, {"Birth Date": "1986-11-23"}),
    "Sr and Jr": (NAMED | {"Name": "Robert Exampleton Sr."}, {"Name": "Robert Exampleton, Jr"}),
    "only one is Jr": (NAMED, {"Name": "Robert Exampleton Jr"}),
    "namesakes": (PERSON, ELSEWHERE | OTHER_CONTACTS | {"Birth Date": "1963-11-23"}),
    "namesakes with their own ids": (IDENTIFIED, {"SSN": "987-65-4329"}),
    "namesakes in a mailing list": (MAILING, ELSEWHERE),
    "namesakes in one district": (MAILING, {"Street": "880 Myth Boulevard"}),
    "a given name and a birthday": (
        without(PERSON, "Phone", "Email"),
        {"Last Name": "Notreal", "Street": "880 Myth Boulevard"},
    ),
    "a name and a town": (MAILING, {"Street": "", "ZIP": ""}),
    "one street name in two towns": (MAILING, {"City": "Reno", "ZIP": "89501"}),
    "namesakes in two flats": (MAILING | {"Unit": "12A"}, {"Unit": "31C"}),
    "an initial, a surname and a town": (MAILING, {"First Name": "R", "Street": "", "ZIP": ""}),
    "branches": (SHOP, ELSEWHERE | {"Phone": "775-555-0134"}),
    "branches with one phone": (SHOP, ELSEWHERE),
    "branches in one town": (SHOP, {"Street": "880 Myth Boulevard", "Phone": "217-555-0777"}),
    "branches on two Main Streets": (SHOP, {"City": "Reno", "ZIP": "89501"}),
    "branches by name": (
        without(SHOP, "Street", "ZIP") | {"Company": "Mockwell Coffee Airport"},
        {"Company": "Mockwell Coffee Downtown"},
    ),
    "branches by a column": (SHOP | {"Branch": "Downtown"}, {"Branch": "Airport"}),
    "schools on one campus": (
        SHOP | {"Company": "Mockwell Middle School"},
        {"Company": "Mockwell Elementary School"},
    ),
    "branches on a street and an avenue": (
        SHOP,
        {"Street": "12 Sample Avenue", "Phone": "217-555-0777"},
    ),
    "firms with one office and phone": (SHOP, {"Company": "Notreal Dental"}),
    "numbered funds": (SHOP | {"Company": "Mockwell Fund I"}, {"Company": "Mockwell Fund II"}),
    "a firm and its foundation": (SHOP, {"Company": "Mockwell Coffee Foundation"}),
    "neighbours": (SHOP, {"Company": "Notreal Dental", "Phone": "217-555-0777"}),
    "sister firms": (FIRM, {"Company": "Mockwell Coffee Holdings", "Tax ID": "68-9861491"}),
}
ONE = {
    "identical rows": (PERSON, {}),
    "identical rows in a mailing list": (MAILING, {}),
    "a typo": (MAILING, {"Last Name": "Exampelton"}),
    "a typo and a new e-mail": (PERSON, {"First Name": "Robret", "Email": "re92@example.org"}),
    "two spellings of a name": (MAILING | {"First Name": "Brian"}, {"First Name": "Bryan"}),
    "a slip that makes a name, beside the person's own e-mail": (
        PERSON | {"First Name": "Amir", "Email": "amir.e@example.com"},
        {"First Name": "Amin"},
    ),
    "a slip that makes a well-known name, beside the person's own e-mail": (
        PERSON | {"First Name": "Regina", "Email": "rexampleton7@example.com"},
        {"First Name": "Reina"},
    ),
    "a slip that the record's own e-mail does not have": (
        PERSON | {"First Name": "Tina", "Email": ""},
        {"First Name": "Ina", "Email": "tina.exampleton@example.com"},
    ),
    "a new surname, put first": (PERSON, {"First Name": "Notreal", "Last Name": "Robert"}),
    "a nickname": (UNDATED, {"First Name": "Bob"}),
    "a mistyped nickname": (PERSON, {"First Name": "Bobyb"}),
    "a contraction": (PERSON, {"First Name": "Robt"}),
    "an initial": (PERSON, {"First Name": "R."}),
    "a reformatted phone": (UNDATED, {"Phone": "+1 (217) 555 0101", "Street": "", "Email": ""}),
    "St for Street": (MAILING, {"Street": "12 SAMPLE ST."}),
    "another date layout": (PERSON, {"Birth Date": "July 2, 1958"}),
    "swapped names": (MAILING, {"First Name": "Exampleton", "Last Name": "Robert"}),
    "a swapped nickname": (PERSON, {"First Name": "Exampleton", "Last Name": "Bob"}),
    "the surname first": (NAMED, {"Name": "EXAMPLETON, Robert A."}),
    "a title": (NAMED, {"Name": "Mr. Robert Exampleton"}),
    "a garbled date": (without(PERSON, "Email"), {"Birth Date": "7-/-2/195-"}),
    "a new surname": (PERSON, {"Last Name": "Notreal"}),
    "a move": (PERSON, ELSEWHERE | {"Phone": "775-555-0134"}),
    "a legal form": (SHOP, {"Company": "The Mockwell Coffee Co., Inc."}),
    "a firm with a typo and no phone": (SHOP, {"Company": "Mokwell Coffee", "Phone": ""}),
}
BACKGROUNDS = {"alone": [], "tiny": strangers(10), "large": crowd(400)}


def with_all_columns(records):
    return [
        record | {"Name": f"{record['First Name']} {record['Last Name']}", "SSN": record["Tax ID"]}
        for record in records
    ]


def are_merged(record, changes, background):
    duplicates = duplicates_in([record, record | changes, *with_all_columns(background)])
    return duplicates.cluster[0] == duplicates.cluster[1]


@pytest.mark.parametrize("background", BACKGROUNDS)
@pytest.mark.parametrize("case", TWO)
def test_two_people_or_firms_are_not_merged(case, background):
    assert not are_merged(*TWO[case], BACKGROUNDS[background])


@pytest.mark.parametrize("background", BACKGROUNDS)
@pytest.mark.parametrize("case", ONE)
def test_obvious_duplicates_are_merged(case, background):
    assert are_merged(*ONE[case], BACKGROUNDS[background])


@pytest.mark.parametrize("case", TWO)
def test_two_people_or_firms_are_not_linked(case):
    record, changes = TWO[case]
    others = with_all_columns(strangers(200))
    links = links_of([record, *others], [record | changes, *others])
    assert matched_partners(links) == [None, *range(1, 201)]


@pytest.mark.parametrize(
    ("record", "changes"),
    [
        (UNDATED, {"First Name": "Xavier"}),
        (PERSON, {"Birth Date": "1911-12-30"}),
    ],
    ids=["spouses", "parents"],
)
def test_relatives_are_not_merged_where_they_outnumber_the_duplicates(record, changes):
    people = crowd(400)
    relatives = [person | changes for person in people[1:400:3]]
    duplicates = duplicates_in([record, *people, *relatives])
    assert not set(duplicates.cluster[: -len(relatives)]) & set(
        duplicates.cluster[-len(relatives) :]
    )


@pytest.mark.parametrize("family_count", [4, 200])
def test_a_family_with_one_number_is_not_merged(family_count):
    heads = [
        {name: person[name] for name in PERSON} | {"Number": person["Tax ID"]}
        for person in strangers(family_count)
    ]
    children = [
        head | {"First Name": child["First Name"], "Birth Date": child["Birth Date"]}
        for head, child in zip(heads, strangers(family_count, seed=1), strict=True)
        if head["First Name"] != child["First Name"]
    ]
    assert clusters_of(duplicates_in(heads + children)) == []


def test_mr_and_mrs_are_read_from_a_column_of_titles():
    husband = MAILING | {"First Name": "Michel", "Title": "M."}
    wife = husband | {"First Name": "Michèle", "Title": "Mme"}
    assert clusters_of(duplicates_in([husband, wife])) == []


def test_a_link_goes_to_the_exact_copy_and_not_to_its_duplicate():
    records = [PERSON, PERSON | {"First Name": "Bob", "Email": ""}, *strangers(10)]
    assert matched_partners(links_of(records, records)) == list(range(12))


def test_the_duplicates_of_a_large_table_are_found_and_no_others():
    records = [{name: record[name] for name in PERSON} for record in crowd(400)]
    assert clusters_of(duplicates_in(records)) == [
        [row, 400 + row // 4] for row in range(0, 400, 4)
    ]


@pytest.mark.parametrize("count", [6, 300])
@pytest.mark.parametrize(
    "placeholder",
    [
        {"Phone": "000-000-0000"},
        {"Phone": "217-555-0100"},
        {"Email": "info@example.com"},
        {"Birth Date": "1900-01-01"},
        {"Birth Date": "1970-01-01", "Phone": "217-555-0100", "Email": "info@example.com"},
    ],
    ids=str,
)
def test_a_placeholder_merges_nobody(placeholder, count):
    columns = ["First Name", "Last Name", "Birth Date", "Phone", "Email"]
    records = [
        {name: record[name] for name in columns} | {"Last Name": "Exampleton"} | placeholder
        for record in {record["First Name"][:2]: record for record in strangers(count)}.values()
    ]
    records += [record | placeholder for record in strangers(count, seed=1)]
    assert clusters_of(duplicates_in(records)) == []


@pytest.mark.parametrize("background", BACKGROUNDS)
@pytest.mark.parametrize("blank", ["", "N/A", "unknown"])
def test_two_blanks_are_no_evidence(blank, background):
    sparse = dict.fromkeys(PERSON, blank) | {"First Name": "Robert"}
    duplicates = duplicates_in([sparse, sparse, PERSON, *BACKGROUNDS[background]])
    assert len(set(duplicates.cluster[:3])) == 3


@pytest.mark.parametrize("background", BACKGROUNDS)
def test_a_record_that_fits_two_people_joins_neither(background):
    john, jane, initial = (UNDATED | {"First Name": name} for name in ("John", "Jane", "J"))
    duplicates = duplicates_in([john, john, jane, jane, initial, *BACKGROUNDS[background]])
    assert [rows for rows in clusters_of(duplicates) if rows[0] < 5] == [[0, 1], [2, 3]]
    assert duplicates.status[4] == MatchStatus.POSSIBLE


@pytest.mark.parametrize(
    ("short_name", "names"),
    [
        ("J Exampleton", ["John Exampleton Sr", "Jane Exampleton"]),
        ("Chris Exampleton", ["Christopher Exampleton", "Christine Exampleton"]),
    ],
)
def test_a_short_name_that_fits_two_people_is_only_possible(short_name, names):
    short = NAMED | {"Name": short_name}
    family = [NAMED | {"Name": name} for name in names]
    assert links_of([short], family).status.tolist() == [MatchStatus.POSSIBLE]
    assert duplicates_in([short, *family]).status[0] == MatchStatus.POSSIBLE


def test_a_table_without_duplicates_does_not_take_neighbours_for_them():
    people = [{name: record[name] for name in MAILING} for record in strangers(600)]
    neighbours = [
        person | {"Last Name": other["Last Name"], "Street": f"1{person['Street']}"}
        for person, other in zip(people, strangers(600, seed=1), strict=True)
    ]
    assert clusters_of(duplicates_in(people + neighbours)) == []


def test_a_chain_on_one_street_in_two_towns_is_not_merged():
    shop = without(SHOP, "ZIP")
    branches = [shop | {"City": city} for city in ("Springfield", "Reno", "Madison")]
    assert clusters_of(duplicates_in(branches)) == []


def test_an_impossible_year_does_not_split_a_cluster():
    dates = ["1958-07-02", "7958-07-02", "1959-07-02"]
    assert clusters_of(duplicates_in([PERSON | {"Birth Date": date} for date in dates])) == [
        [0, 1, 2]
    ]


@pytest.mark.parametrize("background", BACKGROUNDS)
def test_two_slips_are_joined_by_the_name_that_both_come_from(background):
    copies = [PERSON | {"First Name": name} for name in ("Melissa", "Mjssy", "MMelissa")]
    assert clusters_of(duplicates_in([*copies, *BACKGROUNDS[background]]))[0] == [0, 1, 2]


@pytest.mark.parametrize(
    "names", [("Mario", "Maria", "Mari"), ("Taiwo", "Kehinde", ""), ("Tanvi", "Tejal", "T")]
)
def test_a_third_record_does_not_join_twins(names):
    clusters = duplicates_in([PERSON | {"First Name": name} for name in names]).cluster
    assert clusters[0] != clusters[1]


@pytest.mark.parametrize(("parent_count", "is_a_slip"), [(5, True), (60, False)])
def test_a_table_shows_whether_another_decade_is_a_slip_or_a_parent(parent_count, is_a_slip):
    people = [
        {name: person[name] for name in without(PERSON, "Email")}
        | {"Birth Date": f"{1950 + row % 30}-{1 + row % 11:02}-{10 + row % 9}"}
        for row, person in enumerate(strangers(800))
    ]
    copies = [person | {"Birth Date": person["Birth Date"][:-1] + "9"} for person in people[-200:]]
    parents = [
        person | {"Birth Date": str(int(person["Birth Date"][:4]) - 30) + person["Birth Date"][4:]}
        for person in people[:parent_count]
    ]
    parents[1]["Phone"] = "775-555-0134"
    clusters = duplicates_in(people + parents + copies).cluster
    assert (clusters[0] == clusters[len(people)]) == is_a_slip
    assert clusters[1] != clusters[len(people) + 1]


def test_a_reason_says_how_each_column_compares():
    record = {"name": "Robert Exampleton", "birth date": "1958-07-02", "phone": "217-555-0101"}
    record |= {"ZIP": "62701", "e-mail": ""}
    other = record | {"name": "Bob Exampleton", "birth date": "1959-01-30"}
    reasons = duplicates_in([record, other]).evidence.reasons().to_pylist()
    assert reasons == ["same phone and ZIP; similar name; birth date differs"] * 2
