"""A domain is suggested for a column only where its cells clearly belong to it."""

import pandas as pd
import pytest

import dqs
from dqs.jobs.column_domains.suggest_map import first_cells, suggest_map
from dqs.jobs.knowledge.library import Library
from dqs.jobs.session import Session
from dqs.tables.places import Source
from dqs.tables.reading import open_table


def suggested(heading, cells, kb="reference"):
    """The domain that is suggested for a column, whose cells are given with `|` between them."""
    pd.DataFrame({"Row": 1, heading: cells.split("|")}).to_csv("in.csv", index=False)
    with open_table(Source("in.csv")) as table:
        samples = first_cells(table)
    return suggest_map(table.names, samples, Library(Session()).get(kb).judges).get(table.names[1])


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Website", "No|No|No|Yes"),
        ("Active", "NO|NO|NO"),
        ("Active", "Y|N|Y"),
        ("Out of state", "No|No|Yes"),
        ("Foreign country", "No|No|No"),
        ("Same country", "No|No|No|No|Yes"),
        ("Email opt-in", "yes|no"),
        ("Initials", "AL|MD|JM|CA|BS|MS|KM|TJ|SC|JP|MA|RS"),
        ("Grade", "A|B|AB|BB|AA|CC|BC"),
        ("Size", "S|M|L|XL|SM|MD|LG"),
        ("Size", "SM|MD|SM"),
        ("Degree", "MA|MS|MD|BA|BS"),
        ("Title", "Mr|Ms|Miss|Mr|Mrs|Dr"),
        ("Shift", "AM|PM|AM"),
        ("Unit", "kg|ml|cm|mm|km|mg|g|ml|in"),
        ("Day", "MO|TU|WE|TH|FR|SA|SU"),
        ("Name", "Ann|Bob|Carla"),
        ("First name", "Georgia|Virginia|Jordan|Chad|India|Mary|Tom|Ann|Joe"),
        ("Surname", "Lane|Street|Court|Smith"),
        ("Doctor", "Dr Smith|Dr Jones|Dr. Lee"),
        ("City", "New York|New York|New York|Washington|Boston"),
        ("Town", "Hartford, CT|Avon, CT|Bethel, CT"),
        ("County", "Cook|Lake|Jordan"),
        ("State", "open|closed|OK"),
        ("State", "ON|ON|ON|OFF"),
        ("State", "NSW|VIC|WA|NT|QLD"),
        ("Id", "10001|10002|10003"),
        ("Account", "3124246200|7735346361"),
        ("Street number", "1|22|333"),
        ("IP address", "10.0.0.1|10.0.0.2"),
        ("Country", "N/A|NULL|N/A"),
    ],
)
def test_a_column_of_something_else_gets_no_domain(workspace, heading, cells):
    assert suggested(heading, cells) is None


@pytest.mark.parametrize(
    ("heading", "cells", "domain"),
    [
        ("State", "al|al|al|ak|xl", "us-ca-state"),
        ("ShipState", "IN|IN|OR", "us-ca-state"),
        ("ST", "TX|CA", "us-ca-state"),
        ("Province", "Ontario|Quebec|Albrta", "us-ca-state-name"),
        ("Born", "TX|CA|NY|FL|OH|WA|IN|OR", "us-ca-state"),
        ("Born", "Ohio|Texas|Tenn.|Georgia|N/A", "us-ca-state-name"),
        ("Country", "CA|DE|IN", "country-code"),
        ("Country", "NO|NO", "country-code"),
        ("Country", "USA|USA|U.S.", "country"),
        ("Language", "de|fr|es|it|nl|pl|pt|ru|fi|hu|ro|tr|bg|hr", "language-code"),
        ("Language", "EN|DE|FR|ES|IT|NL|PL|PT", "language-code"),
        ("Language", "deu|fra|ita|rus|pol|fin|nld", "language"),
        ("Currency", "USD|EUR|CHF|GBP", "currency-code"),
        ("Origin", "France|Germany|Georgia|Brasil|UK", "country"),
        ("Origin", "USA|Canada|Mexico|USA", "country"),
        ("Origin", "US|GB|DE|FR|JP|CN|BR|IN|CA|MX|ES|IT|NL|SE|NO|AU|KR|ZA|PL", "country-code"),
        ("ZipCode", "02108|60617|6061", "us-zip"),
        ("Postal code", "02108|60617", "us-zip"),
        ("Postal code", "T2P 2G8|k1a 0b1", "ca-postal-code"),
        ("Column 4", "02108-1234|60617", "us-zip"),
        ("E-mail address", "a@example.com|b@example|c@example.org", "email"),
        ("Contact", "a@example.com|c@example.org", "email"),
        ("Contact", "312-424-6200|(773) 534-6361", "us-phone"),
        ("Fax", "3124246200|7735346361", "us-phone"),
        ("Mobile", "+44 7911 123456|+13124246200", "phone"),
        ("Address", "1 Main St.|PO Box 4|2 Broadway", "street"),
        ("Location", "1 Main Street|4 Oak Ave.|9 Elm Rd", "street"),
    ],
)
def test_a_real_column_gets_its_domain(workspace, heading, cells, domain):
    assert suggested(heading, cells) == domain


def test_loose_rules_and_types_count_only_under_a_like_heading(workspace):
    dqs.kb.create("shop")
    dqs.domain.create("shop", "price", type="decimal")
    dqs.domain.create("shop", "remark")
    dqs.rule.add("shop", "remark", "short", "length <= 50")
    assert suggested("Weight", "12.25|113.5", "shop@draft") is None
    assert suggested("Unit price", "12.25|113.5", "shop@draft") == "price"
    assert suggested("Remarks", "Call back|Paid", "shop@draft") == "remark"
