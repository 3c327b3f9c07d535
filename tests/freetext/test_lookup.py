"""Which spellings of a term a lookup finds, and which it must not."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dqs

PLURALS = {"cat": "cats", "mouse": "mice", "Cat": "Cats"}
words = st.sampled_from([*PLURALS, *PLURALS.values(), "news", ","])


def naive_lookup(text, terms, fold):
    """Count terms in a list of words, by trying the longest phrase at each position."""
    term_of_phrase = {}
    for term in terms:
        plural = [*term[:-1], PLURALS.get(term[-1], term[-1])]
        term_of_phrase[tuple(map(fold, plural))] = " ".join(term)
    term_of_phrase |= {tuple(map(fold, term)): " ".join(term) for term in terms}
    counts = Counter()
    remaining = tuple(map(fold, text))
    while remaining:
        matches = [remaining[:n] for n in (3, 2, 1) if remaining[:n] in term_of_phrase]
        if matches:
            counts[term_of_phrase[matches[0]]] += 1
            remaining = remaining[len(matches[0]) :]
        else:
            remaining = remaining[1:]
    return counts


@given(
    st.lists(st.lists(words, max_size=12), max_size=4),
    st.lists(
        st.lists(words, min_size=1, max_size=3),
        min_size=1,
        max_size=6,
        unique_by=lambda term: " ".join(term).lower(),
    ),
    st.booleans(),
)
def test_lookup_equals_a_naive_matcher(texts, terms, case_sensitive):
    hits = dqs.terms.lookup(
        map(" ".join, texts), terms=map(" ".join, terms), case_sensitive=case_sensitive
    )
    fold = str if case_sensitive else str.lower
    expected = {
        (row, *hit)
        for row, text in enumerate(texts)
        for hit in naive_lookup(text, terms, fold).items()
    }
    assert set(hits[["Term", "Frequency"]].itertuples()) == expected


def test_a_synonym_counts_for_its_leading_value_and_exclusions_apply(geo, run):
    dqs.value.invalid("geo", "state", "Atlantis")
    dqs.exclusion.add("geo", "AB")
    text = "Tennessee, or TN\nAlberta and Atlantis\nTN\n"
    result = run("terms lookup - --kb geo@draft --domain state --totals", input=text)
    assert result.stdout == "Term,Frequency,Rows\nTN,3,2\n"


def test_a_code_that_spells_a_word_is_found_only_in_capitals():
    text = "It was in a van with abs in Gary, IN, in transit to WA"
    hits = dqs.terms.lookup([text], terms=["IN", "WA", "IT", "ABS", "in transit"], totals=True)
    assert hits["Frequency"].tolist() == [1, 1, 1, 1]
    assert hits["Term"].tolist() == ["ABS", "IN", "in transit", "WA"]


@pytest.mark.parametrize(
    ("terms", "text", "expected"),
    [
        (["C", "C++", "C#"], "C/C++ and c#/C++17", {"C": 1, "C++": 2, "C#": 1}),
        ([".NET", "net"], "On .net. Net weight", {".NET": 1, "net": 1}),
        (["hard disk"], "a hard-disk drive, Hard-Disks, hard - disk", {"hard disk": 2}),
        (["hard-disk drive"], "hard disk drives, hard-disk-drive", {"hard-disk drive": 2}),
        (["log in", "log-in"], "log in, log-in, log-ins", {"log in": 1, "log-in": 2}),
        (["disk", "XX-1", "A-1", "2-3"], "hard-disk XX-1-B, a 1, 2 3, XX 1", {"XX-1": 1}),
        (["İzmir", "Isparta"], "izmir IZMIR İZMİR ısparta", {"İzmir": 3, "Isparta": 1}),
        (["Αθήνα", "Straße"], "ΑΘΗΝΑ STRASSE", {"Αθήνα": 1, "Straße": 1}),
        (["Québec"], "QUEBEC Que\u0301bec", {"Québec": 2}),
        (["rosé", "rose", "côte", "côté"], "rose ROSÉ cote", {"rose": 1, "rosé": 1}),
        (["U.S."], "Tell us.", {}),
        (["UPS"], "The UPS has its ups and downs", {"UPS": 1}),
        (["hard disk"], "hard\u200b disk, hard \u200edisk", {"hard disk": 2}),
        (["bio", "up", "aid"], "BIOS, UPS, AIDS and aids", {"aid": 1}),
        (["window"], "Windows broke\nWindows too. We run Windows", {"window": 2}),
    ],
)
def test_the_ways_of_writing_a_term(terms, text, expected):
    hits = dqs.terms.lookup([text], terms=terms)
    assert dict(zip(hits["Term"], hits["Frequency"], strict=True)) == expected
