"""Cross-domain rules, run once on the outputs of a composite domain's members."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from dqs.cleansing.values.conditions import Subject, evaluate
from dqs.cleansing.values.judge import Judge
from dqs.cleansing.verdict import Record, Status, Step, Verdict
from dqs.knowledge import typed
from dqs.knowledge.records import Rule
from dqs.knowledge.rule_language import Condition, Joined, Test, Word, conditions, parse
from dqs.knowledge.rules import typed_operand


class _Clause(NamedTuple):
    """One of the things that a rule's `then` asks for, and the records that it is asked of."""

    rule: str
    test: Test
    applies: np.ndarray
    premise: Test | None


class CrossRules:
    def __init__(self, rules: Sequence[Rule], members: Mapping[str, Judge]) -> None:
        self._members = members
        self._rules = [(rule.name, parse(rule.text, members)) for rule in sorted(rules)]

    def apply(self, records: list[Record]) -> None:
        """Change the verdicts in place."""
        if not (self._rules and records):
            return
        subjects = self._subjects(records)
        demands: list[_Clause] = []
        checks: list[_Clause] = []
        for name, (premise, test) in self._rules:
            applies = np.ones(len(records), bool)
            if premise:
                applies = np.asarray(evaluate(premise, subjects).fill_null(False))
            for part in test.parts if isinstance(test, Joined) and test.how == "and" else [test]:
                corrects = premise and isinstance(part, Condition) and part.kind == "="
                (demands if corrects else checks).append(_Clause(name, part, applies, premise))
        corrected = self._correct(records, demands, subjects)
        subjects = self._subjects(records) if corrected else subjects
        for rule, test, applies, _ in checks:
            fails = applies & ~np.asarray(evaluate(test, subjects).fill_null(True))
            blamed = dict.fromkeys(each.member.text for each in conditions(test) if each.member)
            for row in np.flatnonzero(fails).tolist():
                for member in blamed:
                    if _counts(records[row][member][1]):
                        _invalidate(records[row], member, [*corrected.get((row, member), ()), rule])

    def _correct(
        self, records: list[Record], demands: list[_Clause], subjects: Mapping[str, Subject]
    ) -> dict[tuple[int, str], list[str]]:
        """Apply each `then equals`, and return the rule that corrected each cell."""
        wanted: dict[tuple[int, str], dict[object, tuple[str, Verdict, bool]]] = defaultdict(dict)
        for rule, test, applies, premise in demands:
            assert isinstance(test, Condition) and test.member
            member, holds = test.member.text, evaluate(test, subjects)
            fixed = (
                None if test.operands[0].is_member else self._target(member, test.operands[0], {})
            )
            met = holds.to_pylist()
            grounds = _members_read(premise, test)
            for row in np.flatnonzero(applies & np.asarray(holds.is_valid())).tolist():
                target = fixed or self._target(member, test.operands[0], records[row])
                sureness = min(_confidences(records[row], grounds), default=1)
                target = target._replace(confidence=sureness)
                same = target.plain or subjects[member].head(target.output or "")
                wanted[row, member].setdefault(same, (rule, target, met[row]))
        corrected = {}
        for (row, member), targets in wanted.items():
            (rule, target, met), *others = targets.values()
            if others:
                _invalidate(records[row], member, [rule, others[0][0]])
            elif not met:
                reason = f"Corrected by rule '{rule}'"
                cell = records[row][member][0]
                verdict = corrected_to(cell, target, reason)
                records[row][member] = cell, verdict._replace(confidence=target.confidence)
                corrected[row, member] = [rule]
        return corrected

    def _target(self, member: str, word: Word, record: Record) -> Verdict:
        """The value that a rule gives a member, as that member's domain writes it."""
        judge, text, plain = self._members[member], word.text, None
        if word.is_member:
            text, plain = record[text][1].output or "", record[text][1].plain
        if judge.is_typed:
            value = typed_operand(plain or text, judge.settings.type)
            plain = typed.plainly(value)
            text = typed.write(value, judge.settings) or plain
        elif stored := judge.lexicon.exact(text):
            text = judge.lexicon.output(stored)
        return judge.unlisted.as_it_stands(text)._replace(plain=plain)

    def _subjects(self, records: list[Record]) -> dict[str, Subject]:
        subjects = {}
        for member, judge in self._members.items():
            verdicts = [v if _counts(v := record[member][1]) else None for record in records]
            texts = pa.array([v and (v.output or "").strip() for v in verdicts], pa.string())
            plains = [v and v.plain for v in verdicts] if judge.is_typed else []
            values = [typed.from_plain(each, judge.settings) if each else None for each in plains]
            subjects[member] = judge.rules.subject(texts, values)
        return subjects


def corrected_to(cell: str | None, target: Verdict, reason: str) -> Verdict:
    """A correction may undo the member's own, which leaves the cell as it came."""
    status = Status.CORRECT if target.output == cell else Status.CORRECTED
    return Verdict(target.output, status, 1, reason, None, target.plain, Step.COMPOSITE)


def _members_read(premise: Test | None, demand: Condition) -> set[str]:
    """The members on whose values a correction rests."""
    words = [*demand.operands]
    for condition in conditions(premise):
        words += filter(None, [condition.member, *condition.operands])
    return {word.text for word in words if word.is_member}


def _confidences(record: Record, members: set[str]) -> list[float]:
    """Those of the members that were guessed. What follows from a guess is no surer than it."""
    verdicts = (record[member][1] for member in members)
    return [v.confidence for v in verdicts if v.step is Step.GUESS and v.status is Status.CORRECTED]


def _counts(verdict: Verdict) -> bool:
    skipped = verdict.status in (Status.INVALID, Status.SUGGESTED)
    return bool((verdict.output or "").strip()) and not skipped


def _invalidate(record: Record, member: str, rules: list[str]) -> None:
    rules = list(dict.fromkeys(rules))
    reason = f"Failed rule '{rules[0]}'"
    if len(rules) > 1:
        reason = f"Rules '{rules[0]}' and '{rules[1]}' disagree"
    cell = record[member][0]
    record[member] = cell, Verdict(cell, Status.INVALID, 1, reason, None, None, Step.COMPOSITE)
