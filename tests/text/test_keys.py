import re
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dqs.text import keys
from dqs.text.keys import key, loose_key


@pytest.mark.parametrize(
    ("first", "second"),
    [("New  York", " new\u00a0york\n"), ("Que\u0301bec", "QUÉBEC"), ("Straße", "STRASSE")],
)
def test_spellings_of_one_value_share_a_key(first, second):
    assert key(first) == key(second)


def test_case_can_matter():
    assert key("mW ", case_sensitive=True) == "mW"


@pytest.mark.parametrize(
    ("first", "second"), [("Québec", "Quebec"), ("N.Y.", "NY"), ("Łódź", "Lodz"), ("d’A", "d'A")]
)
def test_loose_keys_overlook_accents_and_periods(first, second):
    assert key(first) != key(second)
    assert loose_key(key(first)) == loose_key(key(second))


@pytest.mark.parametrize(
    ("first", "second"), [("C#", "C"), ("1.5", "15"), ("N/A", "NA"), ("мой", "мои"), ("が", "か")]
)
def test_loose_keys_overlook_nothing_else(first, second):
    assert loose_key(key(first)) != loose_key(key(second))


@given(st.text("aéøйά’ \u0301\u0323\u200b", max_size=8).map(key))
def test_removing_accents_equals_its_slow_twin(text):
    replaced = normalize("NFD", text).translate(keys._LOOSE_REPLACEMENTS)
    bare = re.sub(r"(?<=[A-Za-z\u0370-\u03ff])[\u0300-\u036f]+", "", replaced)
    assert keys.without_accents(text) == " ".join(normalize("NFC", bare).split())
