"""What holds for any text: it settles in one pass, and loses no digit and no word."""

import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dqs.valuetypes.addresses.usps.address_type import UsAddressType, standardized
from dqs.valuetypes.protocol import TypeOptions

ADDRESS_TYPE = UsAddressType(TypeOptions())

ABBREVIATIONS = {
    "APARTMENT": "APT",
    "AVENUE": "AVE",
    "COURT": "CT",
    "FLOOR": "FL",
    "HIGHWAY": "HWY",
    "HILL": "HL",
    "NORTH": "N",
    "ROAD": "RD",
    "SOUTH": "S",
    "STREET": "ST",
    "SUITE": "STE",
}
WORDS = [word.title() for word in ABBREVIATIONS]
WORDS += re.findall(r"\S+", "12 5 1/2 12B 5th 60601 Second Main Oak Dr. County Box A of and Tower")
WORDS += ["NW", "Chicago", "Washington", "IL", "#", "&", ",", "\n"]
# These are joined to their neighbours, or have more than one standard form.
AWKWARD_WORDS = ["St", "E", "West", "P.O.", "No", "Apt4", "1.5", "1,200", "-", ".", "(", "é", "½"]


def addresses(words):
    house_numbers = st.sampled_from(["", "100 ", "7 "])
    return st.builds(str.__add__, house_numbers, st.lists(st.sampled_from(words)).map(" ".join))


any_texts = st.one_of(addresses(WORDS), addresses(WORDS + AWKWARD_WORDS), st.text())


@given(any_texts)
def test_a_second_pass_changes_nothing(text):
    if value := ADDRESS_TYPE.read(text).value:
        assert ADDRESS_TYPE.read(value).value == value


@given(any_texts)
def test_the_numbers_stay_the_same_and_in_order(text):
    if written := ADDRESS_TYPE.read(text).likeliest:
        assert re.findall("[0-9]+", written) == re.findall("[0-9]+", text)


@given(addresses(WORDS))
def test_each_word_is_kept_or_abbreviated_in_its_place(text):
    if written := ADDRESS_TYPE.read(text).likeliest:
        words = re.findall(r"\w+", text.upper())
        for before, after in zip(words, re.findall(r"\w+", written), strict=True):
            assert after in (before, ABBREVIATIONS.get(before))


@given(any_texts)
def test_every_cut_keeps_every_letter_and_digit_in_order(text):
    for cut in ADDRESS_TYPE.cuts(text):
        pieces = [cut.opening, *cut.later_pieces] if cut.opening else cut.later_pieces
        kept = "".join(text[start:end] for start, end in pieces)
        assert re.findall(r"\w", kept) == re.findall(r"\w", text)


@given(st.integers(0, 99_999), addresses(WORDS + AWKWARD_WORDS))
def test_remembering_a_street_gives_what_reading_it_afresh_does(number, street):
    text = f"{number} {street}".strip()
    assert ADDRESS_TYPE.read(text) == standardized(text)


@pytest.mark.parametrize("name", ["Lake Cook", "Ford Focus", "Main Street"])
def test_remembering_a_street_holds_for_counts_years_and_other_numbers(name):
    for number in 2, 99, 100, 1899, 1900, 2019, 2099, 2100, 20190:
        text = f"{number} {name}"
        assert ADDRESS_TYPE.read(text) == standardized(text)


def test_a_job_with_other_domains_does_not_import_the_type():
    code = """
import sys, pandas, dqs
dqs.cleanse(pandas.DataFrame({"x": ["1 Main Street"]}), "reference", {"x": "street"})
sys.exit(any("addresses.usps" in module for module in sys.modules))
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
