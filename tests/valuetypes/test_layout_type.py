"""What holds for the locale and the layout of any number or date."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dqs
from dqs.cleansing.values.judge import Judge
from dqs.knowledge.records import Domain
from dqs.knowledge.settings import checked_settings, stored_settings
from tests.valuetypes.verdicts import judged


@given(
    st.text("0123456789.,/- ", max_size=10),
    st.sampled_from(["integer", "decimal", "date"]),
    st.sampled_from([None, "en_US", "de_DE", "fr_FR"]),
)
def test_cleansing_an_output_changes_nothing_more(cell, type, locale):
    output = judged(cell, type=type, locale=locale).output
    assert judged(output, type=type, locale=locale).output == output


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


UNSOUND_SETTINGS = {"type": "decimal", "format": "# ##0,00"}


def test_a_stored_layout_that_is_unsound_blocks_no_other_edit():
    assert checked_settings(stored_settings(UNSOUND_SETTINGS), {"required": True}).required


def test_a_stored_layout_that_is_unsound_changes_no_cell():
    stored = stored_settings(UNSOUND_SETTINGS)
    [verdict] = Judge(Domain("d", stored)).judge(["1234.5"])
    assert (verdict.output, verdict.status, verdict.confidence) == ("1234.5", "Invalid", 1)
    assert str(verdict.reason) == "Does not fit the format"
