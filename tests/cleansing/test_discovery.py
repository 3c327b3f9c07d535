import pytest

from dqs.cleansing.discovery.proposals import proposals_for
from dqs.cleansing.discovery.typo_rate import chances_of_typo
from dqs.cleansing.values.judge import Judge
from dqs.knowledge.records import Domain, Kind, Value
from dqs.store.bundled import reference


def proposed(counts, values=()):
    judge = Judge(Domain("d", values=tuple(Value(text, Kind.LEADING) for text in values)))
    return {proposal.value: proposal for proposal in proposals_for(counts, 0, judge)[1]}


def errors(counts, values=()):
    return {text: p.target for text, p in proposed(counts, values).items() if p.target}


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
    found = errors({common: 12, rare: 1} | typos)
    assert rare not in found and len(found) == 3


def test_a_slip_for_a_common_value_is_an_error():
    assert errors({"Cleveland": 12, "Clevland": 1}) == {"Clevland": "Cleveland"}


def test_a_typo_that_is_common_in_a_large_table_is_still_an_error():
    counts = {"Chicago": 100_000, "Chcago": 300, "Chcaago": 1, "Peoria": 5000}
    assert errors(counts) == {"Chcago": "Chicago", "Chcaago": "Chicago"}


def test_a_value_as_near_to_two_common_ones_is_no_error():
    assert errors({"Margaretta": 50, "Margarette": 50, "Margarettq": 1}) == {}


def test_a_clean_column_with_a_long_tail_has_no_errors():
    names = [v.text for v in reference().domain("country").values if v.kind is Kind.LEADING]
    assert errors({name: 40 if at % 3 == 0 else 1 for at, name in enumerate(names)}) == {}


def test_the_same_evidence_counts_for_more_in_a_column_of_typos():
    in_clean = chances_of_typo([20] + [0.05] * 2000)[0]
    in_dirty = chances_of_typo([20] + [0.05] * 1000 + [500] * 1000)[0]
    assert in_clean < 0.05 and in_dirty > 0.9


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
