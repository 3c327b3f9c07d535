"""A steward's decisions on a result. Each holds for one project, and can be undone."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice, takewhile
from typing import NamedTuple

import numpy as np

from dqs.errors import ConflictError, InputError, NotFoundError, counted, quoted
from dqs.jobs.knowledge.library import Library
from dqs.jobs.projects.result import contradictions, filters, outputs
from dqs.jobs.projects.result.column import CleansedColumn
from dqs.jobs.projects.result.files import Numbers
from dqs.jobs.projects.result.filters import Filter
from dqs.jobs.projects.result.log import Action, Change, Entry, Output
from dqs.jobs.projects.result.opened import Result

_VERBS = {
    Action.APPROVE: "Approved",
    Action.KEEP: "Kept",
    Action.RETYPE: "Retyped",
    Action.INVALID: "Marked invalid",
    Action.RESET: "Took back the decision on",
}
_NOTHING_TO_DO = {
    Action.APPROVE: "There is no correction, suggestion or new value here to approve.",
    Action.RESET: "Nothing has been decided here.",
}


class InColumn(NamedTuple):
    """A value or a record, by its id, in one cleansed column."""

    column: str
    id: int


@dataclass(frozen=True)
class Selection:
    """What a decision is about: values everywhere, single cells, or all that a filter shows.

    `revision` is that of the page on which they were chosen. With `everywhere`, each cell stands
    for its value.
    """

    revision: str
    values: Sequence[InColumn] = ()
    cells: Sequence[InColumn] = ()
    everywhere: bool = False
    shown: Filter | None = None


@dataclass(frozen=True)
class Decision:
    """A decision as the history lists it."""

    id: int
    author: str
    at: datetime
    action: Action
    cells: int
    description: str


def decide(
    library: Library,
    result: Result,
    selection: Selection,
    action: Action,
    text: str | None = None,
    *,
    overrule: bool = False,
) -> tuple[Decision, list[str]]:
    """Make one decision on the selected cells, and return it with any warnings.

    `text` is what they are retyped as. Approving all that a filter shows leaves out the cells that
    are decided already. A decision that a composite domain objects to needs `overrule`, and
    leaves its records marked.
    """
    if action is not Action.RETYPE:
        text = None
    elif text is None:
        raise InputError("Give the text that the cells are to have.")
    warnings: list[str] = []
    with result.current(writing=True) as log:
        changes = []
        for column, records in selected_cells(result, selection).items():
            if action is Action.RESET:
                records = records[column.value_of_cell.take(records) >= column.kept_count]
            if action is Action.APPROVE and selection.shown:
                records = records[column.value_of_cell.take(records) < column.kept_count]
            if not len(records):
                continue
            if action is Action.APPROVE:
                change = outputs.approved(column, records)
            elif text is not None:
                output = outputs.retyped(library, result.manifest.kb, column, text, warnings)
                change = Change(column.mapped.position, records, [output])
            else:
                change = Change(column.mapped.position, records, [Output()])
            if len(change.records):
                changes.append(change)
        if not changes:
            raise ConflictError(_NOTHING_TO_DO.get(action, "Nothing is selected."))
        if contradiction := contradictions.against(library, result, action, changes):
            if not overrule:
                raise contradictions.ContradictionError(contradiction)
            warnings.append(contradiction)
        entry = log.add(library.session.actor, action, changes)
        result.play(entry)
        contradictions.mark_records(library, result)
        return _described(result, entry), warnings


def undo(library: Library, result: Result, id: int | None = None) -> tuple[Decision, list[str]]:
    """Take back a decision, and return it with a warning if records no longer fit without it.

    With no id, it is the caller's own last decision, never a colleague's.
    """
    session = library.session
    with result.current(writing=True) as log:
        newest_first = list(reversed(result.standing.values()))
        if id is None:
            entry = next((entry for entry in newest_first if entry.author == session.actor), None)
        else:
            entry = result.standing.get(id)
        if entry is None and id is None:
            raise NotFoundError("You have no decision to undo.")
        if entry is None:
            raise NotFoundError("That decision is undone already.")
        cells = {change.position: change.records for change in entry.changes}
        for later in newest_first[: newest_first.index(entry)]:
            if _overlaps(later, cells):
                raise ConflictError(
                    f"A later decision of {later.author} stands in the way:"
                    f" {_described(result, later).description}",
                    remedy="Undo that first.",
                )
        result.play(log.add(session.actor, None, [], undoes=entry.id))
        contradiction = contradictions.mark_records(library, result)
        return _described(result, entry), [contradiction] if contradiction else []


def history(result: Result, offset: int = 0, limit: int = 50) -> list[Decision]:
    """List the decisions that stand, the newest first."""
    with result.current():
        newest_first = islice(reversed(result.standing.values()), offset, offset + limit)
        return [_described(result, entry) for entry in newest_first]


def selected_cells(result: Result, selection: Selection) -> dict[CleansedColumn, Numbers]:
    """List the selected records of each column. Refuse if any changed since the steward saw it."""
    unseen = _entries_since(result, selection.revision)
    values = _by_column(result, selection.values)
    parts: dict[CleansedColumn, list[Numbers]] = defaultdict(list)
    for column, ids in values.items():
        _check_ids(ids, column.value_count, "value")
        parts[column].append(column.cells_of(ids))
    for column, ids in _by_column(result, selection.cells).items():
        _check_ids(ids, result.record_count, "record")
        if selection.everywhere:
            parts[column].append(column.cells_of(column.value_of_cell.take(ids).tolist()))
        else:
            parts[column].append(np.unique(ids))
    if selection.shown:
        if selection.shown.column is None:
            raise InputError("Choose the column whose cells are to be decided.")
        shown = filters.shown_records(result, selection.shown)
        parts[result.column(selection.shown.column)].append(np.flatnonzero(shown))
    cells = {
        column: records[0] if len(records) == 1 else np.unique(np.concatenate(records))
        for column, records in parts.items()
    }

    by_position = {column.mapped.position: records for column, records in cells.items()}
    for entry in unseen:
        decision = result.entries[entry.undoes or entry.id]
        moved_a_value = any(
            np.isin(column.values_moved_by(decision.id), ids).any()
            for column, ids in values.items()
        )
        if moved_a_value or _overlaps(decision, by_position):
            did = "undid this" if entry.undoes else "decided this"
            raise ConflictError(
                f"Meanwhile {entry.author} {did}: {_described(result, decision).description}",
                remedy="Nothing was changed. Look again, and decide anew if need be.",
            )
    return cells


def _entries_since(result: Result, revision: str) -> list[Entry]:
    result_id, _, last_entry = revision.partition(".")
    known_ids = {str(id): id for id in (0, *result.entries)}
    if result_id != result.manifest.id or last_entry not in known_ids:
        raise ConflictError(
            "The file has been cleansed again since this was shown.",
            remedy="Nothing was changed. Look at the new result.",
        )
    seen = known_ids[last_entry]
    return list(takewhile(lambda entry: entry.id > seen, reversed(result.entries.values())))


def _by_column(result: Result, chosen: Sequence[InColumn]) -> dict[CleansedColumn, list[int]]:
    by_name: dict[str, list[int]] = defaultdict(list)
    for name, id in chosen:
        by_name[name].append(id)
    return {result.column(name): ids for name, ids in by_name.items()}


def _check_ids(ids: list[int], count: int, kind: str) -> None:
    if min(ids) < 0 or max(ids) >= count:
        raise NotFoundError(f"The result has no such {kind}.")


def _overlaps(entry: Entry, cells: dict[int, Numbers]) -> bool:
    """Whether a decision is about any of these cells, which are records by column."""
    return any(
        np.isin(change.records, cells[change.position]).any()
        for change in entry.changes
        if change.position in cells
    )


def _described(result: Result, entry: Entry) -> Decision:
    assert entry.action
    cell_count = sum(len(change.records) for change in entry.changes)
    columns = ", ".join(result.manifest.names[change.position].strip() for change in entry.changes)
    cells = f"{counted(cell_count, 'cell')} of {columns}"
    first = entry.changes[0]
    if cell_count == 1:
        cells = f"row {result.cells['row'][int(first.records[0])].as_py()} of {columns}"
    what = cells
    if len(entry.changes) == 1 and (source := _only_source(result, entry)) is not None:
        what = f"{quoted(source) if source else 'the blank'} in {cells}"
    texts = {output.text for change in entry.changes for output in change.outputs[:2]}
    if len(texts) == 1 and (text := texts.pop()) is not None:
        what += f" as {quoted(text) if text else 'blank'}"
    description = f"{_VERBS[entry.action]} {what}."
    return Decision(entry.id, entry.author, entry.at, entry.action, cell_count, description)


def _only_source(result: Result, entry: Entry) -> str | None:
    """Return the source text of a decision on one value. One on several values has none."""
    column = result.columns.get(entry.changes[0].position)
    if column is None or len(moved := column.values_moved_by(entry.id)) > 2:
        return None
    return str(column.kept["Source"][int(column.verdict_of_value[moved[0]])].as_py() or "")
