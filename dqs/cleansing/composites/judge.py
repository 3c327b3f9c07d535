"""One composite domain, compiled: from its members' own verdicts to those of the record."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from dqs.cleansing.composites.combinations import Combinations
from dqs.cleansing.composites.cross_rules import CrossRules
from dqs.cleansing.composites.splitting import MOST_PIECES, Span, split
from dqs.cleansing.values.judge import Judge
from dqs.cleansing.verdict import SEVERITY, Record, Status, Step, Verdict
from dqs.knowledge.records import Composite

UNMAPPED = None, Verdict(None, Status.CORRECT, 1, "Empty value", None, None, Step.BLANK)


class CompositeJudge:
    def __init__(self, composite: Composite, members: Mapping[str, Judge]) -> None:
        self.name, self.members = composite.name, members
        self._composite = composite
        self._rules = CrossRules(composite.rules, members)

    @cached_property
    def _combinations(self) -> Combinations:
        return Combinations(self._composite.combinations, self.members)

    def resolve(self, records: list[Record]) -> None:
        """Rules first, then known combinations. The verdicts change in place."""
        self._rules.apply(records)
        if self._composite.combinations:
            for record in records:
                self._combinations.apply(record)

    def judge(self, cells: Sequence[str | None]) -> list[tuple[Verdict, Record]]:
        """For cells that each hold all members: the verdict on the whole, and on its parts."""
        texts = [cell or "" for cell in cells]
        splits = split(texts, self.members, self._composite.delimiter)
        records: list[Record] = [{} for _ in cells]
        for at, (name, judge) in enumerate(self.members.items()):
            spans = [found[at] if found else None for found in splits]
            parts = [
                span and text[span[0] : span[1]] for text, span in zip(texts, spans, strict=True)
            ]
            distinct = list(dict.fromkeys(parts))
            verdicts = dict(zip(distinct, judge.judge(distinct), strict=True))
            for record, part in zip(records, parts, strict=True):
                record[name] = part, verdicts[part]
        self.resolve(records)
        return [(_whole(*each), each[2]) for each in zip(cells, splits, records, strict=True)]


def _whole(cell: str | None, spans: list[Span | None] | None, record: Record) -> Verdict:
    """The worst of the parts' verdicts. A text is changed only if nothing in it is in doubt."""
    if spans is None:
        reason = f"Has over {MOST_PIECES} parts"
        return Verdict(cell, Status.INVALID, 1, reason, None, None, Step.COMPOSITE)
    verdicts = [verdict for _, verdict in record.values()]
    status = max((verdict.status for verdict in verdicts), key=SEVERITY.__getitem__)
    worst = {name: v for name, (_, v) in record.items() if v.status is status}
    if status is Status.CORRECT:
        reason = "Passed domain rules" if (cell or "").strip() else "Empty value"
        return Verdict(cell, status, 1, reason, None, None, Step.COMPOSITE)
    best = cell or ""
    for span, verdict in reversed(list(zip(spans, verdicts, strict=True))):
        if span:
            best = best[: span[0]] + (verdict.suggestion or verdict.output or "") + best[span[1] :]
    reason = "; ".join(f"{name}: {verdict.reason}" for name, verdict in worst.items())
    confidence = min(verdict.confidence for verdict in worst.values())
    if status is Status.CORRECTED:
        return Verdict(best, status, confidence, reason, None, None, Step.COMPOSITE)
    return Verdict(
        cell,
        status,
        confidence,
        reason,
        None if best == (cell or "") else best,
        None,
        Step.COMPOSITE,
    )
