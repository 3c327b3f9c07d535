"""The type `id`: its schemes, its reasons, and that it never alters an identifier."""

import doctest
import re
import sys
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dqs.errors import InputError
from dqs.valuetypes.identifiers.schemes import load_scheme, module_by_scheme
from tests.valuetypes.verdicts import judged


def identifier(cell, scheme, format=None):
    return judged(cell, type="id", scheme=scheme, format=format)


def characters(text):
    """Return the letters in lower case, and the digits of any script as numbers."""
    return [int(sign) if sign.isdecimal() else sign for sign in text.lower() if sign.isalnum()]


@pytest.mark.parametrize(
    ("scheme", "cell", "standard", "compact"),
    [
        (
            "iban",
            "gb82-west-12345698765432",
            "GB82 WEST 1234 5698 7654 32",
            "GB82WEST12345698765432",
        ),
        ("isbn", "185798 2185", "1-85798-218-5", "1857982185"),
        ("isbn", "9780471117094.0", "978-0-471-11709-4", "9780471117094"),
        ("ean", "4 006381 333931", "4006381333931", "4006381333931"),
        ("ein", "91 1144442", "91-1144442", "911144442"),
        ("vat", "de 136.695.976", "DE136695976", "DE136695976"),
        ("de.vat", "de 136 695 976", "DE136695976", "DE136695976"),
        ("de.vat", "136 695 976", "136695976", "136695976"),
        ("se.postal_code", "se-11418", "SE-114 18", "SE11418"),
        ("nl.postal_code", "NL-2601dc", "NL-2601 DC", "NL2601 DC"),
        ("imo", "881 4275", "8814275", "8814275"),
        ("luhn", "4111 1111 1111 1111", "4111111111111111", "4111111111111111"),
    ],
)
def test_an_identifier_is_written_in_the_chosen_format(scheme, cell, standard, compact):
    assert identifier(cell, scheme).output == standard
    assert identifier(cell, scheme, "compact").output == compact


@pytest.mark.parametrize(
    ("scheme", "cell", "reason", "suggestion"),
    [
        ("iban", "GB82 WEST 1234 5698 7654 33", "Has a wrong check digit", None),
        ("iban", "GB82 WEST 1234 5698 7654 3", "Has the wrong length", None),
        ("iban", "GB82 WEST 1234 5698 7654 3!", "Has wrong characters", None),
        ("iban", "hello", "Has wrong characters", None),
        ("isbn", "9780471117095", "Has a wrong check digit", None),
        ("isbn", "978047111709", "Has the wrong length", None),
        ("isbn", "185798218", "Has the wrong length", None),
        ("isbn", "97804711170X4", "Has wrong characters", None),
        ("isbn", "9.78047E+12", "Is in scientific notation", None),
        ("isbn", "471117099", "Has too few digits", "0-471-11709-9"),
        ("isbn", "ISBN-13: 9780471117094", "Has other text", "978-0-471-11709-4"),
        ("ean", "36000291452", "Has too few digits", "036000291452"),
        ("ein", "9111444", "Has the wrong length", None),
        ("ein", "91114444A", "Has wrong characters", None),
        ("ein", "07-1144442", "Has an unknown part", None),
        ("ein", "911-14-4442", "Has unusual groups of digits", "91-1144442"),
        ("ssn", "53690-4399", "Has unusual groups of digits", "536-90-4399"),
        ("ean", "-4006381333931", "Has unusual groups of digits", "4006381333931"),
        ("fi.hetu", "131052 308T", "Has wrong characters", None),
        ("vat", "136695976", "Has no country code", None),
        ("vat", "DEDE136695976", "Not in its standard form", "DE136695976"),
        ("be.vat", "BE 428759497", "Has too few digits", "BE0428759497"),
        ("ch.uid", "100.155.212", "Not in its standard form", "CHE-100.155.212"),
    ],
)
def test_a_fault_has_its_own_reason_and_the_cell_stays(scheme, cell, reason, suggestion):
    verdict = identifier(cell, scheme)
    assert (verdict.status, verdict.output) == ("Invalid", cell)
    assert (str(verdict.reason), verdict.suggestion) == (reason, suggestion)


@pytest.mark.parametrize(
    ("name", "module"),
    [("ein", "us.ein"), ("eu.vat", "eu.vat"), ("in.pan", "in_.pan"), ("nl.vat", "nl.btw")],
)
def test_a_scheme_is_found_by_its_plain_name(name, module):
    assert load_scheme(name).__name__ == f"stdnum.{module}"


@pytest.mark.parametrize("name", ["this", "..this", "util", "us", "us.__builtins__", "iban.re", ""])
def test_a_name_that_is_no_scheme_is_refused_and_not_imported(name):
    with pytest.raises(InputError, match="No scheme"):
        load_scheme(name)
    assert "this" not in sys.modules


@cache
def library_examples():
    """List each scheme with every text that its documentation passes to a function."""
    examples = []
    for scheme in module_by_scheme():
        calls = doctest.DocTestParser().get_examples(load_scheme(scheme).__doc__)
        texts = {text for call in calls for text in re.findall(r"\('([^']+)'", call.source)}
        examples += [(scheme, text) for text in sorted(texts)]
    return examples


def assert_unaltered_and_stable(scheme, cell, format):
    first = identifier(cell, scheme, format)
    assert characters(first.output) == characters(cell), (scheme, cell)
    assert identifier(first.output, scheme, format).output == first.output, (scheme, cell)
    if first.suggestion:
        assert identifier(first.suggestion, scheme, format).status == "Correct", (scheme, cell)


@pytest.mark.parametrize("format", ["standard", "compact"])
def test_no_example_of_any_scheme_gains_or_loses_a_character(format):
    for scheme, cell in library_examples():
        assert_unaltered_and_stable(scheme, cell, format)


def test_each_valid_example_passes_or_gets_a_suggestion():
    for scheme, cell in library_examples():
        if load_scheme(scheme).is_valid(cell):
            verdict = identifier(cell, scheme)
            assert verdict.status != "Invalid" or verdict.suggestion, (scheme, cell)


@given(st.data(), st.sampled_from(["", " ", "-", "0", "x", "/", "é"]), st.integers(0, 1))
def test_no_damaged_example_gains_or_loses_a_character(data, inserted, removed):
    scheme, cell = data.draw(st.sampled_from(library_examples()))
    position = data.draw(st.integers(0, len(cell)))
    damaged = cell[:position] + inserted + cell[position + removed :]
    assert_unaltered_and_stable(scheme, damaged, "standard")
