"""Review through a spreadsheet that a colleague fills in. Rows are matched by their id."""

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import pandas as pd
import pyarrow as pa

from dqs.columnar.cells import batch_of
from dqs.errors import InputError, quoted
from dqs.jobs.knowledge import importing
from dqs.jobs.results import Result
from dqs.jobs.review import listing, queue
from dqs.jobs.review.deciding import ReviewResult, changed_proposal
from dqs.jobs.session import Session
from dqs.knowledge.candidates import Action, Candidate, Choice, Shown
from dqs.store.drafts import Draft
from dqs.store.drafts.queue.decisions import Decision
from dqs.store.drafts.queue.filters import EVERY_CANDIDATE, Filter
from dqs.store.history import listing as history
from dqs.tables.places import Destination
from dqs.tables.table import Column
from dqs.text.keys import key

_ID = re.compile(r"([0-9]{1,9})(?:[.,]0+)?")  # a spreadsheet may have turned 7 into 7.0
# What each word under Decision means. None stands for whatever was proposed.
_ACTIONS: dict[str, Action | None] = {"approve": None, "yes": None, "no": Action.REJECT}
_ACTIONS |= {action.value: action for action in Action}
_HOW_TO_DECIDE = (
    "Under Decision, write approve (as proposed), new, synonym, error, placeholder, invalid, reject"
    " or exclude."
)
_HOW_TO_RETARGET = (
    "Of is the value that a synonym or an error belongs to. Change it if it is wrong."
)

_Target: TypeAlias = tuple[str, str]  # a domain, and a value that is proposed as a target in it


class _SheetRow(NamedTuple):
    """The cells of one row that matter to an import. `id` is None if its cell is not a number."""

    id: int | None
    id_as_written: str
    value: str
    of: str
    decision: str
    proposed: str


def export(
    session: Session, kb: str, to: Destination, wanted: Filter = EVERY_CANDIDATE
) -> pd.DataFrame:
    """Write the open candidates as a sheet, with an empty column for the decisions."""
    columns = _columns(listing.list_candidates(session, kb, wanted))
    choices = {"Decision": ("approve", *Action)}
    headings = [
        Column(name, cells.type, choices=choices.get(name, ())) for name, cells in columns.items()
    ]
    with Result(None, to) as result:
        names = result.start(headings)
        result.add(batch_of(names, list(columns.values()), pd.RangeIndex(len(columns["Id"]))))
        return result.finish((_HOW_TO_DECIDE, _HOW_TO_RETARGET), kb=kb)


def import_(session: Session, kb: str, source: importing.ListSource) -> ReviewResult:
    """Make the sheet's decisions, or none if any is bad. Those made already are skipped.

    A row is bad too if what its author saw no longer holds.
    """
    sheet = importing.read(
        source, ["Id", "Value", "Of", "Decision"], (), None, optional=["Proposed"]
    )
    rows = {number: _sheet_row(cells) for number, cells in sheet.rows}
    ids = [row.id for row in rows.values() if row.id is not None]
    with session.reading(kb) as draft:
        open_candidates = {candidate.id: candidate for candidate in draft.queue.open_among(ids)}
        decided = {decision.id: decision for decision in draft.decisions.standing_on(ids)}
        removers = _removers_of_targets(draft, list(open_candidates.values()))
    choices: dict[int, Choice] = {}
    problems: dict[int, str] = {}
    skipped = []
    for number, row in rows.items():
        try:
            if row.id is not None and row.id in open_candidates:
                choice = _choice(open_candidates[row.id], row)
                if choice:
                    _refuse_lost_target(open_candidates[row.id], choice, removers)
                if choice and choices.setdefault(row.id, choice) != choice:
                    raise InputError(f"An earlier row has another decision for {row.id}.")
            elif row.decision and row.id in decided:
                skipped.append(_decided_already(decided[row.id], session.actor))
            elif row.decision:
                raise InputError(f"{quoted(row.id_as_written)} is not the id of an open candidate.")
        except InputError as error:
            problems[number] = error.message
    importing.refuse_bad_rows(sheet, problems)
    return queue.decide(session, kb, list(choices.values()))._replace(skipped=skipped)


def _decided_already(decision: Decision, actor: str) -> str:
    if decision.decided_by == actor:
        return f"{decision.id}: it was decided already."
    return f"{decision.id}: it was decided already, by {decision.decided_by}: {decision.action}."


def _removers_of_targets(draft: Draft, candidates: Sequence[Candidate]) -> dict[_Target, str]:
    """Find who removed each proposed target that its domain has lost and does not have queued."""
    removers = {}
    for domain in {candidate.domain for candidate in candidates}:
        row = draft.domain(domain)
        targets = {its.target for its in candidates if its.target and its.domain == domain}
        missing = targets - row.values.stored_among(targets)
        for target in missing - row.queue.heads_among(missing).keys():
            for entry in history.page(draft.history, history.Filter(domain, target), limit=1).edits:
                is_removal = any(
                    (change.action, change.part) == ("removed", "value") for change in entry.changes
                )
                if is_removal and entry.undoes is None:
                    removers[domain, target] = entry.edited_by
    return removers


def _refuse_lost_target(candidate: Candidate, choice: Choice, removers: dict[_Target, str]) -> None:
    """Refuse a choice that would bring back a value which someone has removed on purpose."""
    if choice.target and (remover := removers.get((candidate.domain, choice.target))):
        raise InputError(
            f"{remover} has removed {quoted(choice.target)} from {candidate.domain}.",
            remedy="Write another value under Of, or add that one again first.",
        )


def _columns(candidates: Sequence[Candidate]) -> dict[str, pa.Array]:
    return {
        "Id": pa.array([candidate.id for candidate in candidates], pa.int64()),
        "Domain": pa.array([candidate.domain for candidate in candidates], pa.string()),
        "Value": pa.array([candidate.value for candidate in candidates], pa.string()),
        "Count": pa.array([candidate.frequency for candidate in candidates], pa.int64()),
        "Proposed": pa.array([candidate.action.value for candidate in candidates], pa.string()),
        "Of": pa.array([candidate.target for candidate in candidates], pa.string()),
        "Confidence": pa.array([candidate.confidence for candidate in candidates], pa.float64()),
        "Decision": pa.nulls(len(candidates), pa.string()),
        "From": pa.array(["; ".join(candidate.origins) for candidate in candidates], pa.string()),
    }


def _sheet_row(cells: Sequence[str]) -> _SheetRow:
    id_as_written, value, of, decision, *proposed = (cell.strip() for cell in cells)
    number = _ID.fullmatch(id_as_written)
    return _SheetRow(
        id=int(number[1]) if number else None,
        id_as_written=id_as_written,
        value=value,
        of=of,
        decision=key(decision),
        proposed=key("".join(proposed)),
    )


def _choice(candidate: Candidate, row: _SheetRow) -> Choice | None:
    """Read the decision in a row, if it has one. Every edit of the row is used or refused."""
    target = candidate.target if _is_copy(row.of, candidate.target or "") else row.of
    retargeted = row.of != "" and target != candidate.target
    if not row.decision:
        if retargeted:
            raise InputError(
                f"Of is {quoted(row.of)}, which is not as proposed, but Decision is blank."
            )
        return None
    if row.decision not in _ACTIONS:
        raise InputError(f"{quoted(row.decision)} is not a decision.", remedy=_HOW_TO_DECIDE)
    if row.value and not _is_copy(row.value, candidate.value):
        raise InputError(
            f"Candidate {candidate.id} is {quoted(candidate.value)}, not {quoted(row.value)}.",
            remedy="Restore or clear the cell under Value. A correction goes under Of.",
        )
    action = _ACTIONS[row.decision] or candidate.action
    goes_by_proposal = _ACTIONS[row.decision] in (None, Action.REJECT)
    if goes_by_proposal and _ACTIONS.get(row.proposed) not in (None, candidate.action):
        raise InputError(changed_proposal(candidate), remedy="Export the sheet again.")
    shown = Shown(candidate.action, candidate.target)  # in case it changes before the decision
    if action in (Action.SYNONYM, Action.ERROR):
        if not target:
            raise InputError(f"Write under Of which value it is the {action} of.")
        return Choice(candidate.id, action, target, shown)
    if retargeted:
        raise InputError("A value under Of goes with the decision synonym or error.")
    return Choice(candidate.id, action, shown=shown)


def _is_copy(cell: str, text: str) -> bool:
    """Tell whether a cell still holds the text that was exported.

    In a CSV file, a text that looks like a formula was exported with an apostrophe before it.
    """
    return key(cell) in (key(text), key(f"'{text}"))
