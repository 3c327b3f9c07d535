"""What the built-in lists of states, countries, currencies and languages know, and leave alone."""

import pytest

from dqs.cleansing.judges import Judges
from dqs.store.bundled import reference


@pytest.fixture(scope="module")
def verdict_on():
    judges = Judges(reference())
    return lambda domain, cell: judges.domain(domain).judge([cell])[0]


@pytest.mark.parametrize(
    ("domain", "cell", "output"),
    [
        ("country", "840", "United States"),
        ("country", "Korea, Rep.", "South Korea"),
        ("country", "Korea, Dem. People’s Rep.", "North Korea"),
        ("country", "Bahamas, The", "Bahamas"),
        ("country", "Bolivia (Plurinational State of)", "Bolivia"),
        ("country", "TÃ¼rkiye", "Türkiye"),
        ("country-code", "004", "AF"),
        ("country-code", "AND", "AD"),
        ("country-code", "can", "CA"),
        ("country-code", "Congo, Rep.", "CG"),
        ("country-code", "Congo, Dem. Rep.", "CD"),
        ("country-code", "China, Hong Kong SAR", "HK"),
        ("country-code-alpha3", "Egypt, Arab Rep.", "EGY"),
        ("country-code-alpha3", "Kosovo", "XKX"),
        ("country-code-numeric", "Australia", "036"),
        ("us-ca-state", "Palau", "PW"),
        ("us-ca-state", "Micronesia", "FM"),
        ("us-ca-state-name", "MH", "Marshall Islands"),
        ("currency", "chf", "Swiss Franc"),
        ("currency", "ALL", "Albanian Lek"),
        ("currency-code", "U.S. dollars", "USD"),
        ("currency-code", "Pound Sterling", "GBP"),
        ("currency-code", "€", "EUR"),
        ("currency-code", "978", "EUR"),
        ("language", "ger", "German"),
        ("language", "DE", "German"),
        ("language", "uk", "Ukrainian"),
        ("country", "NO", "Norway"),
        ("language", "Farsi", "Persian"),
        ("language-code", "Français", "fr"),
        ("language-code", "Cantonese", "yue"),
    ],
)
def test_a_known_spelling_is_corrected(verdict_on, domain, cell, output):
    verdict = verdict_on(domain, cell)
    assert (verdict.output, verdict.confidence) == (output, 1)


@pytest.mark.parametrize(
    ("domain", "cells"),
    [
        ("country", ["World", "Euro area", "Channel Islands", "Southern Africa", "WLD"]),
        ("country", ["Yugoslavia", "Netherlands Antilles", "Yemen Arab Rep.", "Sudan (former)"]),
        ("currency", ["dollar", "Dollars", "peso", "pound", "franc", "won", "$", "£", "¥", "kr"]),
        ("language", ["NA", "nan", "None", "Ndebele", "Tonga", "en-US"]),
    ],
)
def test_what_is_no_single_value_of_the_list_is_not_changed(verdict_on, domain, cells):
    assert [verdict_on(domain, cell).output for cell in cells] == cells


@pytest.mark.parametrize(
    ("domain", "cell", "suggestion"),
    [
        ("country", "36", "Australia"),
        ("country-code-numeric", "4", "004"),
        ("country", "and", "Andorra"),
        ("country-code-alpha3", "Guy", "GUY"),
        ("currency-code", "All", "ALL"),
        ("currency-code", "GBp", "GBP"),
        ("country", "No", "Norway"),
        ("language", "SE", "Northern Sami"),
        ("language-code", "UK", "uk"),
    ],
)
def test_a_code_that_may_be_something_else_is_only_suggested(verdict_on, domain, cell, suggestion):
    verdict = verdict_on(domain, cell)
    assert (verdict.output, verdict.status, verdict.suggestion) == (cell, "Suggested", suggestion)


def test_no_other_number_is_corrected_to_a_numeric_code():
    judge = Judges(reference()).domain("country-code-numeric")
    cells = [str(number) for number in range(1500)]
    assert [verdict.output for verdict in judge.judge(cells)] == cells


def test_null_is_a_placeholder_in_every_domain(verdict_on):
    assert {verdict_on(domain.name, "NULL").output for domain in reference().domains} == {""}
