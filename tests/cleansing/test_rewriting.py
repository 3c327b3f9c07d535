import pytest

from dqs.cleansing.rewriting import Rewriter
from dqs.knowledge.records import Relation
from dqs.store.bundled import reference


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
def test_relations(pairs, text, expected):
    assert Rewriter([Relation(*pair) for pair in pairs.items()]).rewrite(text) == expected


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
    ],
)
def test_a_street_suffix_is_shortened(text, expected):
    assert Rewriter(reference().domain("street").relations).rewrite(text) == expected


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
    ],
)
def test_other_words_of_an_address_stay(text):
    assert Rewriter(reference().domain("street").relations).rewrite(text) == text
