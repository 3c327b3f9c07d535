"""Learning from the result of an earlier cleansing, by Data Quality Services or by dqs."""

import os
import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from dqs.columnar.cells import as_text
from dqs.errors import DqsError, InputError, counted, not_found, quoted
from dqs.jobs.review import proposing
from dqs.jobs.runs.recording import described, recording
from dqs.jobs.session import Session
from dqs.knowledge.candidates import Action, Proposal
from dqs.knowledge.checks import check_name
from dqs.knowledge.groups import Groups
from dqs.knowledge.lessons import Lesson, Line, confidence_of, has_list, lesson_of
from dqs.knowledge.records import Domain, Kind
from dqs.store.drafts import Draft
from dqs.tables.places import Source
from dqs.tables.reading import open_table
from dqs.text.keys import key

_NAME = re.compile(r"(.+)[_ ](source|output|status|reason|confidence|suggestion)", re.IGNORECASE)
_MOST_CONFLICTS = 20
_MOST_STATUSES = 5


class Learnt(NamedTuple):
    """What one domain was taught. `conflicts` says what could not be learnt, and why."""

    domain: str
    added: int
    queued: int
    skipped: int
    conflicts: list[str]


def learn(
    session: Session,
    kb: str,
    source: str | os.PathLike[str] | Source,
    *,
    map: Mapping[str, str] | None = None,
) -> list[Learnt]:
    """Each `X_Source` teaches the domain `X`, created if need be, unless `map` says otherwise."""
    source = source if isinstance(source, Source) else Source(os.fspath(source))
    with recording(session, "learn", source, map=map) as run:
        proposing.check(session, kb, ())
        found = _read(source, map or {})
        _refuse_other_language(found, source.name)
        with session.editing(kb) as draft:
            learnt = [_learn(draft, domain, lines, described(source)) for domain, lines in found]
        run.counts = {each.domain: {"added": each.added, "queued": each.queued} for each in learnt}
    return learnt


def _read(source: Source, map: Mapping[str, str]) -> list[tuple[str, Counter[Line]]]:
    with open_table(source, [f"{name}_Source" for name in map]) as table:
        parts: dict[str, dict[str, int]] = {}
        for position, name in enumerate(table.names):
            if found := _NAME.fullmatch(name):
                parts.setdefault(found[1], {})[found[2].lower()] = position
        results = {
            key(n): (n, own) for n, own in parts.items() if own.keys() >= {*Line._fields[:3]}
        }
        if not results:
            raise InputError(
                f"{table.name} is not a cleansing result: no column X has X_Source, X_Output and"
                " X_Status."
            )
        for column in map:
            if key(column) not in results:
                raise not_found(
                    "result", column, (name for name, _ in results.values()), table.name
                )
        chosen = [(domain, results[key(c)][1]) for c, domain in map.items()] or results.values()
        tallies = [(domain, own, Counter[Line]()) for domain, own in chosen]
        for batch in table.batches:
            for _, own, lines in tallies:
                columns = (
                    as_text(batch.iloc[:, own[part]]).fill_null("").to_pylist()
                    if part in own
                    else [""] * len(batch)
                    for part in Line._fields
                )
                lines.update(Line(*cells) for cells in zip(*columns, strict=True))
    return [(domain, lines) for domain, _, lines in tallies]


def _refuse_other_language(results: list[tuple[str, Counter[Line]]], name: str) -> None:
    lines = [line for _, counts in results for line in counts if not line.is_blank]
    if lines and not any(line.has_known_status for line in lines):
        raise InputError(f"Nothing was learnt from {name}: {_unknown_statuses(lines)}")


def _learn(draft: Draft, name: str, lines: Counter[Line], origin: str) -> Learnt:
    if key(name) not in {key(row.name) for row in draft.domains()}:
        draft.add_domain(Domain(check_name(name, "domain")))
    row, from_list = draft.domain(name), has_list(lines)
    teaching = [line for line in lines if line.may_teach]
    # Correct values go first, so that corrections find their leading values as they were stored.
    teaching.sort(key=lambda line: (not line.is_correct, -lines[line]))
    proposals, conflicts, skipped = [], [], 0
    with row.editing_values(None) as (groups, edit):
        for line in teaching:
            lesson = lesson_of(line, from_list)
            if lesson is None:
                skipped += 1
            elif lesson.certain:
                try:
                    _store(groups, lesson)
                except DqsError as error:
                    conflicts.append(str(error))
            else:
                value, action, target, _ = lesson
                confidence = confidence_of(line)
                proposals.append(Proposal(row.name, value, lines[line], action, target, confidence))
    queued = proposing.offer(draft, proposals, f"learn {origin}")
    if len(conflicts) > _MOST_CONFLICTS:
        conflicts[_MOST_CONFLICTS:] = [f"{len(conflicts) - _MOST_CONFLICTS:,} more in conflict."]
    if unknown := [line for line in teaching if not line.has_known_status]:
        rows = counted(sum(lines[line] for line in unknown), "row")
        conflicts.append(f"{rows}, as {_unknown_statuses(unknown)}")
    return Learnt(row.name, edit.added, queued, skipped, conflicts)


def _store(groups: Groups, lesson: Lesson) -> None:
    value, action, target, _ = lesson
    if action is Action.PLACEHOLDER:
        groups.mark(value, Kind.PLACEHOLDER)
    elif target is None:
        if groups.get(value) is None:
            groups.add(value)
    elif action is Action.SYNONYM or groups.key(value) == groups.key(target):
        stored = groups.get(target)
        groups.add(groups.head(stored) if stored else target, [value])
    elif not _is_error_for(groups, value, target):
        groups.correct(value, target)


def _is_error_for(groups: Groups, value: str, target: str) -> bool:
    """Storing an error again takes a pass over all values, which would make relearning slow."""
    stored = groups.get(value)
    if stored is None or stored.kind is not Kind.ERROR:
        return False
    return groups.key(stored.target or "") == groups.key(target)


def _unknown_statuses(lines: list[Line]) -> str:
    statuses = sorted({line.status.strip() for line in lines})
    shown = ", ".join(map(quoted, statuses[:_MOST_STATUSES]))
    if len(statuses) > _MOST_STATUSES:
        shown += ", …"
    return (
        f"dqs knows no status {shown}. If DQS ran in another language, replace its statuses with"
        " Correct, Corrected, Suggested, New and Invalid."
    )
