"""Splitting a whole address, where the first member of a composite domain is a `us-address`."""

from dataclasses import replace

import pytest

from dqs.cleansing.judges import Judges
from dqs.knowledge.records import Composite, Domain, Kind, KnowledgeBase, Rule, Settings, Value
from dqs.store import bundled

MEMBERS = "street", "city", "state", "zip"


def address_judge(towns=(), delimiter=None):
    domains = (
        Domain("street", Settings(type="us-address")),
        Domain(
            "city", Settings(unknown="correct"), tuple(Value(town, Kind.LEADING) for town in towns)
        ),
        replace(bundled.reference().domain("us-ca-state"), name="state"),
        Domain("zip", rules=(Rule("shape", "matches pattern 00000[-0000]"),)),
    )
    composite = Composite("address", MEMBERS, delimiter=delimiter)
    return Judges(KnowledgeBase(domains=domains, composites=(composite,))).judge("address")


@pytest.fixture(scope="module")
def judge():
    return address_judge()


def parts_of(judge, cell):
    """Return the parts of the cell, with a bar between each member's and the next."""
    [(_, record)] = judge.judge([cell])
    return "|".join(part or "" for part, _ in record.values())


@pytest.mark.parametrize(
    ("cell", "parts"),
    [
        ("1 N Elm Ave, Suite 200, Chicago IL 60651", "1 N Elm Ave, Suite 200|Chicago|IL|60651"),
        ("27 Washington Oak Park IL 60302", "27 Washington|Oak Park|IL|60302"),
        ("1 Elm St. Smallville Heights KS 66042", "1 Elm St.|Smallville Heights|KS|66042"),
        ("1 Elm Street,, Smallville,, Illinois,", "1 Elm Street|Smallville|Illinois|"),
        ("350 Fifth Avenue, New York, NY", "350 Fifth Avenue|New York|NY|"),
        ("1 K Street NW, Washington, D.C. 20500", "1 K Street NW|Washington|D.C.|20500"),
        ("1 Elm St, Oak Park 60302", "1 Elm St|Oak Park||60302"),
        ("1 Elm St Chicago Illinios 60601", "1 Elm St|Chicago|Illinios|60601"),
        ("1 Elm St, North Hanover, NJ 07936", "1 Elm St|North Hanover|NJ|07936"),
        ("1 Elm St, Sears Tower, Chicago, IL", "1 Elm St, Sears Tower|Chicago|IL|"),
        ("PO Box 12\nKansas City, MO 64101-1234", "PO Box 12|Kansas City|MO|64101-1234"),
        ("1 Elm St, Cambridge, MA 2141", "1 Elm St|Cambridge|MA|2141"),
        ("1 Elm St 60601", "1 Elm St|||60601"),
        ("1 Elm St", "1 Elm St|||"),
        ("Chicago, IL 60601", "|Chicago|IL|60601"),
        ("IL 60601", "||IL|60601"),
        ("", "|||"),
    ],
)
def test_each_member_gets_its_part(judge, cell, parts):
    assert parts_of(judge, cell) == parts


def test_the_whole_cell_is_written_with_its_standardized_parts(judge):
    [(verdict, _)] = judge.judge(["1040 north keeler avenue, suite 200, Chicago, Illinois 60651"])
    assert verdict.output == "1040 N KEELER AVE STE 200, Chicago, IL 60651"


@pytest.mark.parametrize("cell", ["10 Downing Street, London", "1 Bay Street, Toronto ON M5J 2N8"])
def test_an_address_that_may_be_foreign_is_not_changed(judge, cell):
    [(verdict, _)] = judge.judge([cell])
    assert verdict.output == cell


def test_a_stored_town_marks_the_end_of_a_street_that_has_no_suffix():
    judge = address_judge(towns=["Tiny Town"])
    assert parts_of(judge, "27 Van Buren Tiny Town KS") == "27 Van Buren|Tiny Town|KS|"


def test_a_comma_as_the_delimiter_allows_further_commas():
    judge = address_judge(delimiter=",")
    assert parts_of(judge, "1 Elm St, Apt 4, Reno, NV, 89501") == "1 Elm St, Apt 4|Reno|NV|89501"
