"""Cells that are left as they are: unclear addresses, and texts that are no US address."""

import pytest

import dqs
from tests.valuetypes.verdicts import judged


@pytest.mark.parametrize(
    ("cell", "word", "suggestion"),
    [
        ("100 Fox Hollow", "HOLLOW", "100 FOX HOLW"),
        ("100 West End Avenue", "WEST", "100 W END AVE"),
        ("100 East West Highway", "EAST", "100 E WEST HWY"),
        ("12, 14 Elm Street", "14", "12 14 ELM ST"),
        ("12 Elm Street Apt 2,3", "3", "12 ELM ST APT 2 3"),
        ("100 North East River Road", "EAST", "100 NE RIVER RD"),
        ("3901 South State Steet", "STEET", "3901 S STATE ST"),
        ("100 Main Street, St 310", "ST", "100 MAIN ST STE 310"),
        ("1 13th Avenue South St Paul MN", "SOUTH", "1 13TH AVE SOUTH ST PAUL MN"),
        ("Lincoln Place, Chicago, IL 60601", "PLACE", "LINCOLN PL CHICAGO IL 60601"),
    ],
)
def test_a_word_with_two_readings_gives_only_a_suggestion(cell, word, suggestion):
    verdict = judged(cell, type="us-address")
    assert (verdict.status, verdict.output, verdict.suggestion) == ("Suggested", cell, suggestion)
    assert str(verdict.reason) == f"Ambiguous word in address: '{word}'"


@pytest.mark.parametrize(
    "cell",
    [
        "3 kids",
        "2019 Ford Focus",
        "2020 Spring Sale",
        "12 ANGRY MEN",
        "hard drive",
        "Moved to 100 Main Street",
        "100 Main Street, leave at back door",
        "10 Downing Street, London",
        "10 High Street, Little Snoring",
        "12 Rue de Rivoli",
    ],
)
def test_what_may_be_no_us_address_is_not_changed(cell):
    verdict = judged(cell, type="us-address")
    assert (verdict.status, verdict.output) == ("Suggested", cell)
    assert str(verdict.reason) == "May not be a US address"


@pytest.mark.parametrize(
    "cell",
    [
        "John Smith",
        "Mary Lane",
        "Wall Street Journal",
        "see notes",
        "2 blocks down the road",
        "ann@example.org",
        "https://example.org/12 Main Street",
        "=12 Main Street",
        "312-424-6200",
        "60601",
        ",",
        "10 Downing Street, London SW1A 2AA",
        "221B Baker Street, London, UK",
        "100 Queen Street West, Toronto, ON M5H 2N2",
        "100 Queen Street West, Toronto, Ontario",
        "12 Hay Street, Perth WA 6000",
        "5 Sukhumvit Road, Bangkok 10110",
        "PO Box 123, Dubai",
        "Hauptstraße 5",
        "東京都港区 1-2-3",
        "12 " + "Street " * 100,
    ],
)
def test_what_is_no_us_address_is_invalid(cell):
    verdict = judged(cell, type="us-address")
    assert (verdict.status, verdict.output, verdict.suggestion) == ("Invalid", cell, None)
    assert str(verdict.reason) == "Not a US address"


def test_the_type_takes_no_format(geo):
    with pytest.raises(dqs.DqsError, match="takes no format"):
        dqs.domain.create("geo", "address", type="us-address", format="title")
