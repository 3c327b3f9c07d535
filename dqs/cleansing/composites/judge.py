"""Judging a record against one composite domain, after each member has judged its own cell."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from dqs.cleansing.composites.combinations import Combinations
from dqs.cleansing.composites.cross_rules import CrossRules
from dqs.cleansing.composites.splitting import MOST_PIECES, Split, split
from dqs.cleansing.values.judge import Judge
from dqs.cleansing.verdict import SEVERITY, Record, Status, Step, Verdict
from dqs.knowledge.records import Composite
from dqs.reasons import Reason, ReasonCode

_EMPTY = Reason(ReasonCode.EMPTY)
_PASSED_RULES = Reason(ReasonCode.PASSED_RULES)
_TOO_MANY_PARTS = Reason(ReasonCode.TOO_MANY_PARTS, (str(MOST_PIECES),))

# The cell and the verdict of a member to which no column is mapped.
UNMAPPED = None, Verdict.correct(None, _EMPTY, step=Step.BLANK)


class CompositeJudge:
    """Checks the members of a composite domain against each other. `members` has their judges."""

    def __init__(self, composite: Composite, members: Mapping[str, Judge]) -> None:
        self.name = composite.name
        self.members = members
        self._composite = composite
        self._rules = CrossRules(composite.rules, members)

    @cached_property
    def _combinations(self) -> Combinations:
        return Combinations(self._composite.combinations, self.members)

    def resolve(self, records: list[Record]) -> None:
        """Apply the rules and then the known combinations, changing the records in place."""
        self._rules.apply(records)
        if self._composite.combinations:
            for record in records:
                self._combinations.apply(record)

    def judge(self, cells: Sequence[str | None]) -> list[tuple[Verdict, Record]]:
        """Judge cells that each hold all members. Return the verdict on each, and on its parts."""
        texts = [cell or "" for cell in cells]
        splits = split(texts, self.members, self._composite.delimiter)
        records: list[Record] = [{} for _ in cells]
        for position, (name, judge) in enumerate(self.members.items()):
            parts = [
                _part(text, spans, position) for text, spans in zip(texts, splits, strict=True)
            ]
            distinct = list(dict.fromkeys(parts))
            verdict_by_part = dict(zip(distinct, judge.judge(distinct), strict=True))
            for record, part in zip(records, parts, strict=True):
                record[name] = part, verdict_by_part[part]
        self.resolve(records)
        return [
            (_verdict_on_whole(cell, spans, record), record)
            for cell, spans, record in zip(cells, splits, records, strict=True)
        ]


def _part(text: str, spans: Split | None, position: int) -> str | None:
    """Return the part of the text that belongs to the member at this position, if any."""
    span = spans[position] if spans else None
    return text[span.start : span.end] if span else None


def _verdict_on_whole(cell: str | None, spans: Split | None, record: Record) -> Verdict:
    """Give the whole cell the worst status of its parts. It changes only if no part is in doubt."""
    if spans is None:
        return Verdict.invalid(cell, _TOO_MANY_PARTS, step=Step.COMPOSITE)
    text = cell or ""
    verdicts = {name: verdict for name, (_, verdict) in record.items()}
    status = max((verdict.status for verdict in verdicts.values()), key=SEVERITY.__getitem__)
    if status is Status.CORRECT:
        return Verdict.correct(cell, _PASSED_RULES if text.strip() else _EMPTY, step=Step.COMPOSITE)
    worst = {name: verdict for name, verdict in verdicts.items() if verdict.status is status}
    reasons = tuple((name, verdict.reason) for name, verdict in worst.items())
    reason = Reason(ReasonCode.OF_MEMBERS, of_members=reasons)
    confidence = min(verdict.confidence for verdict in worst.values())
    improved = _with_best_parts(text, spans, list(verdicts.values()))
    if status is Status.CORRECTED:
        return Verdict.corrected(improved, reason, step=Step.COMPOSITE, confidence=confidence)
    return Verdict(
        output=cell,
        status=status,
        confidence=confidence,
        reason=reason,
        suggestion=None if improved == text else improved,
        canonical=None,
        step=Step.COMPOSITE,
    )


def _with_best_parts(text: str, spans: Split, verdicts: list[Verdict]) -> str:
    """Replace each part of the text by its suggestion, or else by its output."""
    # Going from the end keeps the earlier spans true.
    for span, verdict in zip(reversed(spans), reversed(verdicts), strict=True):
        if span:
            best = verdict.suggestion or verdict.output or ""
            text = text[: span.start] + best + text[span.end :]
    return text
