"""Which record and which cells survive, in clusters that are given."""

import numpy as np
import pyarrow as pa
import pytest

from dqs.errors import DqsError
from dqs.matching import Role
from dqs.matching.survivorship.golden import cell_sources, survivors
from dqs.matching.survivorship.members import MemberColumn, Members
from dqs.matching.survivorship.merits import read_merits
from dqs.matching.survivorship.rules import SurvivalRules

ROLES = {
    "First": Role.GIVEN_NAME,
    "Last": Role.SURNAME,
    "Street": Role.ADDRESS,
    "Billing Street": Role.ADDRESS,
    "Shipping Street": Role.ADDRESS,
    "ZIP": Role.POSTAL_CODE,
    "Billing ZIP": Role.POSTAL_CODE,
    "Shipping ZIP": Role.POSTAL_CODE,
    "Phone": Role.PHONE,
    "Email": Role.EMAIL,
    "Born": Role.DATE,
}


def members_of(lines, rules, cluster=None):
    headings, *rows = [line.split("|") for line in lines]
    cluster = np.array(cluster or [0] * len(rows))
    cells = {
        name: pa.array([cell or None for cell in column], pa.string())
        for name, column in zip(headings, zip(*rows, strict=True), strict=True)
    }
    columns = {
        name: MemberColumn.of(ROLES.get(name, Role.CATEGORY), column, column)
        for name, column in cells.items()
    }
    merits = {
        rule: read_merits(rule, pa.chunked_array([cells[rule.by]])).of_members(
            np.arange(len(rows)), cluster
        )
        for rule in rules.rules
        if rule.by
    }
    return Members(cluster, columns, merits), cells


def golden(*lines, rules=(), cluster=None):
    """The golden record of the first cluster, written as the lines are."""
    rules = SurvivalRules.parse(rules)
    members, cells = members_of(lines, rules, cluster)
    sources = cell_sources(members, rules)
    return "|".join(column[sources[name][0]].as_py() or "" for name, column in cells.items())


def survivor(*lines, rules=()):
    rules = SurvivalRules.parse(rules)
    return survivors(members_of(lines, rules)[0], rules)[0]


def test_the_most_complete_record_has_its_blanks_filled():
    assert golden("A|B|C", "x||z", "a|b|", "|b|") == "a|b|z"


def test_of_equally_complete_records_the_one_without_a_slip_survives():
    assert survivor("Last", "Examplleton", "Exampleton", "EXAMPLETON") == 1


def test_of_equal_records_the_first_survives():
    assert survivor("A", "a", "b") == 0


@pytest.mark.parametrize(
    ("heading", "placeholder", "value"),
    [
        ("Phone", "(000) 000-0000", "217-555-0101"),
        ("Email", "noemail@example.com", "a@b.example"),
        ("Born", "1900-01-01", "1981-03-14"),
        ("ZIP", "00000", "62701"),
        ("Colour", "Not Provided", "red"),
        ("Colour", "   ", "red"),
    ],
)
def test_a_placeholder_is_not_complete(heading, placeholder, value):
    assert survivor(heading, placeholder, placeholder, value) == 2


def test_a_placeholder_stays_where_no_record_has_better():
    assert golden("A|B", "a|N/A", "|") == "a|N/A"


def test_zero_is_a_value():
    assert golden("A|Count", "a|0", "|5") == "a|0"


def test_a_rule_for_the_record_keeps_it_whole():
    assert golden("A|B", "a|b", "very long|", rules=["longest"]) == "very long|"


def test_a_record_that_a_rule_chose_can_be_filled_too():
    assert golden("A|B", "a|b", "very long|", rules=["longest", "fill"]) == "very long|b"


def test_a_later_rule_breaks_the_ties_of_an_earlier_one():
    lines = "A|B", "a|b", "a|b", "aa|bb", "very long|"
    assert survivor(*lines, rules=["most-complete", "longest"]) == 2


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("commonest", "twice"),
        ("longest", "the longest"),
        ("newest:When", "new"),
        ("oldest:When", "old"),
        ("source:From=Fax,web,CRM", "the longest"),
    ],
)
def test_a_rule_for_a_column_picks_among_the_filled_cells(rule, expected):
    lines = [
        "A|When|From",
        "old|2001-01-01|CRM",
        "twice|2002-01-01|Shop",
        "twice||Shop",
        "the longest|2003-01-01|Web",
        "new|2004-01-01|",
        "|2005-01-01|Fax",
    ]
    assert golden(*lines, rules=[f"A={rule}"]).split("|")[0] == expected


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("2024-01-09", "2024-01-10"),
        ("2024-01-10 09:00", "2024-01-10T10:00:00"),
        ("2024-01-10T12:00+05:00", "2024-01-10T08:00Z"),
        ("12/31/2023", "1/2/2024"),
        ("2/3/2024", "1/13/2025"),
        ("13.01.2024", "01.02.2024"),
        ("1/13/2024 12:30 AM", "1/13/2024 9:15 AM"),
        ("1/13/2024 11:30 AM", "1/13/2024 1:15 PM"),
        ("9 March 2024", "Apr 1, 2024"),
        ("1/2/2023", "2/1/2024"),
        ("31122023", "1012024"),
        ("20231231", "20240101"),
        ("9", "10"),
        ("soon", "2001-01-01"),
    ],
)
def test_dates_are_compared_as_dates(older, newer):
    assert survivor("When", older, newer, rules=["newest:When"]) == 1


def test_dates_whose_order_would_be_a_guess_are_refused():
    with pytest.raises(DqsError, match="may have the day first or the month first"):
        survivor("When", "1/2/2024", "2/1/2024", rules=["newest:When"])


def test_a_blank_column_of_dates_leaves_the_choice_to_the_other_rules():
    assert survivor("A|When", "|", "a|", rules=["newest:When"]) == 1


def test_a_column_without_dates_is_refused():
    with pytest.raises(DqsError, match="'When' holds no dates"):
        survivor("When", "soon", "later", rules=["newest:When"])


def test_a_source_that_no_record_has_is_refused():
    with pytest.raises(DqsError, match="No value 'CMR'"):
        survivor("From", "CRM", "Web", rules=["source:From=CMR"])


@pytest.mark.parametrize(
    ("spelling", "rule"),
    [
        ("Phone=most-common", "Phone=commonest"),
        ("Phone=Most Frequent", "Phone=commonest"),
        ("latest:Seen", "newest:Seen"),
        ("earliest:Seen", "oldest:Seen"),
        ("prefer:From=CRM", "source:From=CRM"),
    ],
)
def test_a_rule_is_known_by_its_everyday_names(spelling, rule):
    assert SurvivalRules.parse([spelling]) == SurvivalRules.parse([rule])


@pytest.mark.parametrize(
    ("rule", "complaint"),
    [
        ("Phone=best", "No rule 'best'"),
        ("Phone=fill", "fill must stand alone"),
        ("Phone:newest:Seen", "Did you mean 'Phone=newest:Seen'"),
        ("newest", "needs a column of dates"),
        ("Phone=source:System", "needs a column and its best values"),
        ("longest:Phone", "nothing can follow longest"),
    ],
)
def test_a_faulty_rule_is_explained(rule, complaint):
    with pytest.raises(DqsError, match=complaint):
        SurvivalRules.parse([rule])


def test_a_heading_may_hold_the_signs_of_a_rule():
    [rule] = SurvivalRules.parse(["a=b: c=source:x: y=CRM, Web"]).rules
    assert (rule.column, rule.by, rule.sources) == ("a=b: c", "x: y", ("CRM", "Web"))


@pytest.mark.parametrize(
    ("kept", "offered", "expected"),
    [
        ("1 Oak St|Salem|OR|", "9 Elm St|Salem|OR|97301", "1 Oak St|Salem|OR|"),
        ("1 Oak St|Salem|OR|", "|Salem|OR|97301", "1 Oak St|Salem|OR|"),
        ("1 Oak St|Salem|OR|", "1 Oak St|Dayton||45402", "1 Oak St|Salem|OR|"),
        ("1 Oak St|Salem|OR|", "1 OAK STREET|Salem|Oregon|97301", "1 Oak St|Salem|OR|97301"),
        ("1 Oak|||", "1 Oak St|Salem|OR|97301", "1 Oak|Salem|OR|97301"),
        ("1 Oak St|||97301", "|Salem||97301", "1 Oak St|Salem||97301"),
        ("|Salem|OR|", "9 Elm St|Salem||97301", "9 Elm St|Salem|OR|97301"),
        ("|Salem|OR|", "9 Elm St|||45402", "|Salem|OR|"),
        ("|||", "9 Elm St|Dayton|OH|45402", "9 Elm St|Dayton|OH|45402"),
    ],
)
def test_an_address_is_filled_only_from_the_same_address(kept, offered, expected):
    lines = "From|Street|City|State|ZIP", f"a|{kept}", f"b|{offered}"
    assert golden(*lines, rules=["source:From=a", "fill"]) == f"a|{expected}"


def test_a_blank_address_is_not_pieced_together_from_two():
    lines = "A|B|Street|ZIP", "a|b||", "||1 Oak St|", "|||45402"
    assert golden(*lines) == "a|b|1 Oak St|"


@pytest.mark.parametrize("ruled", [["Street"], ["City"], ["Street", "City", "ZIP"]])
def test_an_address_follows_the_rule_for_any_of_its_parts(ruled):
    lines = "Street|City|ZIP|When", "1 Oak St|Salem|97301|2001", "9 Elm St|Dayton||2002"
    rules = [f"{name}=newest:When" for name in ruled]
    assert golden(*lines, rules=rules) == "9 Elm St|Dayton||2001"


@pytest.mark.parametrize("headings", ["c2|c3", "City|St"])
def test_what_stands_between_street_and_postal_code_follows_them(headings):
    lines = f"Street|{headings}|ZIP", "1 Oak St|Salem|OR|97301", "99 Elm Street|Dayton|OH|"
    assert golden(*lines, rules=["Street=longest"]) == "99 Elm Street|Dayton|OH|"


def test_each_address_of_a_record_is_filled_on_its_own():
    lines = (
        "A|B|Billing Street|Billing ZIP|Shipping Street|Shipping ZIP",
        "a|b|1 Oak St||5 Ash St|",
        "||9 Elm St|45402|5 Ash St|97301",
    )
    assert golden(*lines, rules=["source:A=a", "fill"]) == "a|b|1 Oak St||5 Ash St|97301"


def test_a_column_that_goes_with_the_postal_code_is_part_of_the_address():
    others = [f"a|b|{10000 + number // 2}|ward {number // 2}" for number in range(30)]
    lines = "A|B|ZIP|c4", "a|b|97301|", "||45402|ward 99", *others
    assert golden(*lines, cluster=[0, 0, *range(1, 31)]) == "a|b|97301|"


def test_a_column_that_only_goes_with_the_order_of_the_records_is_not():
    others = [f"a|b|{10000 + number % 5}|batch {number // 50}" for number in range(200)]
    lines = "A|B|ZIP|c4", "a|b|97301|", "||45402|batch 9", *others
    assert golden(*lines, cluster=[0, 0, *range(1, 201)]) == "a|b|97301|batch 9"


@pytest.mark.parametrize(
    ("headings", "kept", "offered"),
    [("Phone|Ext", "217-555-0101|", "937-555-0112|12"), ("Amount|Currency", "5|", "700|JPY")],
)
def test_a_detail_is_not_taken_from_another_number(headings, kept, offered):
    assert golden(f"A|B|{headings}", f"a|b|{kept}", f"||{offered}") == f"a|b|{kept}"


def test_a_name_in_the_wrong_column_is_not_doubled():
    assert golden("A|B|First|Last", "a|b|Mockwell|", "||Daisy|Mockwell") == "a|b|Mockwell|"
