"""Storing the decisions in a sheet, and exporting the stored ones as a sheet."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

import pandas as pd
import pyarrow as pa

from dqs.columnar.cells import batch_of
from dqs.errors import ConflictError, DqsError, InputError, quoted
from dqs.jobs.knowledge.importing import refuse_bad_rows
from dqs.jobs.pairs import deciding, fingerprints, sheets
from dqs.jobs.pairs.deciding import DIFFERENT, SAME, PairResult
from dqs.jobs.pairs.keys import PairName, pair_names
from dqs.jobs.pairs.sheets import Sheet, SheetRow
from dqs.jobs.pairs.tracking import refuse_other_kind
from dqs.jobs.results import Result
from dqs.jobs.session import Session
from dqs.knowledge.checks import check_name, check_text
from dqs.messages import Message, Remedy
from dqs.store import stamps
from dqs.store.pairs import PairDecision, PairRows, TrackedTable
from dqs.tables.lists.reader import Listing
from dqs.tables.places import Destination, Source
from dqs.tables.table import Column
from dqs.text.keys import key

# With fewer records in common, one that was edited could make a table look like another.
_FEWEST_TO_TELL_TABLES_APART = 2


def import_(session: Session, kb: str, table: str, source: Source | pd.DataFrame) -> PairResult:
    """Make the decisions in a sheet, or none if any row is bad. Those made before are skipped.

    The knowledge base and the tracked table are added if they do not exist.
    """
    sheet = sheets.read_decided(source)
    if not sheet.rows:
        raise InputError(
            f"No row of {sheet.name} has a decision.",
            remedy=f"Write {SAME} or {DIFFERENT} under {sheets.DECISION}, and save the sheet.",
        )
    problems: dict[int, str] = {}
    decisions: dict[int, tuple[PairName, PairDecision]] = {}
    for row in sheet.rows:
        try:
            decisions[row.number] = row.pair(), decision_in(session, row, is_same=row.is_same())
        except InputError as error:
            problems[row.number] = error.message
    if not decisions:
        refuse_bad_rows(Listing(sheet.name, []), problems)

    with deciding.editing(session, kb, create=True) as rows:
        first_pair, _ = next(iter(decisions.values()))
        tracked = _tracked_for(rows, table, first_pair)
        _refuse_other_records(rows, tracked, [decision for _, decision in decisions.values()])
        ledger = deciding.ledger_of(rows, tracked)
        new_decisions = []
        for number, (pair, decision) in decisions.items():
            try:
                _refuse_other_keys(tracked, pair)
                if ledger.add(decision):
                    new_decisions.append(decision)
            except DqsError as error:
                problems[number] = error.message
        refuse_bad_rows(Listing(sheet.name, []), problems)
        return PairResult(
            ids=rows.add(tracked.name, new_decisions),
            skipped=len(decisions) - len(new_decisions),
            notes=_notes_on_recognising(rows, tracked),
        )


def undecided(session: Session, kb: str, table: str, sheet: Sheet) -> list[SheetRow]:
    """Return the rows of a sheet whose pairs have no decision, if it is a sheet of this table."""
    if not sheet.rows:
        return []
    pairs = [row.pair() for row in sheet.rows]
    with deciding.editing(session, kb, create=True) as rows:
        tracked = _tracked_for(rows, table, pairs[0])
        if rows.count(tracked.name):
            shown = [decision_in(session, row, is_same=True) for row in sheet.rows]
            _refuse_other_records(rows, tracked, shown)
        ledger = deciding.ledger_of(rows, tracked)
    rows_and_pairs = zip(sheet.rows, pairs, strict=True)
    return [row for row, pair in rows_and_pairs if not ledger.has(pair.first, pair.second)]


def decide_row(
    session: Session, kb: str, table: str, row: SheetRow, *, is_same: bool
) -> PairResult:
    """Decide on the pair in one row of a sheet."""
    decision = decision_in(session, row, is_same=is_same)
    with deciding.editing(session, kb) as rows:
        tracked = rows.table(table)
        _refuse_other_keys(tracked, row.pair())
        return deciding.store_one(rows, tracked, decision)


def decision_in(session: Session, row: SheetRow, *, is_same: bool) -> PairDecision:
    """Make a decision on a row's pair. A row that was exported keeps its author and its time."""
    pair = row.pair()
    first_fingerprint, second_fingerprint = row.fingerprints()
    return PairDecision(
        first_key=pair.first,
        second_key=pair.second,
        is_same=is_same,
        decided_by=check_text(row.cell(sheets.DECIDED_BY) or session.actor, "name"),
        decided_at=_time_in(row),
        first_fingerprint=first_fingerprint,
        second_fingerprint=second_fingerprint,
    )


def export(session: Session, kb: str, table: str, to: Destination | None) -> pd.DataFrame:
    """Write the decisions that stand on a table as a sheet, which another store can import."""
    with deciding.reading(session, kb) as rows:
        tracked = rows.table(table)
        columns = _exported_columns(tracked, rows.decisions(tracked.name))
    with Result(None, to) as result:
        names = result.start([Column(name, pa.string()) for name in columns])
        index = pd.RangeIndex(len(columns[sheets.PAIR]))
        result.add(batch_of(names, list(columns.values()), index))
        return result.finish((), kb=kb)


def _exported_columns(
    tracked: TrackedTable, decisions: Sequence[PairDecision]
) -> dict[str, pa.Array]:
    mark = sheets.FINGERPRINT_MARK
    firsts = pa.array([decision.first_key for decision in decisions], pa.string())
    seconds = pa.array([decision.second_key for decision in decisions], pa.string())
    cells = {
        sheets.DECISION: [SAME if decision.is_same else DIFFERENT for decision in decisions],
        sheets.PAIR: pair_names(tracked.key, tracked.other_key, firsts, seconds),
        sheets.KEYS[0]: firsts,
        sheets.KEYS[1]: seconds,
        sheets.DECIDED_BY: [decision.decided_by for decision in decisions],
        sheets.DECIDED_AT: [decision.decided_at.isoformat() for decision in decisions],
        sheets.FINGERPRINTS[0]: [mark + decision.first_fingerprint for decision in decisions],
        sheets.FINGERPRINTS[1]: [mark + decision.second_fingerprint for decision in decisions],
    }
    return {heading: pa.array(column, pa.string()) for heading, column in cells.items()}


def _time_in(row: SheetRow) -> datetime:
    """Read when a decision was made. A time without a zone is in UTC."""
    text = row.cell(sheets.DECIDED_AT)
    if not text:
        return stamps.now()
    with suppress(ValueError, OverflowError):
        time = datetime.fromisoformat(text).replace(microsecond=0)
        return time.astimezone(UTC) if time.tzinfo else time
    raise InputError(
        f"{quoted(text)} under {sheets.DECIDED_AT} is not a time such as 2024-01-31T09:30:00+00:00."
    )


def _tracked_for(rows: PairRows, name: str, pair: PairName) -> TrackedTable:
    """Return the tracked table that a sheet's pairs are of, adding it if the name is new."""
    if tracked := rows.find_table(name):
        _refuse_other_keys(tracked, pair)
        return tracked
    tracked = TrackedTable(
        name=check_name(name, "table"),
        key=pair.key,
        other_key=pair.other_key,
        sample={},
        other_sample={},
    )
    rows.add_table(tracked)
    return tracked


def _refuse_other_keys(tracked: TrackedTable, pair: PairName) -> None:
    refuse_other_kind(tracked, is_linked=pair.other_key is not None)
    for expected, given in (tracked.key, pair.key), (tracked.other_key, pair.other_key):
        if expected and given and key(expected) != key(given):
            raise ConflictError(
                f"The decisions on {tracked.name} are by the key {quoted(expected)}, and not by"
                f" {quoted(given)}.",
                remedy="Match with that key, or give these pairs another table's name.",
            )


def _refuse_other_records(
    rows: PairRows, tracked: TrackedTable, new_decisions: Sequence[PairDecision]
) -> None:
    """Refuse a sheet in which the keys that are known already belong to other records."""
    known = [*tracked.sample.items(), *_records_in(rows.decisions(tracked.name), tracked)]
    records = {
        record_key: fingerprints.words_in(stored)
        for record_key, stored in _records_in(new_decisions, tracked)
        if stored
    }
    common = fingerprints.common_words(list(records.values()))
    shares = fingerprints.shares_kept(known, records, common)
    compared_keys = {record_key for record_key, _ in shares}
    can_tell = len(compared_keys) >= _FEWEST_TO_TELL_TABLES_APART
    if can_tell and not fingerprints.mostly_resemble(shares):
        raise ConflictError(
            f"These pairs are not of {tracked.name}: their keys belong to other records there.",
            remedy="Give them another table's name.",
        )


def _records_in(decisions: Sequence[PairDecision], tracked: TrackedTable) -> list[tuple[str, str]]:
    """List the key and the fingerprint of each record that is in the first, or only, table."""
    records = [(decision.first_key, decision.first_fingerprint) for decision in decisions]
    if not tracked.is_linked:
        records += [(decision.second_key, decision.second_fingerprint) for decision in decisions]
    return records


def _notes_on_recognising(rows: PairRows, tracked: TrackedTable) -> list[str]:
    if tracked.is_recognisable(rows.decisions(tracked.name)):
        return []
    tracking = deciding.tracking_command(rows.kb_name, tracked.name)
    return [
        Message(
            f"No run will recognise {tracked.name} yet, as the sheet does not show its records. ",
            Remedy("Say which table it is with ", tracking, "."),
        )
    ]
