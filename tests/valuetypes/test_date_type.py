"""Reading and writing dates."""

import pytest

from dqs.cleansing.judges import Judges
from dqs.cleansing.plan import Plan
from dqs.knowledge.records import Domain, KnowledgeBase, Settings
from tests.valuetypes.verdicts import judged


@pytest.mark.parametrize(
    ("cell", "settings", "output"),
    [
        ("20240304T000000", {"locale": "en_GB"}, "2024-03-04"),
        ("2024–03–04", {}, "2024-03-04"),
        ("２０２４年３月４日", {"locale": "ja_JP"}, "2024-03-04"),
        ("15.03.2024", {"locale": "sv_SE"}, "2024-03-15"),
        ("15 April 2019", {"locale": "en_US"}, "2019-04-15"),
        ("31 Jan 2024", {}, "2024-01-31"),
        ("January 31st, 2024", {}, "2024-01-31"),
        ("31.01.2024", {}, "2024-01-31"),
        ("1/31/2024 00:00", {}, "2024-01-31"),
        ("04/04/2024", {}, "2024-04-04"),
        ("Mon, 4 Mar 2024", {}, "2024-03-04"),
        ("1er fevrier 2024", {"locale": "fr_FR"}, "2024-02-01"),
        ("45322", {}, "2024-01-31"),
        ("20240131", {}, "2024-01-31"),
        ("03/04/2024", {"locale": "en_US"}, "2024-03-04"),
        ("03/04/2024", {"locale": "en_GB"}, "2024-04-03"),
        ("2024/03/04", {"locale": "en_GB"}, "2024-03-04"),
        ("3. März 2024", {"locale": "de_DE"}, "2024-03-03"),
        ("2024-03-04", {"format": "DD.MM.YYYY"}, "04.03.2024"),
        ("2024-03-04", {"format": "%d %b %Y"}, "04 Mar 2024"),
    ],
)
def test_a_date_is_written_in_the_domains_one_form(cell, settings, output):
    verdict = judged(cell, type="date", **settings)
    assert verdict.output == output
    assert verdict.status == ("Correct" if cell == output else "Corrected")
    assert judged(output, type="date", **settings).output == output


@pytest.mark.parametrize(
    ("cell", "settings", "reason", "suggestion"),
    [
        ("1/1/0024", {}, "Not a date", None),
        ("1/1/202", {}, "Not a date", None),
        ("Fri, 4 Mar 2024", {}, "Has another day of the week", "2024-03-04"),
        ("03/04/2024", {}, "Ambiguous date: 2024-03-04 or 2024-04-03", None),
        ("31/01/24", {"locale": "en_GB"}, "Year has two digits", "2024-01-31"),
        ("2024-01-31 09:30", {}, "Has a time of day", "2024-01-31"),
        ("2024-02-30", {}, "Not a date", None),
        ("March 2024", {}, "Not a date", None),
        ("12345", {}, "Not a date", None),
        ("Sat March 2024", {}, "Not a date", None),
        ("4/3/2567", {"locale": "th_TH"}, "Not a date", None),
        ("04.03.2024", {"locale": "sv_SE"}, "Ambiguous date: 2024-03-04 or 2024-04-03", None),
        ("15/4/2019", {"locale": "en_US"}, "Has the day before the month", "2019-04-15"),
        ("4/15/2019 00:00", {"locale": "en_GB"}, "Has the month before the day", "2019-04-15"),
        ("2019/15/04", {}, "Not a date", None),
        ("31524", {}, "Ambiguous date: 1986-04-22 or 2024-03-15 or 2024-05-31", None),
        ("31224", {}, "Ambiguous date: 1985-06-26 or 2024-03-12 or 2024-12-03", None),
    ],
)
def test_what_is_not_surely_a_date_is_invalid(cell, settings, reason, suggestion):
    verdict = judged(cell, type="date", **settings)
    assert (verdict.output, verdict.status, verdict.confidence) == (cell, "Invalid", 1)
    assert str(verdict.reason) == reason
    assert verdict.suggestion == suggestion


@pytest.mark.parametrize("locale", ["sv_SE", "ja_JP", "zh_CN", "ko_KR", "hu_HU", "lt_LT", "en_ZA"])
def test_a_locale_that_puts_the_year_first_does_not_order_day_and_month(locale):
    assert str(judged("04/03/2024", type="date", locale=locale).reason).startswith("Ambiguous date")
    assert judged("2024/03/04", type="date", locale=locale).output == "2024-03-04"


def test_day_numbers_count_from_the_sources_date_system():
    kb = KnowledgeBase(domains=(Domain("day", Settings(type="date")),))
    plan = Plan(Judges(kb), {"x": "day"})
    outputs = [
        plan.in_date_system(year).judges["x"].judge(["45322"])[0].output for year in (1900, 1904)
    ]
    assert outputs == ["2024-01-31", "2028-02-01"]
