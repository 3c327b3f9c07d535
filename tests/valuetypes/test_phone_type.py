"""The type `phone`: what it repairs, what it only suggests, and that it never alters a number."""

import re

import phonenumbers
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.valuetypes.verdicts import judged

SEVERAL = "Has more than one phone number"
NO_PLUS = "Has no + before its country code"
ABROAD = "Is written as in another country"
NO_REGION = "Has no country code, and no region to read it by"


def phone(cell, region="US", format=None):
    return judged(cell, type="phone", region=region, format=format)


@pytest.mark.parametrize(
    "cell",
    [
        "312-424-6200",
        "(312)\n424-6200",
        "312.424.6200",
        "312/424-6200",
        "312)424-6200",
        "312–424–6200.",
        "1 (312) 424 6200",
        "(+1) 312 424 6200",
        "tel:+1-312-424-6200",
        "3124246200.0",
        "٣١٢٤٢٤٦٢٠٠",
        "３１２４２４６２００",
    ],
)
def test_a_number_is_read_however_it_is_laid_out(cell):
    verdict = phone(cell)
    assert (verdict.status, verdict.output) == ("Corrected", "+13124246200")


@pytest.mark.parametrize(
    ("format", "output"),
    [
        ("e164", "+13124246200 ext. 12"),
        ("national", "(312) 424-6200 ext. 12"),
        ("international", "+1 312-424-6200 ext. 12"),
    ],
)
def test_each_format_keeps_the_extension(format, output):
    assert phone("3124246200x12", format=format).output == output


@pytest.mark.parametrize(
    "extension",
    ["x012", " X 012", " Ext. 012", ", extension 012", " (ext 012)", " #012", ";ext=012"],
)
def test_an_extension_is_read_in_its_usual_spellings(extension):
    assert phone(f"312-424-6200{extension}").output == "+13124246200 ext. 012"


@pytest.mark.parametrize(
    ("region", "cell", "output"),
    [
        ("US", "011 44 20 7946 0958", "+442079460958"),
        ("US", "312-555-0100", "+13125550100"),
        (None, "+44 (0)20 7946 0958", "+442079460958"),
        ("GB", "020 7946 0958", "+442079460958"),
        ("DE", "0044 20 7946 0958", "+442079460958"),
        ("DE", "030/1234567", "+49301234567"),
        ("DE", "301234567.0", "301234567.0"),
        ("FR", "01/23/45/67/89", "+33123456789"),
        ("IT", "02 3661 8300", "+390236618300"),
        ("US", "+354 410 1234", "+3544101234"),
        ("US", "+4420 7946 0958", "+442079460958"),
        ("DE", "033203 1234567", "+49332031234567"),
        ("US", "1800 356 9377", "+18003569377"),
        ("GB", "0207 946 0958", "+442079460958"),
        ("ES", "612 345 678", "+34612345678"),
        ("IT", "347 1234567", "+393471234567"),
        ("IN", "98765 43210", "+919876543210"),
        ("RU", "8 (495) 123-45-67", "+74951234567"),
    ],
)
def test_prefixes_are_read_as_the_region_dials_them(region, cell, output):
    assert phone(cell, region).output == output


def test_a_foreign_number_keeps_its_country_code_in_the_national_format():
    assert phone("+442079460958", format="national").output == "+44 20 7946 0958"


@pytest.mark.parametrize(
    ("region", "cell", "reason", "suggestion"),
    [
        ("US", "424-6200", "Has no area code", None),
        ("US", "424-6200 x12", "Has no area code", None),
        ("AG", "464-1234", "Has no area code", None),
        ("DE", "4246200", "Has no area code", None),
        ("US", "424-6200 123", "Has unusual groups of digits", "+14246200123"),
        ("US", "312-424-6200/6201", SEVERAL, None),
        ("US", "312-424-6200 or 6201", SEVERAL, None),
        ("US", "312-424-6200 312-424-6201", SEVERAL, None),
        ("US", "312-424-6200; 424-6201", SEVERAL, None),
        ("US", "312-424-6200 x 3124246201", SEVERAL, None),
        ("DE", "030 1234567/68", SEVERAL, None),
        ("US", "312-424-6200 cell", "Has other text", "+13124246200"),
        ("US", "Fax: 312-424-6200", "Has other text", "+13124246200"),
        ("US", "312-424-6200 box 12", "Has other text", None),
        ("US", "312-424-6200 x12 x13", "Has other text", None),
        ("DE", "030 1234567 (2)", "Has other text", None),
        ("US", "1-800-FLOWERS", "Has letters in place of digits", "+18003569377"),
        ("US", "N/A", "Not a phone number", None),
        ("US", "ask for Ann", "Not a phone number", None),
        ("US", "312424620x", "Has other text", None),
        ("DE", "03.04.2024", "Not a phone number", None),
        ("DE", "03.04.24", "Not a phone number", None),
        ("DE", "08.30-17.00", "Not a phone number", None),
        ("DE", "030 123456 654321", SEVERAL, None),
        ("DE", "030123456.0", "Has other text", "+4930123456"),
        (None, "+4930123456.0", "Has other text", "+4930123456"),
        ("US", "207.241.22.24", "Has unusual groups of digits", "+12072412224"),
        ("US", "(916) 234-56-78", "Has unusual groups of digits", "+19162345678"),
        ("US", "1512 3456789", "Has unusual groups of digits", "+15123456789"),
        ("IT", "(347) 424-6200", ABROAD, "+393474246200"),
        ("NL", "06 12 34 56 78", ABROAD, "+31612345678"),
        ("CN", "1 312 424 6200", ABROAD, "+8613124246200"),
        ("US", "310-1234", "Has no area code", None),
        ("US", "+1 310 1234", "Has no area code", None),
        ("US", "+646-555-1234", "Has no country code", "+16465551234"),
        (None, "+(312) 424-6200", "Has no country code", "+13124246200"),
        ("US", "3.12E+09", "Is in scientific notation", None),
        ("US", "000-000-0000", "Has an unknown area code or exchange", None),
        ("US", "123-456-7890", "Has an unknown area code or exchange", None),
        ("US", "312-424-620", "Has too few digits", None),
        ("US", "312-424-6200 12", "Has too many digits", None),
        ("GB", "2079460958", "Has too few digits", "+442079460958"),
        ("IT", "236618300", "Has too few digits", "+390236618300"),
        ("GB", "442079460958", NO_PLUS, "+442079460958"),
        ("US", "0044 20 7946 0958", NO_PLUS, "+442079460958"),
        (None, "312-424-6200", NO_REGION, None),
        (None, "13124246200", NO_REGION, "+13124246200"),
    ],
)
def test_a_doubtful_cell_is_invalid_and_stays_as_it_is(region, cell, reason, suggestion):
    verdict = phone(cell, region)
    assert (verdict.status, verdict.output) == ("Invalid", cell)
    assert (str(verdict.reason), verdict.suggestion) == (reason, suggestion)


def example_numbers():
    """Give each region with the library's own fixed and mobile number for it."""
    kinds = phonenumbers.PhoneNumberType.FIXED_LINE, phonenumbers.PhoneNumberType.MOBILE
    for region in sorted(phonenumbers.SUPPORTED_REGIONS):
        for kind in kinds:
            if number := phonenumbers.example_number_for_type(region, kind):
                yield region, number


@pytest.mark.parametrize("format", ["national", "international"])
def test_what_is_written_for_any_region_reads_back_as_the_same_number(format):
    for region, number in example_numbers():
        e164 = phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
        written = phone(e164, region, format).output
        assert phone(written, region, format).status == "Correct", (region, written)
        assert phone(written, region).output == e164


@st.composite
def messy_cells(draw):
    """Draw a region, and one of its numbers with something before, inside and after it."""
    region, digits = draw(
        st.sampled_from([("US", "312424"), ("GB", "207946"), ("DE", "30123"), ("IT", "023661")])
    )
    digits += draw(st.text("0123456789", min_size=4, max_size=4))
    country_code = phonenumbers.country_code_for_region(region)
    before = draw(st.sampled_from(["", "0", "1-", f"+{country_code} ", f"+{country_code} (0)"]))
    cut = draw(st.integers(0, len(digits)))
    inside = draw(st.sampled_from(["", " ", "-", ".", "/", ") ", "x"]))
    after = draw(st.sampled_from(["", "", " x7", " ext. 007", "/12", " 5", " cell"]))
    return region, before + digits[:cut] + inside + digits[cut:] + after


formats = st.sampled_from(["e164", "national", "international"])


@given(messy_cells(), formats)
def test_a_second_pass_changes_nothing(region_and_cell, format):
    region, cell = region_and_cell
    first = phone(cell, region, format)
    assert phone(first.output, region, format).output == first.output
    if first.suggestion:
        assert phone(first.suggestion, region, format).status == "Correct"


@given(messy_cells(), formats)
def test_no_digit_changes_but_the_country_code_and_the_trunk_prefix(region_and_cell, format):
    region, cell = region_and_cell
    prefixes = f"^({phonenumbers.country_code_for_region(region)})?[01]?"
    before, after = (
        re.sub(prefixes, "", re.sub(r"\D", "", text))
        for text in (cell, phone(cell, region, format).output)
    )
    assert after == before
