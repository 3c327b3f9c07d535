"""Review through a spreadsheet that a colleague fills in. Rows are matched by their id."""

import re

import pandas as pd
import pyarrow as pa

from dqs.columnar.cells import batch_of
from dqs.errors import InputError, quoted
from dqs.jobs.knowledge import importing
from dqs.jobs.results import Result
from dqs.jobs.review import queue
from dqs.jobs.review.deciding import Decided
from dqs.jobs.session import Session
from dqs.knowledge.candidates import Action, Candidate, Choice
from dqs.tables.places import Destination
from dqs.tables.table import Column
from dqs.text.keys import key

_ID = re.compile(r"([0-9]{1,9})(?:[.,]0+)?")
_WORDS: dict[str, Action | None] = {"approve": None, "yes": None, "no": Action.REJECT}
_WORDS |= {action.value: action for action in Action}
_HOW = (
    "Under Decision, write approve (as proposed), new, synonym, error, placeholder, invalid, reject"
    " or exclude.",
    "Of is the value that a synonym or an error belongs to. Change it if it is wrong.",
)


def export(
    session: Session, kb: str, to: Destination, *, domain: str | None = None
) -> pd.DataFrame:
    found = queue.list_candidates(session, kb, domain=domain)
    columns = {
        "Id": pa.array([each.id for each in found], pa.int64()),
        "Domain": pa.array([each.domain for each in found], pa.string()),
        "Value": pa.array([each.value for each in found], pa.string()),
        "Count": pa.array([each.frequency for each in found], pa.int64()),
        "Proposed": pa.array([each.action.value for each in found], pa.string()),
        "Of": pa.array([each.target for each in found], pa.string()),
        "Confidence": pa.array([each.confidence for each in found], pa.float64()),
        "Decision": pa.nulls(len(found), pa.string()),
        "From": pa.array(["; ".join(each.origins) for each in found], pa.string()),
    }
    with Result(None, to) as result:
        choices = {"Decision": ("approve", *Action)}
        names = result.start(
            [Column(n, cells.type, choices=choices.get(n, ())) for n, cells in columns.items()]
        )
        result.add(batch_of(names, list(columns.values()), pd.RangeIndex(len(found))))
        return result.finish(_HOW, kb=kb)


def import_(session: Session, kb: str, source: importing.ListSource) -> Decided:
    """Make the sheet's decisions, or none if any is bad. Those made already are skipped."""
    listing = importing.read(source, ["Id", "Value", "Of", "Decision"], (), None)
    made = {each.id for each in queue.log(session, kb) if each.undone_at is None}
    waiting = {each.id: each for each in queue.list_candidates(session, kb)}
    choices: dict[int, Choice] = {}
    problems, skipped = {}, []
    for number, cells in listing.rows:
        text, value, of, word = (cell.strip() for cell in cells)
        id = int(found[1]) if (found := _ID.fullmatch(text)) else None
        try:
            if id is not None and id in waiting:
                choice = _choice(waiting[id], value, of, key(word))
                if choice and choices.setdefault(id, choice) != choice:
                    raise InputError(f"An earlier row has another decision for {id}.")
            elif word and id in made:
                skipped.append(f"{id}: it was decided already.")
            elif word:
                raise InputError(f"{quoted(text)} is not the id of an open candidate.")
        except InputError as error:
            problems[number] = str(error)
    importing.refuse_bad_rows(listing, problems)
    return queue.decide(session, kb, list(choices.values()))._replace(skipped=skipped)


def _choice(candidate: Candidate, value: str, of: str, word: str) -> Choice | None:
    """No edit of the sheet is passed over: it is used, or refused."""
    target = candidate.target if _is_copy(of, candidate.target or "") else of
    retargeted = bool(of) and target != candidate.target
    if not word:
        if retargeted:
            raise InputError(
                f"Of is {quoted(of)}, which is not as proposed, but Decision is blank."
            )
        return None
    if word not in _WORDS:
        raise InputError(f"{quoted(word)} is not a decision. {_HOW[0]}")
    if value and not _is_copy(value, candidate.value):
        raise InputError(
            f"Candidate {candidate.id} is {quoted(candidate.value)}, not {quoted(value)}. Restore"
            " or clear the cell under Value. A correction goes under Of."
        )
    action = _WORDS[word] or candidate.action
    if action in (Action.SYNONYM, Action.ERROR):
        if not target:
            raise InputError(f"Write under Of which value it is the {action} of.")
        return Choice(candidate.id, action, target)
    if retargeted:
        raise InputError("A value under Of goes with the decision synonym or error.")
    return Choice(candidate.id, action)


def _is_copy(cell: str, text: str) -> bool:
    """A CSV file has an apostrophe before what looks like a formula."""
    return key(cell) in (key(text), key(f"'{text}"))
