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


@given(st.text("aEéİẞǰΐᾳᾼῷι \u0301\u0307\u0323\u0345", max_size=6))
def test_a_key_equals_folding_the_decomposed_text(text):
    assert key(text) == " ".join(normalize("NFC", normalize("NFD", text).casefold()).split())


@pytest.mark.parametrize("case_sensitive", [False, True])
def test_writing_a_text_in_ascii_keeps_its_loose_key(case_sensitive):
    assert keys.as_ascii_if_possible("Łódź d’Été") == "Lodz d'Ete"
    for code in range(0x2100):
        text = f"a{chr(code)}."
        plain = keys.as_ascii_if_possible(text)
        assert loose_key(key(plain, case_sensitive)) == loose_key(key(text, case_sensitive))
