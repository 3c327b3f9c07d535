"""Reasons on their way out to a user, and back in from a result file."""

import pytest

from dqs.knowledge.result_lines import read_reason
from dqs.reasons import WORDINGS, Reason, ReasonCode

FAILED_RULE = Reason(ReasonCode.FAILED_RULE, ("shape",))
OF_MEMBERS = Reason(
    ReasonCode.OF_MEMBERS, of_members=(("city", Reason(ReasonCode.NEW_VALUE)), ("zip", FAILED_RULE))
)


def example_of(code):
    if code is ReasonCode.OF_MEMBERS:
        return OF_MEMBERS
    return Reason(code, ("first", "second") if "{" in WORDINGS[code] else ())


@pytest.mark.parametrize(
    ("reason", "words"),
    [
        (Reason(ReasonCode.NOT_IN_DOMAIN), "Not in domain"),
        (Reason(ReasonCode.SIMILAR, ("{0} & {x}",)), "Similar to '{0} & {x}'"),
        (Reason(ReasonCode.AMBIGUOUS_NUMBER, ("1.234", "1234")), "Ambiguous number: 1.234 or 1234"),
        (OF_MEMBERS, "city: New value; zip: Failed rule 'shape'"),
    ],
)
def test_a_reason_is_worded_with_its_details(reason, words):
    assert str(reason) == words


def test_every_code_is_read_back_from_its_own_words():
    assert [read_reason(str(example_of(code))) for code in ReasonCode] == list(ReasonCode)


def test_a_users_value_inside_a_reason_does_not_decide_its_code():
    assert read_reason("Similar to 'Known error: rules'") is ReasonCode.SIMILAR
    assert read_reason("Looks like 'Rule of Law'") is None
