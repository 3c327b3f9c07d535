from datetime import date, datetime
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from babel.localedata import locale_identifiers
from babel.numbers import get_decimal_symbol, get_group_symbol
from hypothesis import given
from hypothesis import strategies as st

import dqs
from dqs.cleansing.plan import Compiled, Plan
from dqs.cleansing.values.judge import Judge
from dqs.knowledge.records import Domain, KnowledgeBase, Settings
from dqs.knowledge.settings import checked_settings, stored_settings
from dqs.valuetypes.numbers import read_number


def judged(cell, type, locale=None, format=None):
    return Judge(Domain("d", Settings(type=type, locale=locale, format=format))).judge([cell])[0]


@pytest.mark.parametrize(
    ("cell", "settings", "output"),
    [
        ("1,234.50", ["decimal"], "1234.50"),
        ("1.234,50", ["decimal"], "1234.50"),
        ("1\u202f234,5", ["decimal"], "1234.5"),
        ("1,23,456", ["integer"], "123456"),
        ("(12.5)", ["decimal"], "-12.5"),
        ("−0,234", ["decimal"], "-0.234"),
        ("0.1234567890123456789012345678901", ["decimal"], "0.1234567890123456789012345678901"),
        ("12.0", ["integer"], "12"),
        ("1e3", ["integer"], "1000"),
        ("1,234", ["integer", "en_US"], "1234"),
        ("1.234", ["integer", "de_DE"], "1234"),
        ("1,234", ["decimal", "de_DE"], "1.2340"),
        ("1234.565", ["decimal", "de_DE", "#,##0.00"], "1.234,57"),
        ("501", ["integer", None, "00000"], "00501"),
        ("2,500", ["decimal", "fr_FR"], "2.5000"),
        ("2.5", ["decimal", "fr_FR"], "2.5"),
        ("2’500.5", ["decimal", "de_CH"], "2500.5"),
        ("٢٬٥٠٠٫٥", ["decimal", "ar_EG"], "2500.5"),
        ("\u200e–１２", ["integer"], "-12"),
        ("2859902", ["integer", None, "000-0000"], "285-9902"),
        ("3122859902", ["integer", None, "(###) ###-####"], "(312) 285-9902"),
        ("021081234", ["integer", None, "00000-0000"], "02108-1234"),
        ("12345678901", ["integer", None, "000.000.000-00"], "123.456.789-01"),
        ("0.15", ["decimal", None, "0%"], "15%"),
        ("-5", ["decimal", None, "$#,##0.00;($#,##0.00)"], "($5.00)"),
        ("1234,5", ["decimal", "fr_FR", "#,##0.00 kg"], "1\u202f234,50 kg"),
        ("-0.001", ["decimal", "en_US", "0.00"], "0.00"),
        ("1234", ["decimal", "de_DE", "0.00E0"], "1,23E3"),
        ("20240304T000000", ["date", "en_GB"], "2024-03-04"),
        ("2024–03–04", ["date"], "2024-03-04"),
        ("２０２４年３月４日", ["date", "ja_JP"], "2024-03-04"),
        ("15.03.2024", ["date", "sv_SE"], "2024-03-15"),
        ("15 April 2019", ["date", "en_US"], "2019-04-15"),
        ("31 Jan 2024", ["date"], "2024-01-31"),
        ("January 31st, 2024", ["date"], "2024-01-31"),
        ("31.01.2024", ["date"], "2024-01-31"),
        ("1/31/2024 00:00", ["date"], "2024-01-31"),
        ("04/04/2024", ["date"], "2024-04-04"),
        ("Mon, 4 Mar 2024", ["date"], "2024-03-04"),
        ("1er fevrier 2024", ["date", "fr_FR"], "2024-02-01"),
        ("45322", ["date"], "2024-01-31"),
        ("20240131", ["date"], "2024-01-31"),
        ("03/04/2024", ["date", "en_US"], "2024-03-04"),
        ("03/04/2024", ["date", "en_GB"], "2024-04-03"),
        ("2024/03/04", ["date", "en_GB"], "2024-03-04"),
        ("3. März 2024", ["date", "de_DE"], "2024-03-03"),
        ("2024-03-04", ["date", None, "DD.MM.YYYY"], "04.03.2024"),
        ("2024-03-04", ["date", None, "%d %b %Y"], "04 Mar 2024"),
    ],
)
def test_what_is_read(cell, settings, output):
    verdict = judged(cell, *settings)
    assert (verdict.output, verdict.status) == (
        output,
        "Correct" if cell == output else "Corrected",
    )
    assert judged(output, *settings).output == output


@pytest.mark.parametrize(
    ("cell", "settings", "reason", "suggestion"),
    [
        ("1,234", ["decimal"], "Ambiguous number: 1.234 or 1234", None),
        ("1,23", ["decimal", "en_US"], "Not a number", None),
        ("-$1,234.50", ["decimal"], "Has a currency sign", "-1234.50"),
        ("1.234,50 €", ["decimal"], "Has a currency sign", "1234.50"),
        ("1/1/0024", ["date"], "Not a date", None),
        ("1/1/202", ["date"], "Not a date", None),
        ("Fri, 4 Mar 2024", ["date"], "Has another day of the week", "2024-03-04"),
        ("NaN", ["decimal"], "Not a number", None),
        ("1_000", ["integer"], "Not an integer", None),
        ("12.5", ["integer"], "Not an integer", None),
        ("03/04/2024", ["date"], "Ambiguous date: 2024-03-04 or 2024-04-03", None),
        ("31/01/24", ["date", "en_GB"], "Year has two digits", "2024-01-31"),
        ("2024-01-31 09:30", ["date"], "Has a time of day", "2024-01-31"),
        ("2024-02-30", ["date"], "Not a date", None),
        ("March 2024", ["date"], "Not a date", None),
        ("12345", ["date"], "Not a date", None),
        ("Sat March 2024", ["date"], "Not a date", None),
        ("4/3/2567", ["date", "th_TH"], "Not a date", None),
        ("2.500", ["decimal", "fr_FR"], "Ambiguous number: 2.500 or 2500", None),
        ("2,500", ["integer", "de_CH"], "Ambiguous number: 2.500 or 2500", None),
        ("04.03.2024", ["date", "sv_SE"], "Ambiguous date: 2024-03-04 or 2024-04-03", None),
        ("15/4/2019", ["date", "en_US"], "Has the day before the month", "2019-04-15"),
        ("4/15/2019 00:00", ["date", "en_GB"], "Has the month before the day", "2019-04-15"),
        ("2019/15/04", ["date"], "Not a date", None),
        ("31524", ["date"], "Ambiguous date: 1986-04-22 or 2024-03-15 or 2024-05-31", None),
        ("31224", ["date"], "Ambiguous date: 1985-06-26 or 2024-03-12 or 2024-12-03", None),
        ("21081234", ["integer", None, "00000-0000"], "Has too few digits", "02108-1234"),
        ("859902", ["integer", None, "000-0000"], "Has too few digits", "085-9902"),
        ("128599021", ["integer", None, "000-0000"], "Does not fit the format", None),
        ("60411", ["integer", None, "00000-0000"], "Does not fit the format", None),
        ("-2859902", ["integer", None, "000-0000"], "Does not fit the format", None),
        ("285990.2", ["decimal", None, "000-0000"], "Does not fit the format", None),
    ],
)
def test_what_is_invalid(cell, settings, reason, suggestion):
    assert judged(cell, *settings).for_result() == (cell, "Invalid", 1, reason, suggestion)


@given(
    st.text("0123456789.,/- ", max_size=10),
    st.sampled_from(["integer", "decimal", "date"]),
    st.sampled_from([None, "en_US", "de_DE", "fr_FR"]),
)
def test_cleansing_an_output_changes_nothing_more(cell, type, locale):
    output = judged(cell, type, locale).output
    assert judged(output, type, locale).output == output


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"type": "date", "locale": "xx"}, "Unknown locale"),
        ({"type": "date", "format": "upper"}, "no layout"),
        ({"type": "decimal", "format": "upper"}, "no layout"),
        ({"type": "date", "locale": "en-US", "format": "dd/mm/yyyy"}, "read as something else"),
        ({"type": "decimal", "format": "# ##0,00"}, "no layout"),
        ({"type": "decimal", "format": "#.##0,00"}, "no layout"),
        ({"type": "decimal", "format": "0 000.00"}, "no layout"),
        ({"type": "decimal", "format": "#,##0,"}, "no layout"),
        ({"type": "decimal", "format": "0.00_);[Red](0.00)"}, "no layout"),
        ({"type": "decimal", "format": "0,00"}, "read as something else"),
        ({"type": "decimal", "format": "0;0"}, "read as something else"),
        ({"format": "0.00"}, "upper, lower, title"),
    ],
)
def test_unsound_settings_are_refused(geo, settings, complaint):
    with pytest.raises(dqs.DqsError, match=complaint):
        dqs.domain.create("geo", "d", **settings)


@pytest.mark.parametrize(
    ("cell", "layout"), [("285-9902", "000-0000"), ("15%", "0%"), ("$5.00", "$0.00")]
)
def test_a_number_in_the_domains_own_layout_is_correct(cell, layout):
    assert judged(cell, "decimal", "en_US", layout).status == "Correct"


def test_every_locale_reads_its_own_signs_and_guesses_at_no_others():
    for locale in locale_identifiers():
        point, group = get_decimal_symbol(locale), get_group_symbol(locale)
        for sign in ".,":
            expected = {point: {Decimal("2.5")}, group: {2500}}.get(sign, {Decimal("2.5"), 2500})
            assert read_number(f"2{sign}500", locale) == expected, locale


@pytest.mark.parametrize("locale", ["sv_SE", "ja_JP", "zh_CN", "ko_KR", "hu_HU", "lt_LT", "en_ZA"])
def test_a_locale_that_puts_the_year_first_does_not_order_day_and_month(locale):
    assert str(judged("04/03/2024", "date", locale).reason).startswith("Ambiguous date")
    assert judged("2024/03/04", "date", locale).output == "2024-03-04"


def test_day_numbers_count_from_the_sources_date_system():
    kb = KnowledgeBase(domains=(Domain("day", Settings(type="date")),))
    plan = Plan(Compiled(kb), {"x": "day"})
    outputs = [
        plan.in_date_system(year).judges["x"].judge(["45322"])[0][0] for year in (1900, 1904)
    ]
    assert outputs == ["2024-01-31", "2028-02-01"]


def test_a_stored_layout_that_is_unsound_changes_no_cell_and_blocks_no_other_edit():
    stored = stored_settings({"type": "decimal", "format": "# ##0,00"})
    assert checked_settings(stored, {"required": True}).required
    [verdict] = Judge(Domain("d", stored)).judge(["1234.5"])
    assert verdict.for_result()[:4] == ("1234.5", "Invalid", 1, "Does not fit the format")


@pytest.fixture
def kb(geo):
    dqs.domain.create("geo", "amount", type="decimal", locale="de_DE")
    dqs.value.placeholder("geo", "amount", "-999")
    dqs.domain.create("geo", "day", type="date", format="dd.mm.yyyy")
    dqs.value.correct("geo", "day", "1900-01-01", "2000-01-01")
    return "geo@draft"


def test_a_typed_cell_skips_the_locale(kb):
    frame = pd.DataFrame({"x": [1.234, "1.234", -999.0, "-999,0"]})
    outputs = dqs.cleanse(frame, kb, {"x": "amount"})["x_Output"]
    assert outputs.tolist() == ["1.2340", "1234", "", ""]


def test_data_only_keeps_a_matching_type(kb, run):
    columns = {"a": [Decimal("1.234"), Decimal(-999)], "d": [date(2024, 3, 4), date(1900, 1, 1)]}
    pq.write_table(pa.table(columns | {"t": ["4 Mar 2024", None]}), "in.parquet")
    maps = "--map a=amount --map d=day --map t=day"
    run(f"cleanse in.parquet --kb {kb} {maps} --data-only -o out.parquet")
    assert pq.read_table("out.parquet").to_pydict() == {
        "a": [Decimal("1.234"), None],
        "d": [date(2024, 3, 4), date(2000, 1, 1)],
        "t": ["04.03.2024", None],
    }
    frame = pd.DataFrame({"a": [1.5, 2.0], "d": [datetime(1900, 1, 1), None]})
    result = dqs.cleanse(frame, kb, {"a": "amount", "d": "day"}, data_only=True)
    assert (result["a"].dtype, result["d"][0]) == ("float64", datetime(2000, 1, 1))
