import pytest
from hypothesis import given

from dqs.text.tidying import keyboard_signs, tidy
from tests import strategies


@pytest.mark.parametrize("hidden", "\u00ad\u200b\u200c\u200d\u200e\u202a\u2060\u2069\ufe0f\ufeff")
def test_hidden_characters_go_wherever_they_stand(hidden):
    assert tidy(f"{hidden} 02{hidden}108{hidden}") == "02108"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("K1A\u00a00B1", "K1A 0B1"),
        ("ＵＳＡ\u3000１－２", "USA 1-2"),
        ("02108\u20111234", "02108-1234"),
        ("02108\x00\x1a", "02108"),
        ("\u200fישראל\u200f", "ישראל"),
        ("东京（１）\u200b", "东京（1）"),
    ],
)
def test_odd_spaces_wide_letters_and_controls_are_tidied(text, expected):
    assert tidy(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "می\u200cخواهم",
        "क्\u200dष",
        "അവന്\u200d",
        "ภาษา\u200bไทย",
        "שלום \u200eC++\u200e עולם",
        "👩🏽\u200d💻",
        "❤\ufe0f\u200d🔥",
        "1\ufe0f\u20e3",
        "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
        "葛\U000e0100城",
        "山田\u3000太郎，",
        "1990–1995 “m²” ½",
        "a\tb\nc",
    ],
)
def test_characters_that_a_script_an_emoji_or_prose_needs_are_kept(text):
    assert tidy(text) == text


def test_typographic_signs_become_those_of_a_keyboard():
    assert keyboard_signs("𝐔𝐒 1–2 −3 O’B ﬁ ｶﾞ 1ー2 m²") == "US 1-2 -3 O'B fi ガ 1-2 m²"


@given(strategies.texts)
def test_a_tidy_text_stays_as_it_is(text):
    assert tidy(tidy(text)) == tidy(text)
