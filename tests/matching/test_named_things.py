"""Matching records that are known by one text: songs, papers, products and lists of firms."""

import random

import pytest

from tests.matching.examples import clusters_of, duplicates_in, links_of, matched_partners, word

SONG = {"Title": "Paper Moonlight", "Artist": "The Mockwells", "Year": "1994"}
PAPER = {
    "Title": "Sorting Imaginary Records in Little Time",
    "Authors": "Ada Exampleton, Emeka Testerson",
    "Venue": "SAMPLE",
    "Year": "1994",
}
SHIRT = {"Product": "Mockwell Air Walk Cotton T-Shirt Black Small", "SKU": "83038-BLA-S"}
INVOICE = {"Vendor": "Mockwell Group", "Invoice Number": "INV-52096", "Description": "Rent"}


def other_things(count):
    chance = random.Random(0)
    return [
        {
            **dict.fromkeys(["Title", "Product"], f"{word(chance)} {word(chance)}"),
            **dict.fromkeys(["Artist", "Authors", "Vendor", "Company"], word(chance, 4)),
            **dict.fromkeys(["SKU", "Invoice Number"], f"X-{chance.randrange(10**5, 10**6)}"),
            **dict.fromkeys(["Venue", "Description"], word(chance)),
            "Year": str(chance.randint(1960, 2020)),
        }
        for _ in range(count)
    ]


@pytest.mark.parametrize("other_count", [0, 300])
@pytest.mark.parametrize(
    ("record", "changes"),
    [
        (SONG, {"Artist": "Carmen Placeholder", "Year": "2011"}),
        (PAPER, {"Year": "1995"}),
        (SHIRT, {"Product": "Mockwell Air Walk Cotton T-Shirt Red Small", "SKU": "83038-RED-S"}),
        (INVOICE, {"Invoice Number": "INV-52097"}),
        ({"Title": "The Imaginary Detective 2"}, {"Title": "The Imaginary Detective 3"}),
        ({"Company": "East Mockwell Bank"}, {"Company": "West Mockwell Bank"}),
    ],
    ids=["cover", "another year", "another colour", "next invoice", "sequel", "another word"],
)
def test_two_things_are_not_merged(record, changes, other_count):
    assert clusters_of(duplicates_in([record, record | changes, *other_things(other_count)])) == []


@pytest.mark.parametrize("other_count", [0, 30])
@pytest.mark.parametrize(
    ("record", "changes"),
    [
        (SONG, {"Title": "paper moonligth", "Year": ""}),
        (PAPER, {"Authors": "E. Testerson, A. Exampleton", "Venue": "Invented Conference"}),
        ({"Company": "Mockwell Mfg. Co."}, {"Company": "The Mockwell Manufacturing Company"}),
    ],
    ids=["typo", "another citation", "abbreviations"],
)
def test_one_thing_is_merged(record, changes, other_count):
    duplicates = duplicates_in([record, record | changes, *other_things(other_count)])
    assert clusters_of(duplicates) == [[0, 1]]


def test_a_title_that_many_songs_have_does_not_teach_that_artists_differ():
    songs = [{name: thing[name] for name in SONG} for thing in other_things(300)]
    covers = [song | {"Title": songs[row % 20]["Title"]} for row, song in enumerate(songs[:200])]
    assert clusters_of(duplicates_in(covers + songs[200:])) == []


@pytest.mark.parametrize(
    ("name", "listed_name", "partner"),
    [
        ("West Virginia", "Virginia", None),
        ("Mockwell Phone 14 Pro Max 128GB", "Mockwell Phone 14 Pro 128GB", None),
        ("Iloperidone", "Etoperidone", None),
        ("Gambia", "Zambia", None),
        ("Huston", "Houston", 0),
    ],
)
def test_a_lookup_forgives_a_slip_but_not_another_name(name, listed_name, partner):
    listed = [{"Title": listed_name}, *other_things(30)]
    links = links_of([{"Title": name}, *other_things(30)], listed)
    assert matched_partners(links)[0] == partner


def test_products_are_linked_by_their_model_codes():
    ours = ["Mockwell Black Cordless Phone - KXTG6700B", "Mockwell Cordless Phone - KXTG9300T"]
    theirs = ["Mockwell KX-TG9300T Handset", "Notreal Kettle", "Mockwell KX-TG6700B Telephone"]
    links = links_of([{"Title": title} for title in ours], [{"Name": name} for name in theirs])
    assert matched_partners(links) == [2, 0]


def test_things_whose_serial_numbers_differ_are_not_merged():
    laptops = [
        {
            "Serial Number": f"CN0655{order}7{unit}X",
            "PO": f"PO-6508{order}",
            "Bought": f"202{order}",
        }
        for order in range(9)
        for unit in range(8)
    ]
    assert clusters_of(duplicates_in(laptops)) == []
