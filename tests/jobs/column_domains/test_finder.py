"""The built-in domains are suggested where they fit, and nowhere else."""

from collections import Counter

import pytest

from dqs.cleansing.judges import Judges
from dqs.jobs.column_domains.finder import DomainFinder
from dqs.jobs.column_domains.fit import ColumnSample
from dqs.store.bundled import reference

STREETS = "12 High Street|4 Oak Avenue|9 Station Road"


@pytest.fixture(scope="module")
def finder():
    return DomainFinder(Judges(reference()))


def domain_of_first(finder, columns):
    samples = [ColumnSample(name, Counter(cells.split("|"))) for name, cells in columns.items()]
    return finder.choose(finder.fits(samples)).get(0)


@pytest.mark.parametrize(
    ("heading", "cells", "domain"),
    [
        ("Notes", "(312) 424-6200|773.534.2040|+44 20 7946 0958", "us-phone"),
        ("Fax", "3124246200|7735342040", "us-phone"),
        ("Tel", "+44 20 7946 0958|+1 312 424 6200", "phone"),
        ("Notes", "+442079460958|+33 1 42 68 53 00", "phone"),
        ("Notes", "K1A0B1|t2p 2g8", "ca-postal-code"),
        ("Zip", "606066306|60614", "us-zip"),
        ("Notes", "1040 north keeler avenue, suite 200|2820 W North Ave|PO Box 4", "us-address"),
        ("Street", "1518 W. Granville|3449 W Arthington St", "us-address"),
        ("Paid in", "USD|EUR|CHF|GBP|JPY", "currency-code"),
        ("Language", "English|French", "language"),
        ("shipcountry", "USA|DEU|FRA", "country-code-alpha3"),
        ("Country", "USA|USA|Canada", "country"),
        ("Post code", "60614|02108", "us-zip"),
    ],
)
def test_a_column_gets_the_domain_of_its_cells(finder, heading, cells, domain):
    assert domain_of_first(finder, {heading: cells}) == domain


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Account", "3124246200|7735342040"),
        ("Hotel id", "3124246200|7735342040"),
        ("Phone", "4246200|5342040"),
        ("SSN", "123-45-6789|312-42-4620"),
        ("Customer", "606066306|123456789"),
        ("Part", "1234-5678|2345-6789"),
        ("Size", "12 oz|16 oz|2 Liter"),
        ("Signed", "31 Jan 2024|2 Feb 2024"),
        ("Address type", "1 Home|2 Work"),
        ("Address", "Hauptstraße 5|Am Markt 12"),
        ("Postcode", "6567|4860"),
        ("Amount", "+1250.50|+4420.79"),
        ("Country id", "4|8|12|100|101|102|104"),
        ("Destination", "100|104|108"),
        ("Real estate", "CO|MA|CO"),
        ("Nationality", "French|German|Italian|Spanish|Polish"),
        ("Cuisine", "Italian|French|Thai|Chinese|Greek"),
        ("Word", "ALL|TOP|TRY|CUP|PEN|MAD"),
    ],
)
def test_a_column_that_only_happens_to_pass_gets_no_domain(finder, heading, cells):
    assert domain_of_first(finder, {heading: cells}) is None


@pytest.mark.parametrize(
    ("others", "domain"),
    [
        ({}, "street"),
        ({"State": "TX|OH"}, "us-address"),
        ({"Zip": "60614|2108|02108"}, "us-address"),
        ({"Postcode": "NW1 6XE|SW1A 1AA"}, "street"),
        ({"State": "ON|QC", "Postal code": "K1A 0B1|H2X 1Y4"}, "street"),
        ({"Postcode": "6567|4860"}, "street"),
        ({"Country": "USA|United States"}, "us-address"),
        ({"Zip": "60614|02108", "Country of birth": "India|Mexico"}, "us-address"),
        ({"Province": "ON|BC|QC", "Phone": "416-555-0100|604-555-0111"}, "street"),
        ({"Phone": "+44 20 7946 0958|+44 20 7946 0011"}, "street"),
        ({"State": "TX|OH", "Phone": "+44 20 7946 0958|+44 20 7946 0011"}, "us-address"),
    ],
)
def test_the_other_columns_tell_whether_an_address_is_in_the_us(finder, others, domain):
    assert domain_of_first(finder, {"Address": STREETS, **others}) == domain


@pytest.mark.parametrize(
    ("countries", "domain"), [("USA|US|Canada", "us-zip"), ("Germany|FR|USA", None)]
)
def test_the_countries_tell_whether_five_digits_are_a_zip_code(finder, countries, domain):
    assert domain_of_first(finder, {"Postal code": "10115|75001", "Country": countries}) == domain


@pytest.mark.parametrize("phones", ["+49 30 901820|+49 331 2890", "01 42 68 53 00|04 72 10 30 30"])
def test_foreign_phones_tell_that_five_digits_are_no_zip_code(finder, phones):
    assert domain_of_first(finder, {"Zip": "10115|75001", "Phone": phones}) is None


@pytest.mark.parametrize(
    ("others", "domain"),
    [
        ({"Country": "India"}, None),
        ({"País": "México"}, None),
        ({"Country": "Canada"}, "us-phone"),
        ({"Postal code": "K1A 0B1|H2X 1Y4"}, "us-phone"),
        ({"Phone abroad": "+44 20 7946 0958"}, "us-phone"),
    ],
)
def test_ten_digits_are_a_us_phone_only_in_north_america(finder, others, domain):
    assert domain_of_first(finder, {"Phone": "8183550100|9734550111", **others}) == domain


@pytest.mark.parametrize(("states", "domain"), [("PR|SC|MA|SP", None), ("TX|OH", "us-ca-state")])
def test_among_other_countries_a_column_of_states_must_fit_throughout(finder, states, domain):
    assert domain_of_first(finder, {"State": states, "Country": "Brazil|Brazil|US"}) == domain
