"""An abbreviation is a word, and never a slip."""

import pytest

import dqs
from dqs.cleansing.guessing.abbreviations import is_abbreviation_pair
from tests.cleansing.guessing.domains import DEPARTMENTS, judge_of


@pytest.mark.parametrize(
    ("cell", "suggestion"),
    [
        ("S. Sudan", "South Sudan"),
        ("S.Sudan", "South Sudan"),
        ("S SUDAN", "South Sudan"),
        ("R. Congo", "Republic of the Congo"),
        ("E. Guinea", "Equatorial Guinea"),
        ("A. Samoa", "American Samoa"),
        ("Virgin Islands, U.K.", None),
        ("Virgin Islands UK", None),
        ("R.S.A.", None),
    ],
)
def test_an_abbreviation_tells_countries_apart(cell, suggestion):
    [explained] = dqs.explain("reference", "country", cell)
    assert (explained.output, explained.suggestion) == (cell, suggestion)


@pytest.mark.parametrize(
    ("value", "cell"),
    [("Vitamin B complex", "Vitamin C complex"), ("Portland, OR", "Portland, ME")],
)
def test_another_abbreviation_is_another_value(value, cell):
    assert judge_of([value, *DEPARTMENTS]).judge([cell])[0].status == "New"


@pytest.mark.parametrize(
    ("short", "long", "expected"),
    [
        ("nether", "netherlands", True),
        ("isds", "islands", True),
        ("nthrlnds", "netherlands", False),
        ("lands", "islands", False),
        ("12", "123", False),
    ],
)
def test_an_abbreviation_is_the_start_of_a_word_or_a_few_of_its_letters(short, long, expected):
    assert is_abbreviation_pair(short, long) is expected
    assert is_abbreviation_pair(long, short) is expected
