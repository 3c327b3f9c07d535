"""Verdicts come back from Arrow columns as they went in."""

from dqs.cleansing.batches.cache import from_columns, to_columns
from dqs.cleansing.verdict import Step, Verdict
from dqs.reasons import Reason, ReasonCode


def test_reasons_keep_their_codes_and_details():
    similar = Reason(ReasonCode.SIMILAR, ('Québec "old"',))
    of_members = Reason(ReasonCode.OF_MEMBERS, of_members=(("city", similar),))
    verdict_by_cell = {
        "1,0": Verdict.new("1,0", suggestion="1.0", canonical="1.0"),
        "a": Verdict.corrected("b", similar, step=Step.GUESS, confidence=0.9),
        "c": Verdict.invalid("c", of_members, step=Step.COMPOSITE),
        None: Verdict.correct(None, Reason(ReasonCode.EMPTY), step=Step.BLANK),
    }
    columns = to_columns(list(verdict_by_cell), list(verdict_by_cell.values()))
    assert dict(from_columns(columns)) == verdict_by_cell
