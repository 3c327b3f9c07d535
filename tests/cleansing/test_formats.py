import pytest

from dqs.cleansing.formats import recase
from dqs.cleansing.judge import Judge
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
        "Οδος Ως",
        "Ростов-На-Дону",
        "Jose\u0301 Nun\u0303ez",
    ],
)
def test_a_text_in_one_case_gets_title_case(title):
    assert recase(recase(title, "upper"), "title") == title
    assert recase(recase(title, "lower"), "title") in (title, title.replace("İ", "I"))


def test_capitals_that_spell_no_word_stay():
    assert recase("APT 4B, BBC LTD", "title") == "Apt 4B, BBC Ltd"


@pytest.mark.parametrize(
    ("text", "format", "locale", "expected"),
    [
        ("İSTANBUL AIRPORT", "lower", None, "istanbul airport"),
        ("ISPARTA KADIKÖY", "title", "tr_TR", "Isparta Kadıköy"),
        ("izmir", "upper", "tr", "İZMİR"),
        ("ǆep", "title", None, "ǅep"),
        ("თბილისი", "title", None, "თბილისი"),
    ],
)
def test_letters_keep_their_own_pairs(text, format, locale, expected):
    assert recase(text, format, locale) == expected


def test_a_replacement_does_not_make_a_cell_look_mixed():
    domain = Domain("d", Settings(format="title"), relations=(Relation("Street", "St."),))
    assert Judge(domain).judge(["12 MAIN STREET"])[0].output == "12 Main St."
