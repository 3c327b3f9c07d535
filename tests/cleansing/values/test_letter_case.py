"""Upper, lower and title case."""

import pytest

from dqs.cleansing.values.judge import Judge
from dqs.cleansing.values.letter_case import recase
from dqs.knowledge.records import Domain, Relation, Settings


@pytest.mark.parametrize(
    "text", ["Mary McCarthy", "Henry Ford III", "Acme LLC", "Apt 4B", "LaSalle", "van Dyke", "東京"]
)
def test_a_text_that_is_not_in_one_case_keeps_its_own(text):
    assert recase(text, "title") == text


@pytest.mark.parametrize(
    "title",
    [
        "Mary McCarthy",
        "Henry Ford III",
        "Acme LLC",
        "47th St NW",
        "Mary's D'Artagnan-Smith",
        "The 1990s",
        "İzmir Diyarbakır",
        "IJssel",
        "Xi Wang",
        "Mc Donald",
        "Οδος Ως",
        "Ростов-На-Дону",
        "Jose\u0301 Nun\u0303ez",
    ],
)
def test_a_text_in_one_case_gets_title_case(title):
    assert recase(recase(title, "upper"), "title") == title
    assert recase(recase(title, "lower"), "title") in (title, title.replace("İ", "I"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("APT 4B, BBC LTD", "Apt 4B, BBC Ltd"),
        ("AT&T STORE", "AT&T Store"),
        ("ALBANY, NY", "Albany, NY"),
        ("MADE IN GARY IN 46402", "Made In Gary IN 46402"),
        ("SIEMENS AG", "Siemens AG"),
        ("HENRY VI", "Henry VI"),
        ("syrup 5 ml", "Syrup 5 ml"),
        ("ask ann@example.com", "Ask ann@example.com"),
        ("see www.example.com/a", "See www.example.com/a"),
    ],
)
def test_codes_units_and_addresses_keep_their_case(text, expected):
    assert recase(text, "title") == expected


def test_the_micro_sign_does_not_become_an_m():
    assert recase("5 \u00b5g", "upper") == "5 \u00b5G"


@pytest.mark.parametrize(
    ("text", "case", "locale", "expected"),
    [
        ("İSTANBUL AIRPORT", "lower", None, "istanbul airport"),
        ("ISPARTA KADIKÖY", "title", "tr_TR", "Isparta Kadıköy"),
        ("izmir", "upper", "tr", "İZMİR"),
        ("ǆep", "title", None, "ǅep"),
        ("თბილისი", "title", None, "თბილისი"),
    ],
)
def test_letters_are_recased_as_their_language_does_it(text, case, locale, expected):
    assert recase(text, case, locale) == expected


def test_a_replacement_does_not_make_a_cell_look_mixed():
    domain = Domain("d", Settings(format="title"), relations=(Relation("Street", "St."),))
    assert Judge(domain).judge(["12 MAIN STREET"])[0].output == "12 Main St."
