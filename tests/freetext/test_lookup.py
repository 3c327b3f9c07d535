from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dqs

PLURALS = {"cat": "cats", "mouse": "mice", "Cat": "Cats"}
words = st.sampled_from([*PLURALS, *PLURALS.values(), "news", ","])


def naive(text, terms, fold):
    phrases = {tuple(map(fold, [*t[:-1], PLURALS.get(t[-1], t[-1])])): " ".join(t) for t in terms}
    phrases |= {tuple(map(fold, term)): " ".join(term) for term in terms}
    found, rest = Counter(), list(map(fold, text))
    while rest:
        length = next((n for n in (3, 2, 1) if n <= len(rest) and tuple(rest[:n]) in phrases), 0)
        found.update([phrases[tuple(rest[:length])]] if length else [])
        rest = rest[length or 1 :]
    return found


@given(
    st.lists(st.lists(words, max_size=12), max_size=4),
    st.lists(
        st.lists(words, min_size=1, max_size=3),
        min_size=1,
        max_size=6,
        unique_by=lambda t: " ".join(t).lower(),
    ),
    st.booleans(),
)
def test_lookup_equals_a_naive_matcher(texts, terms, case_sensitive):
    found = dqs.terms.lookup(
        map(" ".join, texts), terms=map(" ".join, terms), case_sensitive=case_sensitive
    )
    fold = str if case_sensitive else str.lower
    expected = {
        (row, *hit) for row, text in enumerate(texts) for hit in naive(text, terms, fold).items()
    }
    assert set(found[["Term", "Frequency"]].itertuples()) == expected


def test_each_line_has_the_rows_own_columns_and_index():
    notes = pd.DataFrame(
        {"n": [1, 2], "note": [None, "Wheels, wheel, C++ and the bell's tone"]}, ["a", "b"]
    )
    found = dqs.terms.lookup(notes, "note", terms=["Wheel", "bell", "C", "C++", "heel"])
    assert found[["Term", "Frequency", "n"]].to_records().tolist() == [
        ("b", "bell", 1, 2),
        ("b", "C++", 1, 2),
        ("b", "Wheel", 2, 2),
    ]


def test_a_synonym_counts_for_its_leading_value_and_exclusions_apply(geo, run):
    dqs.value.invalid("geo", "state", "Atlantis")
    dqs.exclusion.add("geo", "AB")
    text = "Tennessee, or TN\nAlberta and Atlantis\nTN\n"
    result = run("terms lookup - --kb geo@draft --domain state --totals", input=text)
    assert result.stdout == "Term,Frequency,Rows\nTN,3,2\n"


def test_a_code_that_spells_a_word_is_found_only_in_capitals():
    text = "It was in a van with abs in Gary, IN, in transit to WA"
    found = dqs.terms.lookup([text], terms=["IN", "WA", "IT", "ABS", "in transit"], totals=True)
    assert found["Frequency"].tolist() == [1, 1, 1, 1]
    assert found["Term"].tolist() == ["ABS", "IN", "in transit", "WA"]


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
    found = dqs.terms.lookup([text], terms=terms)
    assert dict(zip(found["Term"], found["Frequency"], strict=True)) == expected


def test_a_list_of_terms_is_never_written(run):
    Path("terms.txt").write_text("bell\n")
    for line in "lookup - --terms", "extract - --exclude":
        assert "never writes" in run(f"terms {line} terms.txt -o terms.txt --overwrite", 1).stderr


def test_what_was_taken_for_a_header_is_said(run):
    Path("terms.txt").write_text("bell\n")
    for name in "in.csv", "in.log":
        Path(name).write_text("a bell\nthe bell\n")
    assert "'a bell' for the header" in run("terms lookup in.csv --terms terms.txt").stderr
    assert "2 hits" in run("terms lookup in.log --terms terms.txt").stderr


def test_a_text_file_has_no_header_and_a_folder_a_row_for_each_file(run):
    Path("terms.txt").write_text("café\n", "utf-8")
    Path("docs/sub").mkdir(parents=True)
    Path("docs/sub/b.txt").write_bytes('"Café", he said\r\n\r\ncafés\r\n\r\n'.encode("cp1252"))
    Path("docs/a.md").write_text("café", "utf-16")
    Path("docs/.hidden").write_bytes(b"caf\xc3\xa9")
    lines = run("terms lookup docs/sub/b.txt --terms terms.txt").stdout
    assert lines == 'Term,Frequency,Text\ncafé,1,"""Café"", he said"\ncafé,1,cafés\n'
    found = dqs.terms.lookup("docs", terms="terms.txt")
    assert found[["Key", "Frequency"]].to_numpy().tolist() == [["/a.md", 1], ["/sub/b.txt", 2]]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("--column note", "either --terms"),
        ("--column note --terms in.csv", "--header or --no-header"),
        ("--column note --terms in.csv --terms-column note", "two columns 'Term'"),
    ],
)
def test_mistakes(run, options, complaint):
    Path("in.csv").write_text("note,term\na,b\n")
    assert complaint in run(f"terms lookup in.csv {options}", 1).stderr
