"""Review through a spreadsheet that a colleague fills in. Rows are matched by their id."""

import pandas as pd
import pyarrow as pa

from dqs.errors import InputError, quoted
from dqs.jobs import importing, review
from dqs.jobs.access import StoreLocation
from dqs.jobs.deciding import Decided
from dqs.jobs.results import Result
from dqs.knowledge.candidates import Action, Choice
from dqs.tables.places import Destination
from dqs.tables.table import Column
from dqs.text.cells import batch_of
from dqs.text.keys import key

_WORDS: dict[str, Action | None] = {"approve": None, "yes": None, "no": Action.REJECT}
_WORDS |= {action.value: action for action in Action}
_HOW = (
    "Under Decision, write approve (as proposed), new, synonym, error, invalid, reject or exclude.",
    "For synonym or error, write the value that it belongs to under Of, unless that is the target.",
)


def export(
    kb: str, to: Destination, *, domain: str | None = None, store: StoreLocation = None
) -> pd.DataFrame:
    found = review.list(kb, domain=domain, store=store)
    columns = {
        "Id": pa.array([each.id for each in found], pa.int64()),
        "Domain": pa.array([each.domain for each in found], pa.string()),
        "Value": pa.array([each.value for each in found], pa.string()),
        "Count": pa.array([each.frequency for each in found], pa.int64()),
        "Proposed": pa.array([each.action.value for each in found], pa.string()),
        "Target": pa.array([each.target for each in found], pa.string()),
        "Confidence": pa.array([each.confidence for each in found], pa.float64()),
        "Decision": pa.nulls(len(found), pa.string()),
        "Of": pa.nulls(len(found), pa.string()),
        "From": pa.array(["; ".join(each.origins) for each in found], pa.string()),
    }
    with Result(None, to) as result:
        names = result.start([Column(name, cells.type) for name, cells in columns.items()])
        result.add(batch_of(names, list(columns.values()), pd.RangeIndex(len(found))))
        return result.finish(_HOW, kb=kb)


def import_(
    kb: str, source: importing.ListSource, *, by: str | None = None, store: StoreLocation = None
) -> Decided:
    """Make the sheet's decisions, or none if any is bad. Those made already are skipped."""
    listing = importing.read(source, ["Id", "Decision", "Of"], (), None)
    made = {each.id for each in review.log(kb, store=store) if each.undone_at is None}
    choices: dict[int, Choice] = {}
    problems, skipped = {}, []
    for number, (id, word, of) in listing.rows:
        if not word.strip():
            continue
        try:
            choice = _choice(id.strip(), key(word), of.strip())
        except InputError as error:
            problems[number] = str(error)
            continue
        if choice.id in made:
            skipped.append(f"{choice.id}: it was decided already.")
        elif choices.setdefault(choice.id, choice) != choice:
            problems[number] = f"An earlier row has another decision for {choice.id}."
    importing.refuse_bad_rows(listing, problems)
    return Decided(review.decide(kb, list(choices.values()), by=by, store=store).done, skipped)


def _choice(id: str, word: str, of: str) -> Choice:
    if not (id.isascii() and id.isdigit() and len(id) < 10):
        raise InputError(f"{quoted(id)} is not an id.")
    if word not in _WORDS:
        raise InputError(f"{quoted(word)} is not a decision. {_HOW[0]}")
    if of and _WORDS[word] not in (Action.SYNONYM, Action.ERROR):
        raise InputError("A value under Of goes with the decision synonym or error.")
    return Choice(int(id), _WORDS[word], of or None)
