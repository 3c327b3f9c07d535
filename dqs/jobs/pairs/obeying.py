"""Bringing the stored decisions to a match, as pairs of rows.

A run obeys the decisions on its table in every knowledge base of the store, whichever it names.
So a forgotten option cannot merge two records that a steward has parted.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from dqs.errors import ConflictError, StorageError, counted, quoted, some_quoted
from dqs.jobs.match.records import Records
from dqs.jobs.pairs.contradictions import Ledger
from dqs.jobs.pairs.deciding import tracking_command
from dqs.jobs.pairs.recognising import KeyedTable, Located, has_keys_of, recognise
from dqs.jobs.session import Session
from dqs.matching import PairDecisions
from dqs.messages import Command, Message, Option, Remedy
from dqs.store import pairs
from dqs.store.pairs import PairDecision, TrackedTable

_MOST_NAMED_PAIRS = 3


@dataclass(frozen=True)
class RunDecisions:
    """The decisions that a run obeys, and what its user should be told about them."""

    pairs: PairDecisions
    notes: list[str]


class _Stored(NamedTuple):
    """The decisions that stand on one tracked table."""

    kb: str
    tracked: TrackedTable
    decisions: Sequence[PairDecision]

    @property
    def place(self) -> str:
        return f"{self.tracked.name} in {self.kb}"

    @property
    def tracking_command(self) -> Command:
        return tracking_command(self.kb, self.tracked.name)


class _Applied(NamedTuple):
    """A decision with the rows of its records. In linking, the second is of the other table."""

    rows: tuple[int, int]
    decision: PairDecision
    stored: _Stored


def for_run(
    session: Session, records: Records, other: Records | None, *, one_to_one: bool
) -> RunDecisions:
    """Find the decisions on the table of a run, or on its two tables if it links them."""
    table = KeyedTable(records)
    other_table = None if other is None else KeyedTable(other)
    applied: list[_Applied] = []
    notes: list[str] = []
    for stored in _load(session, linked=other is not None):
        applied += _apply(stored, table, other_table, notes)
    _refuse_contradictions(applied, records, other)
    if one_to_one:
        _refuse_shared_partners(applied)
    decided = PairDecisions(
        same=[rows for rows, decision, _ in applied if decision.is_same],
        different=[rows for rows, decision, _ in applied if not decision.is_same],
    )
    return RunDecisions(decided, notes)


def _load(session: Session, *, linked: bool) -> list[_Stored]:
    """Load the store's decisions on pairs between two tables, or else within one."""
    try:
        with session.store.transaction() as connection:
            everything = [
                _Stored(rows.kb_name, tracked, rows.decisions(tracked.name))
                for rows in (pairs.in_every_base(connection) if connection else [])
                for tracked in rows.tables()
                if tracked.is_linked == linked
            ]
    except StorageError as error:
        cause = Message("A match must look for decisions on its pairs. ", error.cause)
        raise StorageError(cause, remedy=error.remedy) from None
    return [stored for stored in everything if stored.decisions]


def _apply(
    stored: _Stored, table: KeyedTable, other: KeyedTable | None, notes: list[str]
) -> list[_Applied]:
    """Find the rows of the decisions that hold in this run, and add notes on what was done."""
    located = recognise(stored.tracked, stored.decisions, table, other)
    is_reversed = False
    if located is None and other is not None:
        located = recognise(stored.tracked, stored.decisions, other, table)
        is_reversed = True
    if located is None:
        if has_keys_of(stored.tracked, stored.decisions, table, other):
            notes.append(_note_on_other_table(stored))
        return []

    firsts, seconds = located
    applied, gone, outdated = [], [], []
    for decision in stored.decisions:
        if decision.first_key not in firsts.rows or decision.second_key not in seconds.rows:
            gone.append(decision)
        elif _is_outdated(decision, stored.tracked, firsts, seconds):
            outdated.append(decision)
        else:
            first, second = firsts.rows[decision.first_key], seconds.rows[decision.second_key]
            rows = (second, first) if is_reversed else (first, second)
            applied.append(_Applied(rows, decision, stored))
    notes.append(f"Obeyed {counted(len(applied), 'decision')} on {stored.place}.")
    if gone:
        notes.append(f"{_passed_over(gone)}: a key is not in the table, or is there twice.")
    if outdated:
        remedy = Remedy("If it was only edited, say so with ", stored.tracking_command, ".")
        notes.append(Message(f"{_passed_over(outdated)}: a key has another record now. ", remedy))
    return applied


def _is_outdated(
    decision: PairDecision, tracked: TrackedTable, firsts: Located, seconds: Located
) -> bool:
    """Tell whether keys have gone to other records. A doubt about one rules out a merge."""
    first = (decision.first_key, decision.first_fingerprint)
    second = (decision.second_key, decision.second_fingerprint)
    if not decision.is_same:
        return first in firsts.replaced and second in seconds.replaced
    second_sample = tracked.other_sample if tracked.is_linked else tracked.sample
    return _is_in_doubt(*first, tracked.sample, firsts) or _is_in_doubt(
        *second, second_sample, seconds
    )


def _is_in_doubt(key: str, fingerprint: str, sample: Mapping[str, str], located: Located) -> bool:
    """A record that was named only by its key has a fingerprint if it is in the table's sample."""
    known = (key, fingerprint or sample.get(key, ""))
    return known in located.replaced or known in located.unconfirmed


def _passed_over(decisions: Sequence[PairDecision]) -> str:
    names = [f"{decision.first_key} | {decision.second_key}" for decision in decisions]
    examples = some_quoted(names, _MOST_NAMED_PAIRS)
    return f"Passed over {counted(len(decisions), 'decision')} ({examples})"


def _note_on_other_table(stored: _Stored) -> str:
    return Message(
        f"Did not use the {counted(len(stored.decisions), 'decision')} on {stored.place}: this"
        " table has such keys, but not the records by which that one is known. ",
        Remedy("If this is that table, say so with ", stored.tracking_command, "."),
    )


def _refuse_contradictions(
    applied: Sequence[_Applied], records: Records, other: Records | None
) -> None:
    """Check the decisions together if the table has several names, each checked only alone."""
    places = list(dict.fromkeys(stored.place for _, _, stored in applied))
    if len(places) < 2:
        return
    second_keys = records.keys if other is None else other.keys
    ledger = Ledger("KB", [], is_linked=other is not None)
    for (first, second), decision, _ in applied:
        keys = {"first_key": records.keys[first].as_py(), "second_key": second_keys[second].as_py()}
        try:
            ledger.add(replace(decision, **keys))
        except ConflictError as error:
            raise ConflictError(
                f"This table has decisions as {' and as '.join(places)}, and decision"
                f" {decision.id} contradicts others. {error.cause}",
                remedy=error.remedy,
            ) from None


def _refuse_shared_partners(applied: Sequence[_Applied]) -> None:
    """Refuse two records that were both decided to be one partner, since one must lose it."""
    by_partner: dict[int, _Applied] = {}
    for link in applied:
        if not link.decision.is_same:
            continue
        earlier = by_partner.setdefault(link.rows[1], link)
        if earlier.rows != link.rows:
            undoing = Command("pair undo", (link.stored.kb, "ID"))
            raise ConflictError(
                Message(
                    f"{quoted(earlier.decision.first_key)} and {quoted(link.decision.first_key)}"
                    f" were both decided to be {quoted(link.decision.second_key)} (decisions"
                    f" {earlier.decision.id} and {link.decision.id}), which ",
                    Option("one_to_one", True),
                    " does not allow.",
                ),
                remedy=Remedy("Take one back with ", undoing, "."),
            )
