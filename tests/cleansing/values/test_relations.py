"""Replacing terms and suffixes inside a value."""

import pytest

from dqs.cleansing.values.relations import TermReplacer
from dqs.cleansing.values.suffixes import suffix_chooser
from dqs.knowledge.records import Relation


def replacer(relations):
    return TermReplacer(relations, suffix_chooser(relations))


@pytest.mark.parametrize(
    ("pairs", "text", "expected"),
    [
        ({"Avenue": "Ave."}, "1 AVENUE  Road avenue.", "1 Ave.  Road Ave."),
        ({"Avenue": "Ave."}, "Avenues AVE.", "Avenues AVE."),
        ({"Inc": "Inc."}, "Acme INC. and Beta inc", "Acme Inc. and Beta Inc."),
        ({"Co": "Company"}, "Co-op Co's Co", "Co-op Co's Company"),
        ({"York": "New York"}, "New York, York", "New York, New York"),
        ({"New": "N", "New York": "NY"}, "new  york new", "NY N"),
        ({"St.": "Saint"}, "St.Louis", "Saint Louis"),
        ({"&": "and"}, "AT&T & Co", "AT and T and Co"),
        ({"cafe": "bar"}, "cafe\u0301 cafe", "cafe\u0301 bar"),
        ({"a": "b", "b c": "d"}, "a c", "a c"),
    ],
)
def test_whole_terms_are_replaced_once(pairs, text, expected):
    assert replacer([Relation(*pair) for pair in pairs.items()]).replace(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Acme Corporation", "Acme Corp."),
        ("Corporation Services Corporation of Ohio", "Corporation Services Corp. of Ohio"),
        ("Corporation Services", "Corporation Services"),
        ("12 Corporation Way", "12 Corporation Way"),
    ],
)
def test_a_firms_suffix_is_the_last_one_after_a_name(text, expected):
    assert replacer([Relation("Corporation", "Corp.", True)]).replace(text) == expected


def test_a_term_that_is_not_tidy_is_found_in_a_tidied_text():
    assert replacer([Relation("Ｃｏ", "Company")]).replace("Acme Co") == "Acme Company"
