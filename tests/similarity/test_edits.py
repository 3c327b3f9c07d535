import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from dqs.similarity import EDIT_TYPES, Edit, name_edits

words = st.text("abé😀 ", max_size=11)
TYPOS_OF_BOSTON = {
    "swapped": "botson",
    "doubled": "bosston",
    "punctuation": "bos-ton",
    "other vowel": "bostan",
    "like sound": "bozton",
    "neighbouring key": "bosron",
    "other letter": "bosmon",
    "missing vowel": "bostn",
    "missing letter": "boson",
    "extra vowel": "bostoin",
    "extra key": "bostron",
    "extra letter": "bosmton",
}
EXAMPLES = {edit_type: ("boston", typo) for edit_type, typo in TYPOS_OF_BOSTON.items()}
EXAMPLES["undoubled"] = "dallas", "dalas"


@given(words, words)
def test_every_edit_is_named(meant, typed):
    distance = OSA.distance(meant, typed)
    assert len(name_edits(meant, typed, distance)) == distance


@pytest.mark.parametrize("edit_type", EDIT_TYPES)
def test_each_type_of_edit_is_recognised(edit_type):
    meant, typed = EXAMPLES[edit_type]
    assert name_edits(meant, typed, 1) == [Edit(type=edit_type, place="middle")]


@pytest.mark.parametrize(
    ("typed", "place"),
    [("ew york", "start"), ("new ork", "start"), ("new yrk", "middle"), ("ne york", "end")],
)
def test_the_place_of_an_edit_is_within_its_word(typed, place):
    [edit] = name_edits("new york", typed, 1)
    assert edit.place == place
