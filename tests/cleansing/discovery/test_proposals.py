import pytest

from dqs.cleansing.discovery.proposals import proposals_for
from dqs.cleansing.values.judge import Judge
from dqs.knowledge.records import Domain, Kind, Value
from dqs.store.bundled import reference


def proposed(counts, values=()):
    """Return the proposals for a column, by their value. `counts` counts its spellings."""
    judge = Judge(Domain("d", values=tuple(Value(text, Kind.LEADING) for text in values)))
    _, proposals = proposals_for(counts, blank=0, judge=judge)
    return {proposal.value: proposal for proposal in proposals}


def errors(counts, values=()):
    """Return the correction of each value that is proposed as an error."""
    proposals = proposed(counts, values).values()
    return {proposal.value: proposal.target for proposal in proposals if proposal.target}


@pytest.mark.parametrize(
    ("common", "rare"),
    [
        ("Cleveland", "Loveland"),
        ("pol", "por"),
        ("11:56 a.m.", "11:56 p.m."),
        ("Waldron", "Waldrop"),
        ("Dimethylnitrosamine", "Diethylnitrosamine"),
        ("Levothyroxine 50mcg", "Levothyroxine 50mg"),
        ("Pipe Fitting BSPT", "Pipe Fitting BSPP"),
        ("Sudan", "S. Sudan"),
        ("American Pale Ale", "American Pale Lager"),
        ("mjohnson@example.com", "njohnson@example.com"),
    ],
)
def test_what_the_guesser_vetoes_is_no_error_even_among_typos(common, rare):
    typos = {"Marlborough": 90, "Marlborugh": 1, "Marlbourough": 1, "Marlboruogh": 1}
    corrections = errors({common: 12, rare: 1} | typos)
    assert rare not in corrections
    assert len(corrections) == 3


def test_a_slip_for_a_common_value_is_an_error():
    assert errors({"Cleveland": 12, "Clevland": 1}) == {"Clevland": "Cleveland"}


def test_a_typo_that_is_common_in_a_large_table_is_still_an_error():
    counts = {"Chicago": 100_000, "Chcago": 300, "Chcaago": 1, "Peoria": 5000}
    assert errors(counts) == {"Chcago": "Chicago", "Chcaago": "Chicago"}


def test_a_value_as_near_to_two_common_ones_is_no_error():
    assert errors({"Margaretta": 50, "Margarette": 50, "Margarettq": 1}) == {}


def test_a_clean_column_with_a_long_tail_has_no_errors():
    countries = reference().domain("country").values
    names = [value.text for value in countries if value.kind is Kind.LEADING]
    counts = dict.fromkeys(names, 1) | dict.fromkeys(names[::3], 40)
    assert errors(counts) == {}


def test_a_likely_typo_that_is_vetoed_is_a_doubtful_new_value():
    proposals = proposed({"33700 Highway 43": 25, "33700 Highway 4r": 1, "Peoria": 1})
    assert proposals["33700 Highway 4r"].target is None
    assert proposals["33700 Highway 4r"].confidence < proposals["Peoria"].confidence


def test_a_stored_value_is_a_correction_though_the_column_lacks_it():
    assert errors({"Enginering": 1}, ["Engineering", "Marketing"]) == {"Enginering": "Engineering"}


def test_spellings_that_cleansing_would_join_are_one_proposal():
    counts = {"Québec": 5, "QUEBEC": 1, "\u200bQuébec": 1, "SA": 3, "S.A.": 1}
    frequencies = {text: proposal.frequency for text, proposal in proposed(counts).items()}
    assert frequencies == {"Québec": 7, "SA": 3, "S.A.": 1}
