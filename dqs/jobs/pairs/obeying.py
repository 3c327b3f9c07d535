"""Bringing the stored decisions to a match, as pairs of rows."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from dqs.errors import ConflictError, StorageError, counted, quoted
from dqs.jobs import kb_names
from dqs.jobs.pairs.recognising import KeyedTable, Located, recognise
from dqs.jobs.session import Session
from dqs.matching import ContradictoryDecisions, PairDecisions
from dqs.messages import Command, Message, Option, Remedy
from dqs.store import pairs
from dqs.store.pairs import PairDecision, TrackedTable
from dqs.text.keys import key

_SUGGESTED_KB = "mine"
_LONGEST_SUGGESTED_NAME = 40


@dataclass(frozen=True)
class _Stored:
    """The decisions on one tracked table. `located` is None unless it is the table of the run."""

    kb: str
    tracked: TrackedTable
    decisions: Sequence[PairDecision]
    located: tuple[Located, Located] | None

    def __str__(self) -> str:
        return f"{counted(len(self.decisions), 'decision')} on {self.tracked.name} in {self.kb}"


@dataclass
class RunDecisions:
    """The decisions that a run obeys, and what its user should be told about them.

    `kb` and `table` say where new decisions on the pairs of this run belong.
    """

    kb: str
    table: str
    by_rows: dict[tuple[int, int], PairDecision] = field(default_factory=dict)
    passed_over: int = 0
    notes: list[str] = field(default_factory=list)

    @property
    def pairs(self) -> PairDecisions:
        """The decisions as the engine takes them."""
        return PairDecisions(
            same=[rows for rows, decision in self.by_rows.items() if decision.is_same],
            different=[rows for rows, decision in self.by_rows.items() if not decision.is_same],
        )

    @contextmanager
    def naming_keys(self) -> Iterator[None]:
        """Word the engine's error with keys. It arises if a table is tracked under two names."""
        try:
            yield
        except ContradictoryDecisions as error:
            first, second = error.rows
            decision = self.by_rows.get((first, second)) or self.by_rows[second, first]
            raise _contradiction(self.kb, decision) from None


def for_run(
    session: Session,
    kb: str | None,
    table: KeyedTable,
    other: KeyedTable | None,
    *,
    one_to_one: bool,
) -> RunDecisions:
    """Find the decisions on the tables of a run.

    They are taken from the run's knowledge base. If it names none that could hold any, they are
    taken from whichever has some on this table.
    """
    own_kb = None if kb is None or kb_names.is_reference(kb) else kb_names.parse(kb).name
    name = _name_from_files(table, other)
    try:
        everything = _stored(session, own_kb, table, other)
    except StorageError as error:
        if own_kb:
            raise
        note = Message("No decisions on pairs were looked for. ", error.message)
        return RunDecisions(kb=_SUGGESTED_KB, table=name, notes=[note])

    recognised = [stored for stored in everything if stored.located]
    run = RunDecisions(kb=own_kb or _only_kb(recognised), table=name)
    in_kb = [stored for stored in everything if key(stored.kb) == key(run.kb)]
    run.table = _name_for_new_decisions(name, in_kb, table, other)
    usable = [stored for stored in in_kb if stored.located]
    for stored in usable:
        _take(run, stored)
    if not usable:
        run.notes += _notes_on_unused(everything, own_kb, name)
    if one_to_one:
        _refuse_shared_partners(run)
    return run


def _stored(
    session: Session, own_kb: str | None, table: KeyedTable, other: KeyedTable | None
) -> list[_Stored]:
    """Load the decisions of the whole store that are of the run's kind, linking or not."""
    if own_kb:
        with session.reading(own_kb):
            pass  # a wrong name is an error, and not a knowledge base without decisions
    loaded = []
    with session.store.transaction() as connection:
        for rows in pairs.in_every_base(connection) if connection else []:
            for tracked in rows.tables():
                if tracked.is_linked == (other is not None):
                    loaded.append((rows.kb_name, tracked, rows.decisions(tracked.name)))
    return [
        _Stored(kb, tracked, decisions, located=recognise(tracked, decisions, table, other))
        for kb, tracked, decisions in loaded
    ]


def _only_kb(recognised: Sequence[_Stored]) -> str:
    """Name the one knowledge base that has decisions on the table, for a run that names none."""
    names = list(dict.fromkeys(stored.kb for stored in recognised if stored.decisions))
    if len(names) > 1:
        raise ConflictError(
            f"There are decisions on this table in {' and in '.join(names)}.",
            remedy=Remedy("Choose one with ", Option("kb"), "."),
        )
    return [*names, *(stored.kb for stored in recognised), _SUGGESTED_KB][0]


def _take(run: RunDecisions, stored: _Stored) -> None:
    """Add the decisions whose records are there, and count the others."""
    assert stored.located is not None
    firsts, seconds = stored.located
    gone = 0
    replaced = 0
    for decision in stored.decisions:
        if decision.first_key not in firsts.rows or decision.second_key not in seconds.rows:
            gone += 1
        elif _both_changed(decision, firsts, seconds):
            replaced += 1
        else:
            rows = firsts.rows[decision.first_key], seconds.rows[decision.second_key]
            if run.by_rows.setdefault(rows, decision).is_same != decision.is_same:
                raise _contradiction(run.kb, decision)
    run.passed_over += gone + replaced
    if not stored.decisions:
        return
    note = f"Obeyed the {stored}"
    if gone + replaced:
        note = f"Obeyed {len(stored.decisions) - gone - replaced:,} of the {stored}"
    if gone:
        note += f". Passed over {gone:,} with a key that is gone, or is there twice"
    if replaced:
        note += f". Passed over {replaced:,} whose keys both belong to other records now"
    run.notes.append(f"{note}.")


def _both_changed(decision: PairDecision, firsts: Located, seconds: Located) -> bool:
    first = decision.first_key, decision.first_fingerprint
    second = decision.second_key, decision.second_fingerprint
    return first in firsts.changed and second in seconds.changed


def _notes_on_unused(everything: Sequence[_Stored], own_kb: str | None, name: str) -> list[str]:
    """Name the decisions that the user may have expected to count, in a run that obeys none."""
    notes: list[str] = []
    for stored in everything:
        if not stored.decisions:
            continue
        is_in_own_kb = own_kb is not None and key(stored.kb) == key(own_kb)
        if stored.located:
            remedy = Remedy("To obey them, give ", Option("kb", stored.kb), ".")
            notes.append(Message(f"Did not use the {stored}. ", remedy))
        elif is_in_own_kb or key(stored.tracked.name) == key(name):
            arguments = stored.kb, stored.tracked.name, "SOURCE"
            tracking = Command("pair track", arguments, (Option("key", "COLUMN"),))
            notes.append(
                Message(
                    f"Did not use the {stored}: this table does not have those records under the"
                    f" key {quoted(stored.tracked.key)}. ",
                    Remedy("If it is the same table, say so with ", tracking, "."),
                )
            )
    return notes


def _refuse_shared_partners(run: RunDecisions) -> None:
    """Refuse two records that were both decided to be one partner, since one must lose it."""
    by_partner: dict[int, PairDecision] = {}
    for (_, partner), decision in run.by_rows.items():
        if decision.is_same and by_partner.setdefault(partner, decision) is not decision:
            earlier = by_partner[partner]
            raise ConflictError(
                Message(
                    f"{quoted(earlier.first_key)} and {quoted(decision.first_key)} were both"
                    f" decided to be {quoted(decision.second_key)} (decisions {earlier.id} and"
                    f" {decision.id}), which ",
                    Option("one_to_one", True),
                    " does not allow.",
                ),
                remedy=Remedy("Take one back with ", Command("pair undo", (run.kb, "ID")), "."),
            )


def _contradiction(kb: str, decision: PairDecision) -> ConflictError:
    return ConflictError(
        f"Decision {decision.id}, on {quoted(decision.first_key)} and"
        f" {quoted(decision.second_key)}, contradicts decisions that {kb} holds on the same table"
        " under another name.",
        remedy=Remedy("Find them with ", Command("pair list", (kb,)), ", and undo one."),
    )


def _name_from_files(table: KeyedTable, other: KeyedTable | None) -> str:
    """Suggest a name that needs no quotes in a shell, such as `sales` for `in/Sales.csv`."""
    names = [table.name, other.name] if other else [table.name]
    stems = [Path(name.removesuffix(".gz")).stem for name in names]
    words = re.findall(r"\w+", key(" ".join(stems)))
    return "-".join(words)[:_LONGEST_SUGGESTED_NAME] or "records"


def _name_for_new_decisions(
    name: str, in_kb: Sequence[_Stored], table: KeyedTable, other: KeyedTable | None
) -> str:
    """Return the name under which the table is tracked with the run's keys, or else a free one."""
    key_positions = [table.key_position, (other or table).key_position]
    for stored in in_kb:
        if stored.located and [side.key_position for side in stored.located] == key_positions:
            return stored.tracked.name
    taken = {key(stored.tracked.name) for stored in in_kb}
    numbered = (f"{name}-{number}" for number in range(2, len(taken) + 2))
    return next(free for free in [name, *numbered] if free not in taken)
