"""Judging a record against one composite domain, after each member has judged its own cell."""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import cached_property

from dqs.cleansing.composites.combinations import Combinations
from dqs.cleansing.composites.cross_rules import CrossRules
from dqs.cleansing.composites.spills import check_with_spills
from dqs.cleansing.composites.splitting import MOST_PIECES, Split, split
from dqs.cleansing.values.judge import Judge
from dqs.cleansing.values.lexicon import Lexicon
from dqs.cleansing.verdict import SEVERITY, Record, Status, Step, Verdict
from dqs.knowledge.records import Composite
from dqs.reasons import Reason, ReasonCode

_EMPTY = Reason(ReasonCode.EMPTY)
_PASSED_RULES = Reason(ReasonCode.PASSED_RULES)
_TOO_MANY_PARTS = Reason(ReasonCode.TOO_MANY_PARTS, (str(MOST_PIECES),))


class CompositeJudge:
    """Checks the members of a composite domain against each other. `members` has their judges."""

    def __init__(self, composite: Composite, members: Mapping[str, Judge]) -> None:
        self.name = composite.name
        self.members = members
        self._composite = composite
        self._rules = CrossRules(composite.rules, members)
        self._fills = False

    @cached_property
    def _combinations(self) -> Combinations | None:
        if not self._composite.combinations:
            return None
        return Combinations(self._composite.combinations, self.members)

    def filling(self) -> "CompositeJudge":
        """Return a judge that also fills blank members. It shares this one's indexes."""
        judge = copy(self)
        judge._combinations = self._combinations
        judge._fills = True
        return judge

    def resolve(self, records: list[Record]) -> None:
        """Check records that have a cell for each member, changing them in place."""
        if not self._fills:
            self._check(records)
            return
        has_combinations = self._combinations is not None
        check_with_spills(records, self.members, self._check, has_combinations=has_combinations)
        self._fill(records)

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
        self._check(records)
        if self._fills:
            self._fill(records)
        return [
            (_verdict_on_whole(cell, spans, record, self._composite.delimiter), record)
            for cell, spans, record in zip(cells, splits, records, strict=True)
        ]

    def _check(self, records: list[Record]) -> None:
        """Apply the rules and then the known combinations."""
        self._rules.apply(records)
        if self._combinations:
            for record in records:
                self._combinations.apply(record)
        self._keep_case(records)

    def _fill(self, records: list[Record]) -> None:
        """Fill blank members from the known combinations, unless a rule objects to the result."""
        if not self._combinations:
            return
        filled = {}
        for position, record in enumerate(records):
            if fillings := self._combinations.fillings(record):
                filled[position] = record | fillings
        self._keep_case(list(filled.values()))
        ruled = [dict(record) for record in filled.values()]
        self._rules.apply(ruled)
        for (position, before), after in zip(filled.items(), ruled, strict=True):
            if before == after:
                records[position].update(before)

    def _keep_case(self, records: list[Record]) -> None:
        """Write what a rule or the table gave a member in the case that suits its cell."""
        for name, judge in self.members.items():
            if judge.lexicon.keeps_case:
                for record in records:
                    cell, verdict = record[name]
                    written = _written_for(cell, verdict, judge.lexicon)
                    if written != verdict:
                        record[name] = cell, written


def _written_for(cell: str | None, verdict: Verdict, lexicon: Lexicon) -> Verdict:
    if verdict.suggestion and verdict.status is not Status.NEW:
        return verdict._replace(suggestion=lexicon.written_for(cell, verdict.suggestion))
    if verdict.output and verdict.status is Status.CORRECTED and verdict.step is Step.COMPOSITE:
        output = lexicon.written_for(cell, verdict.output)
        status = Status.CORRECT if output == cell else Status.CORRECTED
        return verdict._replace(output=output, status=status)
    return verdict


def _part(text: str, spans: Split | None, position: int) -> str | None:
    """Return the part of the text that belongs to the member at this position, if any."""
    span = spans[position] if spans else None
    return text[span.start : span.end] if span else None


def _verdict_on_whole(
    cell: str | None, spans: Split | None, record: Record, delimiter: str | None
) -> Verdict:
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
    improved = _with_best_parts(text, spans, list(verdicts.values()), delimiter)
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


def _with_best_parts(
    text: str, spans: Split, verdicts: list[Verdict], delimiter: str | None
) -> str:
    """Replace each part of the text by its suggestion or its output, and add the filled ones."""
    separator = delimiter or _separator_in(text)
    result = ""
    position = 0
    filled: list[str] = []  # the values that go between the last part and the next
    for span, verdict in zip(spans, verdicts, strict=True):
        best = verdict.suggestion or verdict.output or ""
        if span:
            result = _joined(result, filled, text[position : span.start] + best, separator)
            position = span.end
            filled = []
        elif best:
            filled.append(best)
    return _joined(result, filled, text[position:], separator)


def _separator_in(text: str) -> str:
    return next((separator for separator in (", ", ",") if separator in text), " ")


def _joined(before: str, filled: list[str], after: str, separator: str) -> str:
    """Join two texts with the filled values between them, in the place of any empty pieces."""
    if not filled:
        return before + after
    pieces = [before, *filled, after.lstrip(" " + separator)]
    return separator.join(filter(None, pieces))
