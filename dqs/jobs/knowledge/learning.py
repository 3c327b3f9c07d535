"""Learning from the result of an earlier cleansing, by Data Quality Services (DQS) or by dqs."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from dqs.columnar.cells import as_text
from dqs.errors import DqsError, InputError, counted, not_found, some_quoted
from dqs.jobs.review import proposing
from dqs.jobs.runs.recording import described, recording
from dqs.jobs.session import Session
from dqs.knowledge.candidates import Action, Proposal
from dqs.knowledge.checks import check_name
from dqs.knowledge.lessons import Lesson, has_list, lesson_of
from dqs.knowledge.records import Domain, Kind
from dqs.knowledge.result_lines import Line, confidence_of
from dqs.knowledge.value_edits import Groups
from dqs.store.drafts import Draft
from dqs.tables.places import Source
from dqs.tables.reading import open_table
from dqs.tables.table import Table
from dqs.text.keys import key

_RESULT_HEADING = re.compile(
    r"(?P<column>.+)[_ ](?P<part>source|output|status|reason|confidence|suggestion)", re.IGNORECASE
)
_REQUIRED_PARTS = {"source", "output", "status"}
_MOST_CONFLICTS_SHOWN = 20
_MOST_STATUSES_SHOWN = 5


class LearningResult(NamedTuple):
    """What one domain was taught. `conflicts` says what could not be learnt, and why."""

    domain: str
    added: int
    queued: int
    skipped: int
    conflicts: list[str]


@dataclass(frozen=True)
class _CleansedColumn:
    """One cleansed column of a result, and the domain that is to learn from it.

    `positions` says where its parts stand, such as `X_Source`. `lines` counts the rows that have
    each distinct verdict.
    """

    domain: str
    positions: Mapping[str, int]
    lines: Counter[Line] = field(default_factory=Counter)


def learn(
    session: Session,
    kb: str,
    source: str | os.PathLike[str] | Source,
    *,
    map: Mapping[str, str] | None = None,
) -> list[LearningResult]:
    """Add to the draft what a cleansing result shows for certain, and queue its guesses.

    Each `X_Source` teaches the domain `X`, which is created if need be. `map` chooses columns,
    and gives them other domains.
    """
    if not isinstance(source, Source):
        source = Source(os.fspath(source))
    with recording(session, "learn", source, map=map) as run:
        proposing.check(session, kb, ())
        columns = _read_result(source, map or {})
        _refuse_other_language(columns, source.name)
        origin = f"learn {described(source)}"
        with session.editing(kb) as draft:
            results = [_teach(draft, column.domain, column.lines, origin) for column in columns]
        run.counts = {
            result.domain: {"added": result.added, "queued": result.queued} for result in results
        }
    return results


def preview(
    session: Session, kb: str, source: Source, *, map: Mapping[str, str] | None = None
) -> list[LearningResult]:
    """Tell what `learn` would add and queue, without storing anything."""
    columns = _read_result(source, map or {})
    _refuse_other_language(columns, source.name)
    with session.rehearsing(kb) as draft:
        return [_teach(draft, column.domain, column.lines, "learn") for column in columns]


def cleansed_columns(source: Source) -> list[str]:
    """Name each column `X` of a result that has `X_Source`, `X_Output` and `X_Status`."""
    with open_table(source, []) as table:
        return [column.domain for column in _choose_columns(table, {})]


def _read_result(source: Source, domain_of_column: Mapping[str, str]) -> list[_CleansedColumn]:
    with open_table(source, [f"{name}_Source" for name in domain_of_column]) as table:
        columns = _choose_columns(table, domain_of_column)
        for batch in table.batches:
            for column in columns:
                column.lines.update(_lines_of(batch, column.positions))
    return columns


def _choose_columns(table: Table, domain_of_column: Mapping[str, str]) -> list[_CleansedColumn]:
    """Find the cleansed columns that the user mapped, or all of them if none is mapped."""
    positions: dict[str, dict[str, int]] = defaultdict(dict)
    for position, heading in enumerate(table.names):
        if match := _RESULT_HEADING.fullmatch(heading):
            positions[match["column"]][match["part"].lower()] = position
    names = {key(name): name for name in positions if positions[name].keys() >= _REQUIRED_PARTS}
    if not names:
        raise InputError(
            f"{table.name} is not a cleansing result: no column X has X_Source, X_Output and"
            " X_Status."
        )
    if not domain_of_column:
        return [_CleansedColumn(name, positions[name]) for name in names.values()]
    columns = []
    for column, domain in domain_of_column.items():
        if key(column) not in names:
            raise not_found("result", column, names.values(), table.name)
        columns.append(_CleansedColumn(domain, positions[names[key(column)]]))
    return columns


def _lines_of(batch: pd.DataFrame, positions: Mapping[str, int]) -> Iterator[Line]:
    """Read one cleansed column's verdict in each row. A part that the result lacks is blank."""
    parts = []
    for part in Line._fields:
        if part in positions:
            parts.append(as_text(batch.iloc[:, positions[part]]).fill_null("").to_pylist())
        else:
            parts.append([""] * len(batch))
    return (Line(*cells) for cells in zip(*parts, strict=True))


def _refuse_other_language(columns: list[_CleansedColumn], source_name: str) -> None:
    """Refuse a result without any known status, as DQS writes on a server in another language."""
    lines: list[Line] = []
    for column in columns:
        lines += [line for line in column.lines if not line.is_blank]
    if lines and not any(line.has_known_status for line in lines):
        raise InputError(f"Nothing was learnt from {source_name}: {_unknown_statuses(lines)}")


def _teach(draft: Draft, domain: str, lines: Counter[Line], origin: str) -> LearningResult:
    """Store the lessons that are certain in one domain, and queue the others for review."""
    if key(domain) not in {key(row.name) for row in draft.domains()}:
        draft.add_domain(Domain(check_name(domain, "domain")))
    row = draft.domain(domain)
    from_list = has_list(lines)
    teaching = [line for line in lines if line.may_teach]
    # Correct values go first, so that corrections find their leading values as they were stored.
    teaching.sort(key=lambda line: (not line.is_correct, -lines[line]))

    proposals = []
    conflicts = []
    skipped = 0
    with row.editing_values(None) as (groups, edit):
        for line in teaching:
            lesson = lesson_of(line, from_list)
            if lesson is None:
                skipped += 1
            elif lesson.certain:
                try:
                    _store_lesson(groups, lesson)
                except DqsError as error:
                    conflicts.append(error.message)
            else:
                proposal = Proposal(
                    domain=row.name,
                    value=lesson.value,
                    frequency=lines[line],
                    action=lesson.action,
                    target=lesson.target,
                    confidence=confidence_of(line),
                )
                proposals.append(proposal)
    return LearningResult(
        domain=row.name,
        added=edit.added,
        queued=proposing.offer(draft, proposals, origin),
        skipped=skipped,
        conflicts=[*_first_conflicts(conflicts), *_unknown_status_notes(lines)],
    )


def _store_lesson(groups: Groups, lesson: Lesson) -> None:
    value, target = lesson.value, lesson.target
    if lesson.action is Action.PLACEHOLDER:
        groups.mark(value, Kind.PLACEHOLDER)
    elif target is None:
        if groups.get(value) is None:
            groups.add(value)
    elif lesson.action is Action.SYNONYM or groups.key(value) == groups.key(target):
        stored = groups.get(target)
        groups.add(groups.head(stored) if stored else target, [value])
    # Storing an error again takes a pass over all values, which would make relearning slow.
    elif not _is_stored_as_error(groups, value, target):
        groups.correct(value, target)


def _is_stored_as_error(groups: Groups, value: str, target: str) -> bool:
    stored = groups.get(value)
    if stored is None or stored.kind is not Kind.ERROR:
        return False
    return groups.key(stored.target or "") == groups.key(target)


def _first_conflicts(conflicts: list[str]) -> list[str]:
    """Cut a long list of conflicts short, and say how many were left out."""
    left_out = len(conflicts) - _MOST_CONFLICTS_SHOWN
    if left_out <= 0:
        return conflicts
    return [*conflicts[:_MOST_CONFLICTS_SHOWN], f"{left_out:,} more in conflict."]


def _unknown_status_notes(lines: Counter[Line]) -> list[str]:
    """Return a note on the rows that taught nothing because their status is unknown, if any."""
    unknown = [line for line in lines if line.may_teach and not line.has_known_status]
    if not unknown:
        return []
    rows = counted(sum(lines[line] for line in unknown), "row")
    return [f"{rows}, as {_unknown_statuses(unknown)}"]


def _unknown_statuses(lines: list[Line]) -> str:
    """Word the statuses of these lines as unknown, with what to do about it."""
    statuses = some_quoted(sorted({line.status.strip() for line in lines}), _MOST_STATUSES_SHOWN)
    return (
        f"dqs knows no status {statuses}. If DQS ran in another language, replace its statuses with"
        " Correct, Corrected, Suggested, New and Invalid."
    )
