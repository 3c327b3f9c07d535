"""Reading and writing integers and decimals."""

from decimal import Decimal

import pytest
from babel.localedata import locale_identifiers
from babel.numbers import get_decimal_symbol, get_group_symbol

from dqs.valuetypes.numbers.reading import read_number
from tests.valuetypes.verdicts import judged


@pytest.mark.parametrize(
    ("cell", "settings", "output"),
    [
        ("1,234.50", {"type": "decimal"}, "1234.50"),
        ("1.234,50", {"type": "decimal"}, "1234.50"),
        ("1\u202f234,5", {"type": "decimal"}, "1234.5"),
        ("1,23,456", {"type": "integer"}, "123456"),
        ("(12.5)", {"type": "decimal"}, "-12.5"),
        ("−0,234", {"type": "decimal"}, "-0.234"),
        (
            "0.1234567890123456789012345678901",
            {"type": "decimal"},
            "0.1234567890123456789012345678901",
        ),
        ("12.0", {"type": "integer"}, "12"),
        ("1e3", {"type": "integer"}, "1000"),
        ("1,234", {"type": "integer", "locale": "en_US"}, "1234"),
        ("1.234", {"type": "integer", "locale": "de_DE"}, "1234"),
        ("1,234", {"type": "decimal", "locale": "de_DE"}, "1.2340"),
        ("1234.565", {"type": "decimal", "locale": "de_DE", "format": "#,##0.00"}, "1.234,57"),
        ("501", {"type": "integer", "format": "00000"}, "00501"),
        ("2,500", {"type": "decimal", "locale": "fr_FR"}, "2.5000"),
        ("2.5", {"type": "decimal", "locale": "fr_FR"}, "2.5"),
        ("2’500.5", {"type": "decimal", "locale": "de_CH"}, "2500.5"),
        ("٢٬٥٠٠٫٥", {"type": "decimal", "locale": "ar_EG"}, "2500.5"),
        ("\u200e–１２", {"type": "integer"}, "-12"),
        ("2859902", {"type": "integer", "format": "000-0000"}, "285-9902"),
        ("3122859902", {"type": "integer", "format": "(###) ###-####"}, "(312) 285-9902"),
        ("021081234", {"type": "integer", "format": "00000-0000"}, "02108-1234"),
        ("12345678901", {"type": "integer", "format": "000.000.000-00"}, "123.456.789-01"),
        ("0.15", {"type": "decimal", "format": "0%"}, "15%"),
        ("-5", {"type": "decimal", "format": "$#,##0.00;($#,##0.00)"}, "($5.00)"),
        (
            "1234,5",
            {"type": "decimal", "locale": "fr_FR", "format": "#,##0.00 kg"},
            "1\u202f234,50 kg",
        ),
        ("-0.001", {"type": "decimal", "locale": "en_US", "format": "0.00"}, "0.00"),
        ("1234", {"type": "decimal", "locale": "de_DE", "format": "0.00E0"}, "1,23E3"),
    ],
)
def test_a_number_is_written_in_the_domains_one_form(cell, settings, output):
    verdict = judged(cell, **settings)
    assert verdict.output == output
    assert verdict.status == ("Correct" if cell == output else "Corrected")
    assert judged(output, **settings).output == output


@pytest.mark.parametrize(
    ("cell", "settings", "reason", "suggestion"),
    [
        ("1,234", {"type": "decimal"}, "Ambiguous number: 1.234 or 1234", None),
        ("1,23", {"type": "decimal", "locale": "en_US"}, "Not a number", None),
        ("-$1,234.50", {"type": "decimal"}, "Has a currency sign", "-1234.50"),
        ("1.234,50 €", {"type": "decimal"}, "Has a currency sign", "1234.50"),
        ("NaN", {"type": "decimal"}, "Not a number", None),
        ("1_000", {"type": "integer"}, "Not an integer", None),
        ("9.78047E+12", {"type": "integer"}, "Is in scientific notation", "9780470000000"),
        ("12.5", {"type": "integer"}, "Not an integer", None),
        ("2.500", {"type": "decimal", "locale": "fr_FR"}, "Ambiguous number: 2.500 or 2500", None),
        ("2,500", {"type": "integer", "locale": "de_CH"}, "Ambiguous number: 2.500 or 2500", None),
        (
            "21081234",
            {"type": "integer", "format": "00000-0000"},
            "Has too few digits",
            "02108-1234",
        ),
        ("859902", {"type": "integer", "format": "000-0000"}, "Has too few digits", "085-9902"),
        ("128599021", {"type": "integer", "format": "000-0000"}, "Does not fit the format", None),
        ("60411", {"type": "integer", "format": "00000-0000"}, "Does not fit the format", None),
        ("-2859902", {"type": "integer", "format": "000-0000"}, "Does not fit the format", None),
        ("285990.2", {"type": "decimal", "format": "000-0000"}, "Does not fit the format", None),
    ],
)
def test_what_is_not_surely_a_number_is_invalid(cell, settings, reason, suggestion):
    verdict = judged(cell, **settings)
    assert (verdict.output, verdict.status, verdict.confidence) == (cell, "Invalid", 1)
    assert str(verdict.reason) == reason
    assert verdict.suggestion == suggestion


@pytest.mark.parametrize(
    ("cell", "layout"), [("285-9902", "000-0000"), ("15%", "0%"), ("$5.00", "$0.00")]
)
def test_a_number_in_the_domains_own_layout_is_correct(cell, layout):
    assert judged(cell, type="decimal", locale="en_US", format=layout).status == "Correct"


def test_every_locale_reads_its_own_signs_and_guesses_at_no_others():
    for locale in locale_identifiers():
        point, group = get_decimal_symbol(locale), get_group_symbol(locale)
        for sign in ".,":
            expected = {point: {Decimal("2.5")}, group: {2500}}.get(sign, {Decimal("2.5"), 2500})
            assert read_number(f"2{sign}500", locale) == expected, locale
