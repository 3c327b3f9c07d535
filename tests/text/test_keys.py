import pytest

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
