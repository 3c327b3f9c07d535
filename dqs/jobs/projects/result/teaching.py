"""Teaching a project's decisions to the draft, by queueing and deciding them as review does."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.cleansing.verdict import Status, Step
from dqs.columnar.cells import keys_of
from dqs.errors import ConflictError, quoted
from dqs.jobs import kb_names
from dqs.jobs.projects.result.browsing import Value, described
from dqs.jobs.projects.result.column import CleansedColumn
from dqs.jobs.projects.result.deciding import Selection, selected_cells
from dqs.jobs.projects.result.files import Numbers
from dqs.jobs.projects.result.log import Action as Decided
from dqs.jobs.projects.result.opened import Result
from dqs.jobs.review import deciding, proposing
from dqs.jobs.review.targets import mistyped_targets
from dqs.jobs.session import Session
from dqs.knowledge.candidates import Action, Choice, Proposal
from dqs.store.drafts import Draft
from dqs.text.keys import key


@dataclass
class Teaching:
    """What came of teaching. `skipped` says why each of the other decisions was not taught.

    `new_values` are the leading values that it takes. If it `needs_consent` for those, nothing was
    taught, and `doubts` names the stored values that some of them may be slips for.
    """

    kb: str
    taught: int = 0
    skipped: list[str] = field(default_factory=list)
    new_values: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    needs_consent: bool = False


def teach(
    session: Session, result: Result, selection: Selection, origin: str, *, add_values: bool = False
) -> Teaching:
    """Teach the decisions on the selected cells to the draft of the result's knowledge base.

    No leading value is made unless `add_values` allows it. `origin` names the project in the queue.
    """
    teaching = Teaching(kb_names.parse(result.manifest.kb).name)
    lessons: list[Proposal] = []
    with result.current():
        for column, records in selected_cells(result, selection).items():
            values = np.unique(column.value_of_cell.take(records))
            lessons += _lessons(column, values[values >= column.kept_count], teaching.skipped)
    if not lessons and not teaching.skipped:
        raise ConflictError("Nothing has been decided here, so there is nothing to teach.")
    with session.editing(teaching.kb) as draft:
        by_domain = _unanswered_by_domain(draft, lessons, teaching.skipped)
        for domain, unanswered in by_domain.items():
            _note_new_values(draft, domain, unanswered, teaching)
        if teaching.new_values and not add_values:
            teaching.needs_consent = True
            return teaching
        for domain, unanswered in by_domain.items():
            _carry_out(draft, domain, unanswered, origin, session.actor, teaching)
    return teaching


def _lessons(column: CleansedColumn, values: Numbers, skipped: list[str]) -> list[Proposal]:
    """Say what the draft would store for each decided value, where that is true of every cell."""
    if not len(values):
        return []
    if column.mapped.members:
        skipped.append(f"Each cell of {column.name} holds several values, so it is not taught.")
        return []
    decided = described(column, values)
    disputed = _disputed_keys(column, decided)
    steps = column.kept["step"].take(column.verdict_of_value.take(values)).to_pylist()
    lessons: dict[str, Proposal] = {}
    for value, step in zip(decided, steps, strict=True):
        source = (value.source or "").strip()
        if not source:
            skipped.append(f"What a blank cell of {column.name} should hold cannot be taught.")
        elif key(source) in disputed:
            skipped.append(f"{quoted(source)} is not decided alike in all cells of {column.name}.")
        elif step == Step.COMPOSITE.name and value.decision is Decided.APPROVE:
            skipped.append(f"What {quoted(source)} becomes depends on the rest of its record.")
        else:
            lessons.setdefault(source, _lesson(column.mapped.domain, source, value))
    return list(lessons.values())


def _lesson(domain: str, source: str, value: Value) -> Proposal:
    output = (value.output or "").strip()
    if value.status is Status.INVALID:
        return Proposal(domain, source, value.count, Action.INVALID)
    if not output:
        return Proposal(domain, source, value.count, Action.PLACEHOLDER)
    if key(output) == key(source):
        return Proposal(domain, output, value.count, Action.NEW)
    return Proposal(domain, source, value.count, Action.ERROR, output, confidence=1)


def _disputed_keys(column: CleansedColumn, decided: list[Value]) -> set[str]:
    """Find the decided sources that have more than one outcome in the column.

    Another spelling counts only once it is decided, since the draft takes the two for one value.
    """
    sources = column.kept["Source"]
    keys = pa.array([key(value.source or "") for value in decided], pa.string())
    is_alike = np.asarray(pc.is_in(keys_of(sources, case_sensitive=False), keys))
    alike = np.flatnonzero(is_alike.take(column.verdict_of_value) & (column.counts > 0))
    decided_sources = {value.source for value in decided}
    outcomes: dict[str, set[tuple[str, bool]]] = defaultdict(set)
    for value in described(column, alike):
        if value.decision or value.source in decided_sources:
            outcome = key(value.output or ""), value.status is Status.INVALID
            outcomes[key(value.source or "")].add(outcome)
    return {source for source, found in outcomes.items() if len(found) > 1}


def _unanswered_by_domain(
    draft: Draft, lessons: list[Proposal], skipped: list[str]
) -> dict[str, list[Proposal]]:
    by_domain: dict[str, list[Proposal]] = defaultdict(list)
    for lesson in lessons:
        by_domain[lesson.domain].append(lesson)
    for domain, of_domain in by_domain.items():
        by_domain[domain] = draft.domain(domain).queue.drop_answered(of_domain)
        unanswered = set(by_domain[domain])
        skipped += [
            f"The domain {domain} has an entry for {quoted(lesson.value)}, which stays as it is."
            for lesson in of_domain
            if lesson not in unanswered
        ]
    return by_domain


def _note_new_values(
    draft: Draft, domain: str, lessons: list[Proposal], teaching: Teaching
) -> None:
    row = draft.domain(domain)
    leading = {lesson.value for lesson in lessons if lesson.action is Action.NEW}
    leading |= {lesson.target for lesson in lessons if lesson.target}
    new = leading - row.values.stored_among(leading)
    teaching.new_values += sorted(new)
    teaching.doubts += [error.cause for error in mistyped_targets(draft, row, new).values()]


def _carry_out(
    draft: Draft, domain: str, lessons: list[Proposal], origin: str, by: str, teaching: Teaching
) -> None:
    # The queue holds no proposal that a value is invalid. That is said in the decision.
    proposals = [
        lesson._replace(action=Action.NEW) if lesson.action is Action.INVALID else lesson
        for lesson in lessons
    ]
    proposing.offer(draft, proposals, origin)
    row = draft.domain(domain)
    is_case_sensitive = row.settings.case_sensitive
    by_key = {key(lesson.value, is_case_sensitive): lesson for lesson in lessons}
    candidates, choices = [], []
    for candidate in draft.queue.open_for(row.queue, [lesson.value for lesson in lessons]):
        if lesson := by_key.pop(key(candidate.value, is_case_sensitive), None):
            candidates.append(candidate._replace(value=lesson.value, target=lesson.target))
            choices.append(Choice(candidate.id, lesson.action, lesson.target))
    outcome = deciding.decide(draft, candidates, choices, by, strict=False)
    teaching.taught += outcome.done
    # Review starts each problem with its candidate's id, which a project's pages do not show.
    teaching.skipped += [problem.partition(": ")[2] for problem in outcome.skipped]
    for lesson in by_key.values():
        teaching.skipped.append(f"{quoted(lesson.value)} was rejected in review. Undo that first.")
