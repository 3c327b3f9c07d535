"""Making, listing and undoing decisions on pairs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import NamedTuple

from dqs.errors import ConflictError, NotFoundError, counted, quoted
from dqs.jobs import kb_names
from dqs.jobs.pairs.contradictions import Ledger
from dqs.jobs.session import Session
from dqs.knowledge.checks import check_name
from dqs.messages import Command, Message, Option, Remedy
from dqs.store import stamps
from dqs.store.pairs import PairDecision, PairRows, TrackedTable

SAME, DIFFERENT = "same", "different"


class PairResult(NamedTuple):
    """The ids of the decisions that were made, and how many were skipped as made before."""

    ids: Sequence[int]
    skipped: int = 0
    notes: Sequence[str] = ()


class LoggedDecision(NamedTuple):
    """A decision in a listing. `decision` is "same" or "different"."""

    id: int | None
    table: str
    first: str
    second: str
    decision: str
    decided_by: str
    decided_at: datetime
    undone_by: str | None
    undone_at: datetime | None


class TableOverview(NamedTuple):
    """A tracked table in a listing, with the number of decisions that stand on it."""

    name: str
    key: str
    with_key: str | None
    decisions: int


@contextmanager
def reading(session: Session, kb: str) -> Iterator[PairRows]:
    """Open a knowledge base's decisions. All its versions have the same ones."""
    kb_names.refuse_reference(kb)
    with session.reading(kb_names.parse(kb).name) as draft:
        yield draft.pairs


@contextmanager
def editing(session: Session, kb: str, *, create: bool = False) -> Iterator[PairRows]:
    """Lock a knowledge base's decisions. With `create`, one that does not exist is added."""
    name = check_name(kb_names.parse(kb).name, "knowledge base")
    with session.editing(name, create=create, exist_ok=True) as draft:
        yield draft.pairs


def ledger_of(rows: PairRows, tracked: TrackedTable) -> Ledger:
    """Load the decisions that stand on a table, to check new ones against."""
    return Ledger(rows.kb_name, rows.decisions(tracked.name), is_linked=tracked.is_linked)


def tracking_command(kb: str, table: str) -> Command:
    """Return the command that says which table a name stands for, to go into a remedy."""
    return Command("pair track", (kb, table, "SOURCE"), (Option("key", "COLUMN"),))


def decide(
    session: Session, kb: str, table: str, first: object, second: object, *, is_same: bool
) -> PairResult:
    """Decide on the records that have these two keys."""
    from dqs.jobs.pairs.keys import key_text  # needs Arrow, which the listings do not

    decision = PairDecision(
        first_key=key_text(first),
        second_key=key_text(second),
        is_same=is_same,
        decided_by=session.actor,
        decided_at=stamps.now(),
    )
    with editing(session, kb) as rows:
        try:
            tracked = rows.table(table)
        except NotFoundError as error:
            remedy = Remedy("Say which table that is with ", tracking_command(kb, table), ".")
            raise NotFoundError(error.message, remedy=remedy) from None
        return store_one(rows, tracked, decision)


def store_one(rows: PairRows, tracked: TrackedTable, decision: PairDecision) -> PairResult:
    """Store a decision, unless it was made before. One that contradicts others is refused."""
    if not ledger_of(rows, tracked).add(decision):
        return PairResult(ids=[], skipped=1)
    return PairResult(ids=rows.add(tracked.name, [decision]))


def undo(session: Session, kb: str, *ids: int) -> int:
    """Undo these decisions, or else the actor's last that were made together. Return how many."""
    with editing(session, kb) as rows:
        standing = [
            decision for tracked in rows.tables() for decision in rows.decisions(tracked.name)
        ]
        standing_ids = {decision.id for decision in standing}
        if missing := [id for id in ids if id not in standing_ids]:
            raise NotFoundError(f"No decision {missing[0]} on a pair stands in {rows.kb_name}.")
        chosen = set(ids) or _last_batch(standing, session.actor)
        rows.undo(chosen, session.actor)
    return len(chosen)


def list_decisions(
    session: Session, kb: str, table: str | None = None, *, all: bool = False
) -> Sequence[LoggedDecision]:
    """List the decisions that stand, the newest first. `all` adds the undone ones."""
    listed = []
    with reading(session, kb) as rows:
        for tracked in rows.tables() if table is None else [rows.table(table)]:
            for decision in rows.decisions(tracked.name, undone_too=all):
                listed.append(_logged(tracked, decision))
    return sorted(listed, key=lambda decision: decision.id or 0, reverse=True)


def list_tables(session: Session, kb: str) -> Sequence[TableOverview]:
    """List the tables that a knowledge base tracks."""
    with reading(session, kb) as rows:
        return [
            TableOverview(
                name=tracked.name,
                key=tracked.key,
                with_key=tracked.other_key,
                decisions=rows.count(tracked.name),
            )
            for tracked in rows.tables()
        ]


def forget(session: Session, kb: str, table: str, *, yes: bool = False) -> None:
    """Stop tracking a table. If decisions stand on it, `yes` must confirm that they go too."""
    with editing(session, kb) as rows:
        tracked = rows.table(table)
        if not yes and (count := rows.count(tracked.name)):
            raise ConflictError(
                f"{tracked.name} has {counted(count, 'decision')}, which would be lost for good.",
                remedy=Remedy("Confirm with ", Option("yes", True), "."),
            )
        rows.delete_table(tracked.name)


def left_behind(session: Session, kb: str) -> Sequence[str]:
    """Return a note if a copy or an export of this knowledge base lacks decisions that it has."""
    if kb_names.is_reference(kb) or session.folder_named(kb):
        return []
    with reading(session, kb) as rows:
        count = rows.count()
    if not count:
        return []
    exporting = Command("pair export", (rows.kb_name, "TABLE"))
    return [
        Message(
            f"That leaves out the {counted(count, 'decision')} on pairs in {rows.kb_name}. ",
            Remedy("Take them along with ", exporting, "."),
        )
    ]


def _last_batch(standing: Sequence[PairDecision], actor: str) -> set[int]:
    batches = [decision.batch or 0 for decision in standing if decision.decided_by == actor]
    if not batches:
        raise NotFoundError(
            f"No decision on a pair by {quoted(actor)} stands.",
            remedy="To undo another person's, give its id.",
        )
    last = max(batches)
    return {decision.id for decision in standing if decision.id and decision.batch == last}


def _logged(tracked: TrackedTable, decision: PairDecision) -> LoggedDecision:
    return LoggedDecision(
        id=decision.id,
        table=tracked.name,
        first=decision.first_key,
        second=decision.second_key,
        decision=SAME if decision.is_same else DIFFERENT,
        decided_by=decision.decided_by,
        decided_at=decision.decided_at,
        undone_by=decision.undone_by,
        undone_at=decision.undone_at,
    )
