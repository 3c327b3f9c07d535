"""Applying a composite domain's rules to the outputs of its members.

A rule's test is made of *clauses*, which are joined by `and`. After an `if`, a clause such as
`state equals TN` corrects the member. Any other clause only checks, and a member that fails it is
Invalid. The rules run once: one rule's correction does not set off another. A value that the
member's own domain would not accept is only suggested.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa

from dqs.cleansing.composites.records import CONFIDENCE_IN_A_SUGGESTION, is_accepted
from dqs.cleansing.values.conditions import Subject, evaluate, failing, holding
from dqs.cleansing.values.judge import Judge
from dqs.cleansing.verdict import Record, Status, Step, Verdict
from dqs.knowledge.records import Rule
from dqs.knowledge.rule_language import Compound, Condition, Test, Word, conditions, parse
from dqs.reasons import Reason, ReasonCode

_Place: TypeAlias = tuple[int, str]  # a record's position, and a member's name


class _Clause(NamedTuple):
    """One of the things that a rule asks for. `applies` marks the records that it is asked of."""

    rule_name: str
    test: Test
    premise: Test | None
    applies: np.ndarray


class _Target(NamedTuple):
    """The value that a rule gives a member, as that member's domain writes it."""

    output: str
    canonical: str | None


class _Demand(NamedTuple):
    """What one rule wants one cell to be, and whether the cell is that already."""

    rule_name: str
    target: _Target
    confidence: float
    is_met: bool


class CrossRules:
    """The rules of one composite domain, parsed. `members` has the judge of each member."""

    def __init__(self, rules: Sequence[Rule], members: Mapping[str, Judge]) -> None:
        self._members = members
        self._rules = [(rule.name, parse(rule.text, members)) for rule in sorted(rules)]

    def apply(self, records: list[Record]) -> None:
        """Make the corrections and then the checks, changing the records in place."""
        if not (self._rules and records):
            return
        subjects = self._subjects(records)
        clauses = self._clauses(subjects, len(records))
        corrections = [clause for clause in clauses if _corrects(clause)]
        demands = self._demands(records, corrections, subjects)
        corrected_by = self._meet_demands(records, demands)
        if corrected_by:
            subjects = self._subjects(records)
        for clause in clauses:
            if not _corrects(clause):
                _check(records, clause, subjects, corrected_by)

    def _clauses(self, subjects: Mapping[str, Subject], record_count: int) -> list[_Clause]:
        clauses = []
        for name, (premise, test) in self._rules:
            applies = holding(premise, subjects) if premise else np.ones(record_count, bool)
            parts = test.parts if isinstance(test, Compound) and test.operator == "and" else [test]
            clauses += [
                _Clause(rule_name=name, test=part, premise=premise, applies=applies)
                for part in parts
            ]
        return clauses

    def _demands(
        self, records: list[Record], corrections: list[_Clause], subjects: Mapping[str, Subject]
    ) -> dict[_Place, dict[str, _Demand]]:
        """Collect what the rules want of each cell: the first demand for each distinct value."""
        demands: dict[_Place, dict[str, _Demand]] = defaultdict(dict)
        for clause in corrections:
            assert isinstance(clause.test, Condition)
            member, [word] = clause.test.member_name, clause.test.operands
            fixed_target = None if word.is_member else self._target(member, word, {})
            holds = evaluate(clause.test, subjects)
            is_met = holds.to_pylist()
            grounds = _members_read(clause.premise, word)
            for row in np.flatnonzero(clause.applies & np.asarray(holds.is_valid())).tolist():
                target = fixed_target or self._target(member, word, records[row])
                demand = _Demand(
                    rule_name=clause.rule_name,
                    target=target,
                    confidence=_confidence_in(records[row], grounds),
                    is_met=is_met[row],
                )
                identity = target.canonical or self._members[member].lexicon.head_key(target.output)
                demands[row, member].setdefault(identity, demand)
        return demands

    def _meet_demands(
        self, records: list[Record], demands: Mapping[_Place, Mapping[str, _Demand]]
    ) -> dict[_Place, str]:
        """Correct each cell on which the rules agree, and return the rule that decided each."""
        is_acceptable = cache(self._is_acceptable)
        corrected_by = {}
        for (row, member), demand_by_value in demands.items():
            demand, *rivals = demand_by_value.values()
            if rivals:
                _invalidate(records[row], member, demand.rule_name, rivals[0].rule_name)
            elif not demand.is_met:
                cell, _ = records[row][member]
                if is_acceptable(member, demand.target):
                    records[row][member] = cell, _corrected(cell, demand)
                else:
                    records[row][member] = cell, _suggested(cell, demand)
                corrected_by[row, member] = demand.rule_name
        return corrected_by

    def _is_acceptable(self, member: str, target: _Target) -> bool:
        """Whether the member's own domain would pass the value, if a cell held it."""
        text = target.canonical or target.output
        [verdict] = self._members[member].judge([text], had_type=True, guessing=False)
        return is_accepted(verdict)

    def _target(self, member: str, word: Word, record: Record) -> _Target:
        """Write what the word stands for, a fixed value or another member's, for this member."""
        value_type, lexicon = self._members[member].value_type, self._members[member].lexicon
        text = word.text
        if word.is_member:
            _, verdict = record[word.text]
            text = verdict.canonical or verdict.output or ""
        if value_type.kind.is_ordered:
            value = value_type.kind.operand(text)
        elif stored := lexicon.exact(text):
            return _Target(lexicon.output(stored), None)
        elif (value := value_type.read(text).value) is None:
            return _Target(text, None)
        canonical = value_type.kind.canonical(value)
        return _Target(value_type.write(value) or canonical or text, canonical)

    def _subjects(self, records: list[Record]) -> dict[str, Subject]:
        return {member: self._subject(records, member) for member in self._members}

    def _subject(self, records: list[Record], member: str) -> Subject:
        """Prepare one member's outputs for testing, with NULL for each that rules skip."""
        judge = self._members[member]
        from_canonical = judge.value_type.kind.from_canonical
        texts: list[str | None] = []
        values = []
        for record in records:
            _, verdict = record[member]
            if _is_testable(verdict):
                texts.append((verdict.output or "").strip())
                values.append(from_canonical(verdict.canonical) if verdict.canonical else None)
            else:
                texts.append(None)
                values.append(None)
        return judge.rules.subject(pa.array(texts, pa.string()), values)


def _corrects(clause: _Clause) -> bool:
    is_equation = isinstance(clause.test, Condition) and clause.test.kind == "="
    return is_equation and clause.premise is not None


def _corrected(cell: str | None, demand: _Demand) -> Verdict:
    output, canonical = demand.target
    reason = Reason(ReasonCode.CORRECTED_BY_RULE, (demand.rule_name,))
    verdict = Verdict.corrected(
        output, reason, step=Step.COMPOSITE, confidence=demand.confidence, canonical=canonical
    )
    # The rule may undo the member's own correction, which leaves the cell as it came.
    return verdict._replace(status=Status.CORRECT) if output == cell else verdict


def _suggested(cell: str | None, demand: _Demand) -> Verdict:
    return Verdict.suggested(
        cell,
        Reason(ReasonCode.RULE_GIVES_UNKNOWN_VALUE, (demand.rule_name,)),
        step=Step.COMPOSITE,
        suggestion=demand.target.output,
        confidence=CONFIDENCE_IN_A_SUGGESTION,
    )


def _check(
    records: list[Record],
    clause: _Clause,
    subjects: Mapping[str, Subject],
    corrected_by: Mapping[_Place, str],
) -> None:
    """In each record that fails the clause, make the members that it tests Invalid."""
    tested_members = dict.fromkeys(condition.member_name for condition in conditions(clause.test))
    for row in np.flatnonzero(clause.applies & failing(clause.test, subjects)).tolist():
        for member in tested_members:
            _, verdict = records[row][member]
            if _is_testable(verdict):
                first_rule = corrected_by.get((row, member), clause.rule_name)
                _invalidate(records[row], member, first_rule, clause.rule_name)


def _invalidate(record: Record, member: str, first_rule: str, second_rule: str) -> None:
    """Make a member Invalid because two rules disagree on it, or, if they are one, it fails."""
    if first_rule == second_rule:
        reason = Reason(ReasonCode.FAILED_RULE, (first_rule,))
    else:
        reason = Reason(ReasonCode.RULES_DISAGREE, (first_rule, second_rule))
    cell, _ = record[member]
    record[member] = cell, Verdict.invalid(cell, reason, step=Step.COMPOSITE)


def _members_read(premise: Test | None, target: Word) -> set[str]:
    """Return the members on whose values a correction rests."""
    words = [target]
    for condition in conditions(premise):
        words += filter(None, [condition.member, *condition.operands])
    return {word.text for word in words if word.is_member}


def _confidence_in(record: Record, members: set[str]) -> float:
    """What follows from these members is no surer than the least sure guess among them."""
    confidence: float = 1
    for member in members:
        _, verdict = record[member]
        if verdict.step is Step.GUESS and verdict.status is Status.CORRECTED:
            confidence = min(verdict.confidence, confidence)
    return confidence


def _is_testable(verdict: Verdict) -> bool:
    """Rules skip a member that is blank, Invalid or only Suggested."""
    if verdict.status in (Status.INVALID, Status.SUGGESTED):
        return False
    return bool((verdict.output or "").strip())
