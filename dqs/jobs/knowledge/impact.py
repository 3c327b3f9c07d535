"""Seeing what a change of knowledge would do to a table, before it is published."""

import os
from collections.abc import Mapping
from contextlib import ExitStack, closing
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from dqs.cleansing.batches.cleanser import Cleanser
from dqs.cleansing.batches.columns import JudgedColumn
from dqs.cleansing.judges import Judges
from dqs.cleansing.layout import ResultLayout
from dqs.cleansing.plan import Plan
from dqs.columnar.totals import Totals, summed
from dqs.errors import NotFoundError, quoted
from dqs.jobs.description import checked_map
from dqs.jobs.knowledge import bases
from dqs.jobs.progress import Progress
from dqs.jobs.session import Session
from dqs.jobs.sources import open_source
from dqs.knowledge.records import KnowledgeBase
from dqs.system.workers import Workers
from dqs.tables.table import Table


class VerdictChange(NamedTuple):
    """A value that would get another verdict, in so many `records`.

    All that is `before` is None if the earlier state lacks the column's domain.
    """

    column: str
    value: str | None
    records: int
    status_before: str | None
    output_before: str | None
    suggestion_before: str | None
    status_after: str
    output_after: str | None
    suggestion_after: str | None
    reason_after: str

    def in_words(self) -> tuple[str, str]:
        """Word the verdicts before and after."""
        return (
            _verdict(self.value, self.status_before, self.output_before, self.suggestion_before),
            _verdict(self.value, self.status_after, self.output_after, self.suggestion_after),
        )


_COMPARED = ("Status", "Output", "Suggestion")
_KEYS = [name for name in VerdictChange._fields if name not in ("column", "records")]
_COUNTS = pa.schema(dict.fromkeys(_KEYS, pa.string()) | {"records": pa.int64()})


def verdict_changes(
    session: Session,
    old: str | os.PathLike[str],
    new: str | os.PathLike[str] | None,
    source: Any,
    map: Mapping[str, str] | None,
    progress: Progress | None = None,
) -> list[VerdictChange]:
    """Cleanse a source with two states, and list the values whose verdicts differ, commonest first.

    The source is a `Source`, a path or a frame. A new reason or confidence alone is no difference.
    """
    mapping = checked_map(map)
    before, after = bases.states_to_compare(session, old, new)
    plans = Plan(Judges(before), _known_to(before, mapping)), Plan(Judges(after), mapping)
    totals = {column: Totals(_COUNTS, _KEYS) for column in mapping}
    with ExitStack() as cleanup:
        table = cleanup.enter_context(open_source(source, list(mapping)))
        old_cleanser, new_cleanser = (_cleanser(plan, table, cleanup) for plan in plans)
        records_read = 0
        for batch in table.batches:
            judged_before = old_cleanser.cleanse(batch).judged if plans[0].judges else {}
            for column, (judged, *_) in new_cleanser.cleanse(batch).judged.items():
                totals[column].add(_differences(judged_before.get(column, [None])[0], judged))
            records_read += len(batch)
            if progress:
                progress(records_read, table.share_read())
    changes = [
        VerdictChange(column=column, **row)
        for column, column_totals in totals.items()
        for row in column_totals.table().to_pylist()
    ]
    return sorted(changes, key=lambda change: (-change.records, change.column, change.value or ""))


def _known_to(kb: KnowledgeBase, mapping: Mapping[str, str]) -> dict[str, str]:
    """Leave out the columns whose domains are newer than this state."""
    judges = Judges(kb)
    known = dict(mapping)
    for column, domain in mapping.items():
        try:
            Plan(judges, {column: domain})
        except NotFoundError:
            del known[column]
    return known


def _cleanser(plan: Plan, table: Table, cleanup: ExitStack) -> Cleanser:
    plan = plan.in_date_system(table.date_system)
    layout = ResultLayout(plan, table.names, table.name, data_only=True)
    return Cleanser(layout, cleanup.enter_context(closing(Workers())))


def _differences(before: JudgedColumn | None, after: JudgedColumn) -> pa.Table:
    """Count the cells of one batch by their two verdicts, and keep those where these differ."""
    positions = {"before": (before or after).indices, "after": after.indices}
    ones = pa.repeat(1, len(after.indices))
    pairs = summed(pa.table(positions | {"records": ones}), list(positions))
    new = after.verdicts.take(pairs["after"].combine_chunks())
    if before is None:
        old_fields = [pa.nulls(len(pairs), pa.string()) for _ in _COMPARED]
    else:
        old_fields = (
            before.verdicts.take(pairs["before"].combine_chunks()).select(_COMPARED).columns
        )
    new_fields = new.select(_COMPARED).columns
    differs = pa.repeat(False, len(pairs))
    for old_field, new_field in zip(old_fields, new_fields, strict=True):
        differs = pc.or_(differs, pc.not_equal(old_field.fill_null(""), new_field.fill_null("")))
    columns = [new["Source"], *old_fields, *new_fields, new["Reason"], pairs["records"]]
    return pa.table(columns, schema=_COUNTS).filter(differs)


def _verdict(
    value: str | None, status: str | None, output: str | None, suggestion: str | None
) -> str:
    """Put a verdict into a few words, such as `Corrected to 'TN'`."""
    words = status or "(no such domain)"
    if status and (output or "") != (value or ""):
        words += f" to {quoted(output or '')}"
    if suggestion:
        words += f"; suggests {quoted(suggestion)}"
    return words
