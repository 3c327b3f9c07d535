"""Which word of an address is the street's suffix, as the built-in domain `street` shows it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dqs.cleansing.values.judge import Judge
from dqs.cleansing.values.relations import TermReplacer
from dqs.cleansing.values.suffixes import suffix_chooser
from dqs.knowledge.records import Relation
from dqs.store.bundled import reference

STREET = Judge(reference().domain("street"))


def cleansed(text):
    return STREET.judge([text])[0].output


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("10203 Acorn Avenue", "10203 Acorn Ave."),
        ("12 Court Street", "12 Court St."),
        ("5534 S. St Louis Ave", "5534 S. St Louis Ave."),
        ("100 W. North Avenue", "100 W. North Ave."),
        ("12 North Street", "12 North St."),
        ("1200 E Street NW", "1200 E St. NW"),
        ("100 W 63 Street", "100 W 63 St."),
        ("5th Avenue", "5th Ave."),
        ("10 W 35TH ST 15TH FLOOR", "10 W 35TH St. 15TH FLOOR"),
        ("425 Laurel Avenue\nHighland Park", "425 Laurel Ave.\nHighland Park"),
        ("12 Main Street, St. Louis", "12 Main St., St. Louis"),
        ("10 Elm Street, Hartford, CT", "10 Elm St., Hartford, CT"),
        ("2141 S Tan CT", "2141 S Tan Ct."),
        ("Maple Lane", "Maple Ln."),
        ("Birch Court", "Birch Ct."),
        ("12 Indian Trail", "12 Indian Trl."),
        ("12 Mary Lane", "12 Mary Ln."),
        ("One Cherry Tree Lane", "One Cherry Tree Ln."),
        ("12 Oak Lane at Lincoln Place", "12 Oak Ln. at Lincoln Place"),
        ("12, Main Street", "12, Main St."),
        ("12 Lewis and Clark Trail", "12 Lewis and Clark Trl."),
        ("Main Street & Oak Avenue", "Main St. & Oak Ave."),
        ("4th Floor 300 East Randolph Street Chicago", "4th Floor 300 East Randolph St. Chicago"),
        ("12 Ocean Oaks Lane, New York, NY", "12 Ocean Oaks Ln., New York, NY"),
    ],
)
def test_a_street_suffix_is_shortened(text, expected):
    assert cleansed(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("10 Elm Street, Temple Terrace, FL 33617", "10 Elm St., Temple Terrace, FL 33617"),
        ("10 Elm Street Temple Terrace FL 33617", "10 Elm St. Temple Terrace FL 33617"),
        ("5 Oak Avenue, Attn Mary Lane", "5 Oak Ave., Attn Mary Lane"),
        ("5 Oak Lane c/o Della Street", "5 Oak Ln. c/o Della Street"),
        ("Della Street, 5 Oak Lane", "Della Street, 5 Oak Ln."),
        ("Flat 2, Rose Court, 10 High Street", "Flat 2, Rose Court, 10 High St."),
        ("2 Tower Place 30 Peachtree Road", "2 Tower Place 30 Peachtree Rd."),
        ("9 Old Court House Road", "9 Old Court House Rd."),
        ("12 Mount St Helens Road", "12 Mount St Helens Rd."),
        ("12 Oak Lane St Louis MO", "12 Oak Ln. St Louis MO"),
        ("12 Oak Court Hartford CT", "12 Oak Ct. Hartford CT"),
        ("180 S 19th Street Court, Marion", "180 S 19th Street Ct., Marion"),
    ],
)
def test_only_the_streets_own_suffix_changes(text, expected):
    assert cleansed(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Broadway",
        "Cottage Grove Ave.",
        "12 Court St.",
        "9912 S. Avenue H",
        "9912 South Avenue H",
        "12 1/2 Avenue B",
        "4250 N. St. Louis",
        "4214 S ST LAWRENCE",
        "1211 Avenue of the Americas",
        "2011 Blue Island",
        "PO Box 7, Hartford, CT",
        "PO Box 7 Hartford CT 06103",
        "12 Main St. Hartford CT",
        "12 Elm Hartford CT",
        "PO Box 12, Indian Trail, NC",
        "PO Box 12 Indian Trail",
        "Indian Trail, North Carolina",
        "Mary Lane, PO Box 12",
        "Attn: Della Street",
        "12 Oregon Trail Way",
        "9 Old Court House Way",
        "12 Indian Trail Ridge",
        "12 Oak Way, Temple Terrace",
        "12 Oak Way Temple Terrace",
        "12 Elm Temple Terrace, Florida 33617",
        "12 Elm Street Circle Pines MN",
        "12 Oak Way Dr Smith",
        "12 Highway 41 Indian Trail",
        "12 Sunset Loop, State Road, NC",
        "4108 Marseille St Louis MO",
        "1901 County Road 183",
        "One Lincoln Place",
        "Wall Street Journal",
        "Indian Trail",
        "TEMPLE TERRACE",
        "Mary Lane",
        "Nathan J. Lane",
        "Cook County Circuit Court",
        "4 Rose Court, 12 Mill Lane",
        "Berliner Str 5",
        "Berliner Str. 5, 10115 Berlin",
        "5 Berliner Str",
        "12 bis Avenue Foch",
        "12 rue du Dr Roux",
        "Av Paulista 1000",
    ],
)
def test_other_words_of_an_address_stay(text):
    assert cleansed(text) == text


def test_a_domains_own_suffix_counts_beside_the_known_ones():
    relations = [Relation("Road", "Rd.", True), Relation("Wynd", "Wd.", True)]
    replacer = TermReplacer(relations, suffix_chooser(relations))
    assert replacer.replace("3 Kirk Wynd, Abbey Road") == "3 Kirk Wd., Abbey Road"


def test_a_long_cell_has_one_suffix_like_any_other():
    assert cleansed("12 " + "Street " * 20_000) == "12 " + "Street " * 19_999 + "St."


WORDS = "12 1/2 N Elm Street St Dr Court CT Way Park , # & Box Apt Attn of FL 33617 4th One :"


@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=8).map(" ".join))
def test_any_words_keep_their_count_and_are_cleansed_once(text):
    output = cleansed(text)
    assert len(output.split()) == len(text.split())
    assert cleansed(output) == output
