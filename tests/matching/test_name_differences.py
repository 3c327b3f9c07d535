"""Telling a mistyped name from the name of another thing, in a lookup and within one table."""

import random

import pytest

from dqs.matching.results import MatchStatus
from tests.matching.examples import clusters_of, duplicates_in, links_of, matched_partners, word

TWO_THINGS = [
    ("Title", "Mockwell Trail Pack", "Mockwell Trial Pack"),
    ("Title", "Oklahoma City", "Oklahoma"),
    ("Title", "E Hampton", "Hampton"),
    ("Title", "Mockwell S23 Ultra", "Mockwell S23"),
    ("Title", "Mockwell Phone 14 Pro Max 128GB", "Mockwell Phone 14 128GB"),
    ("Title", "Mockwell Cherry Cola", "Mockwell Cola"),
    ("Title", "Mockwell Slim Cotton Shirt", "Mockwell Slim Cotton Skirt"),
    ("Title", "Mockwell Chewable Vitamin C", "Mockwell Chewable Vitamin D"),
    ("Title", "Amcinonide", "Halcinonide"),
    ("Title", "Dapoxetine", "Duloxetine"),
    ("Title", "Valinomycin", "Salinomycin"),
    ("Title", "Perindopril", "Perindoprilat"),
    ("Title", "Iran", "Iraq"),
    ("Title", "Austria", "Australia"),
    ("Title", "Gambia", "Zambia"),
    ("Title", "Niger", "Nigeria"),
    ("Company", "University of Mockwell", "Mockwell University"),
    ("Company", "QXB Logistics", "QXD Logistics"),
]
TWO_LISTED_ORGANISATIONS = [
    ("Company", "Mockwell Pipe Museum", "Mockwell Museum"),
    ("Company", "Royal Mockwell Memorial Hospital", "Royal Mockwell Memorial Museum"),
    ("Company", "2010 Mockwell Touring Car Series", "2011 Mockwell Touring Car Series"),
]
ONE_THING = [
    ("Company", "Mockwell Corporaton", "Mockwell Corp."),
    ("Title", "Arzona", "Arizona"),
    ("Title", "St. Louis", "Saint Louis"),
    ("Title", "Ft Worth", "Fort Worth"),
    ("Title", "E. Hartford", "East Hartford"),
    ("Title", "Mockwell Hall, 4 Elm Rd, Dayton", "Mockwell Hall 4 Elm Road Dayton"),
    ("Title", "Mockwell Cable 6 ft", "Mockwell Cable 6ft"),
    ("Company", "Ft. Mockwell Bank", "Fort Mockwell Bank"),
]
SLIPS_FOR_LISTED_NAMES = [
    ("Title", "Mockwell Tire Tubes", "Mockwell Tire Tube"),
    ("Title", "Untied States", "United States"),
    ("Title", "Watter Bottle 30oz", "Water Bottle 30 oz"),
    ("Title", "Gentaicin", "Gentamicin"),
    ("Title", "Pheonix", "Phoenix"),
    ("Title", "Cincinatti", "Cincinnati"),
    ("Title", "San Fransisco", "San Francisco"),
    ("Title", "Rode Island", "Rhode Island"),
    ("Title", "Saimt Louis", "Saint Louis"),
    ("Title", "Uath", "Utah"),
    ("Company", "Jonson & Jonson", "Johnson & Johnson"),
    ("Company", "MockwellxBakery", "Mockwell Bakery"),
]


def named(column, *names):
    """Make records of the names, followed by 30 of other things."""
    chance = random.Random(0)
    other_names = [f"{word(chance)} {word(chance)}" for _ in range(30)]
    return [{column: name} for name in [*names, *other_names]]


@pytest.mark.parametrize(("column", "name", "listed_name"), TWO_THINGS + TWO_LISTED_ORGANISATIONS)
def test_a_lookup_does_not_link_another_thing(column, name, listed_name):
    links = links_of(named(column, name), named(column, listed_name))
    assert matched_partners(links)[0] is None


@pytest.mark.parametrize(("column", "name", "listed_name"), ONE_THING + SLIPS_FOR_LISTED_NAMES)
def test_a_lookup_links_a_slip_or_a_short_form(column, name, listed_name):
    links = links_of(named(column, name), named(column, listed_name))
    assert matched_partners(links)[0] == 0


@pytest.mark.parametrize(("column", "name", "other_name"), TWO_THINGS)
def test_two_things_in_one_table_are_not_merged(column, name, other_name):
    assert clusters_of(duplicates_in(named(column, name, other_name))) == []


@pytest.mark.parametrize(("column", "name", "other_name"), ONE_THING)
def test_one_thing_in_one_table_is_merged(column, name, other_name):
    assert clusters_of(duplicates_in(named(column, name, other_name))) == [[0, 1]]


def test_a_slip_is_left_to_a_person_in_a_table_with_no_other_duplicates():
    assert duplicates_in(named("Title", "Mockzine", "Mockazine")).status[0] == MatchStatus.POSSIBLE


def test_two_spellings_of_a_firm_that_are_both_real_are_left_to_a_person():
    duplicates = duplicates_in(named("Company", "Procter & Mockwell", "Proctor and Mockwell"))
    assert duplicates.status[0] == MatchStatus.POSSIBLE


def test_a_slip_that_fits_two_listed_names_is_left_to_a_person():
    links = links_of(named("Title", "Mockazxne"), named("Title", "Mockazine", "Mockazone"))
    assert links.status[0] == MatchStatus.POSSIBLE


def test_a_listed_name_is_no_slip_for_its_neighbour():
    links = links_of(named("Title", "Mockazone"), named("Title", "Mockazine", "Mockazone"))
    assert matched_partners(links)[0] == 1


def test_a_doubtful_link_shows_the_likeliest_partner():
    listed = named("Company", "Royal Mockwell Harbour Museum", "Royal Mockwell Museum")
    links = links_of(named("Company", "Royal Mockwell Harbour Pilots Museum"), listed)
    assert (links.status[0], links.partner[0]) == (MatchStatus.POSSIBLE, 0)
