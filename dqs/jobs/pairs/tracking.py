"""Telling a knowledge base which table a name stands for, so that runs will recognise it."""

from collections.abc import Sequence
from dataclasses import replace

from dqs.errors import ConflictError, counted
from dqs.jobs.faults import WrongValueError
from dqs.jobs.match.records import Records
from dqs.jobs.pairs import deciding
from dqs.jobs.pairs.recognising import KeyedTable, recognise
from dqs.jobs.session import Session
from dqs.knowledge.checks import check_name
from dqs.messages import Option, Remedy
from dqs.store.pairs import PairDecision, TrackedTable


def track(
    session: Session,
    kb: str,
    name: str,
    records: Records,
    other_records: Records | None,
    *,
    yes: bool = False,
) -> None:
    """Remember a table as it is now. The knowledge base is created if need be.

    If the name has decisions that seem to be on another table, `yes` must confirm the table.
    """
    if records.key_name is None:
        raise WrongValueError("key", None, "Name the column that tells the records apart.")
    table = KeyedTable(records)
    other = None if other_records is None else KeyedTable(other_records)
    tracked = TrackedTable(
        name=check_name(name, "table"),
        key=records.key_name,
        other_key=other.records.key_name if other else None,
        sample=table.sample(),
        other_sample=other.sample() if other else {},
    )
    with deciding.editing(session, kb, create=True) as rows:
        earlier = rows.find_table(name)
        if earlier is None:
            rows.add_table(tracked)
            return
        decisions = rows.decisions(name)
        if decisions:
            refuse_other_kind(earlier, is_linked=tracked.is_linked)
        if decisions and not yes and not _is_same_table(earlier, decisions, table, other):
            raise ConflictError(
                f"{earlier.name} has {counted(len(decisions), 'decision')}, but their keys do not"
                f" lead to the same records in {records.name}.",
                remedy=Remedy(
                    "Give another table another name. If this is the same one, confirm with ",
                    Option("yes", True),
                    ".",
                ),
            )
        rows.update_table(name, tracked)
        rows.update_fingerprints(_with_present_fingerprints(decisions, table, other or table))


def refuse_other_kind(tracked: TrackedTable, *, is_linked: bool) -> None:
    """Refuse to mix the pairs within one table with the pairs between two."""
    if tracked.is_linked != is_linked:
        kind = "between two tables" if tracked.is_linked else "within one table"
        raise ConflictError(
            f"The pairs of {tracked.name} are {kind}, and these are not.",
            remedy="Give these another table's name.",
        )


def _is_same_table(
    tracked: TrackedTable,
    decisions: Sequence[PairDecision],
    table: KeyedTable,
    other: KeyedTable | None,
) -> bool:
    """Tell whether the table is recognised, and by the very columns that are now named as keys."""
    if not tracked.is_recognisable(decisions):
        return True  # nothing is known of its records yet
    located = recognise(tracked, decisions, table, other)
    key_positions = [table.records.key_position, (other or table).records.key_position]
    return located is not None and [side.key_position for side in located] == key_positions


def _with_present_fingerprints(
    decisions: Sequence[PairDecision], table: KeyedTable, other: KeyedTable
) -> list[PairDecision]:
    """A key that is gone keeps the fingerprint that it had."""
    firsts = table.fingerprints({decision.first_key for decision in decisions})
    seconds = other.fingerprints({decision.second_key for decision in decisions})
    return [
        replace(
            decision,
            first_fingerprint=firsts.get(decision.first_key, decision.first_fingerprint),
            second_fingerprint=seconds.get(decision.second_key, decision.second_fingerprint),
        )
        for decision in decisions
    ]
