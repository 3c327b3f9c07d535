"""The type `postal-code`, for the US and for Canada."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.valuetypes.verdicts import judged


def postal_code(cell, region):
    return judged(cell, type="postal-code", region=region)


@pytest.mark.parametrize(
    ("region", "cell", "output"),
    [
        ("US", "606066306", "60606-6306"),
        ("US", "60606 6306", "60606-6306"),
        ("US", "02108 – 1234", "02108-1234"),
        ("US", "60606.0", "60606"),
        ("CA", "K1A0B1", "K1A 0B1"),
        ("CA", "k1a-0b1", "K1A 0B1"),
    ],
)
def test_a_code_is_written_in_its_standard_form(region, cell, output):
    verdict = postal_code(cell, region)
    assert (verdict.status, verdict.output) == ("Corrected", output)


@pytest.mark.parametrize(
    ("cell", "suggestion"),
    [
        ("2108", "02108"),
        ("2108.0", "02108"),
        ("501", "00501"),
        ("5011234", "00501-1234"),
        ("21081234", "02108-1234"),
        ("2108-1234", "02108-1234"),
        ("0210", None),
        ("123-4567", None),
    ],
)
def test_lost_leading_zeros_are_only_suggested(cell, suggestion):
    verdict = postal_code(cell, "US")
    assert (verdict.status, verdict.output) == ("Invalid", cell)
    assert (str(verdict.reason), verdict.suggestion) == ("Has too few digits", suggestion)


@pytest.mark.parametrize(
    ("region", "cell", "suggestion"),
    [
        ("US", "606066", None),
        ("US", "60606-63", None),
        ("US", "6060-66306", None),
        ("US", "00000", None),
        ("US", "K1A 0B1", None),
        ("CA", "D1A 0B1", None),
        ("CA", "K1A OB1", "K1A 0B1"),
    ],
)
def test_anything_else_is_no_postal_code(region, cell, suggestion):
    verdict = postal_code(cell, region)
    assert (verdict.status, verdict.output) == ("Invalid", cell)
    assert (str(verdict.reason), verdict.suggestion) == ("Not a postal code", suggestion)


regions_and_cells = st.one_of(
    st.tuples(st.just("US"), st.from_regex(r"[0-9]{3,6}[ -]?([0-9]{3,4})?", fullmatch=True)),
    st.tuples(st.just("CA"), st.from_regex(r"[kKd][01O]a[ -]{0,2}[01][Bb][0-9]", fullmatch=True)),
)


@given(regions_and_cells)
def test_a_second_pass_changes_nothing(region_and_cell):
    region, cell = region_and_cell
    first = postal_code(cell, region)
    assert postal_code(first.output, region).output == first.output
    if first.suggestion:
        assert postal_code(first.suggestion, region).status == "Correct"


@given(regions_and_cells)
def test_no_letter_or_digit_is_added_lost_or_moved(region_and_cell):
    region, cell = region_and_cell
    output = postal_code(cell, region).output
    assert list(filter(str.isalnum, output.upper())) == list(filter(str.isalnum, cell.upper()))
