"""The sink of a cleanse that merges by key, or that reads only what is new."""

from contextlib import AbstractContextManager, ExitStack

from dqs.cleansing.batches.cleanser import CleansedBatch
from dqs.cleansing.layout import ResultLayout
from dqs.columnar.column_names import find_column
from dqs.errors import InputError, counted, quoted
from dqs.jobs.cleanse.description import CleanseJob
from dqs.jobs.cleanse.sinks import ResultWriter
from dqs.jobs.cleanse.summary import Summary
from dqs.jobs.gates import emptying_gate
from dqs.messages import Message, Option, Remedy
from dqs.store.formats import snapshot
from dqs.tables.places import Source
from dqs.tables.reading import open_table
from dqs.tables.sql.nightly.delivery import Marking, Part, open_delivery
from dqs.tables.sql.nightly.increment import Increment, Since
from dqs.tables.sql.nightly.marks import digest
from dqs.tables.sql.nightly.merging import RowCounts
from dqs.tables.table import Table
from dqs.tables.writing import open_results
from dqs.text.keys import key


class NightlyWriter(ResultWriter):
    """Writes the result, a table of rejects and the mark of `since` in one transaction.

    A file of rejects is written as by any cleanse, and before that transaction is committed. After
    a crash between the two, the next run reads those records again, and none is lost.
    """

    _increment: Increment | None = None

    def reading(self, source: Source, wanted: list[str]) -> AbstractContextManager[Table]:
        """Open the source. With `since`, look up the mark, and give only the new records."""
        job, places = self._job, self._destinations
        wanted = [*wanted, *job.key]
        if not (job.since and places.result):
            return open_table(source, wanted)
        since = Since(job.since, full=job.full, merging=job.merge, key=job.key)
        self._increment = Increment(source, places.result, places.rejects, since)
        return self._increment.reading(wanted)

    def start(self, source: Table, layout: ResultLayout, cleanup: ExitStack) -> None:
        job = self._job
        columns, rejects_columns = self._describe(source, layout)
        places = self._increment or self._destinations
        assert places.result, "the job's description has made sure of a table"
        self._table = places.result
        key_positions = _key_positions(job, source, layout) if job.merge else []
        unchanged = _unchanged_columns(layout)
        rejects = None
        if places.rejects:
            order = layout.arrange_rejects(range(len(columns)), -1)
            rejects_key = list(map(order.index, key_positions))
            in_rejects = {
                origin: order.index(at) for origin, at in unchanged.items() if at in order
            }
            rejects = Part(places.rejects, rejects_columns, rejects_key, in_rejects)
        marking = None
        if self._increment and job.since:
            position = _position_in_result(job.since, source, layout)
            marking = Marking(self._increment, position, _knowledge(job, layout))
        self._marking = marking
        result = Part(places.result, columns, key_positions, unchanged)
        self._delivery = cleanup.enter_context(
            open_delivery(job.needed_source(), result, rejects, marking)
        )
        file = places.rejects if places.rejects and not places.rejects.table else None
        self._result = None
        [self._rejects] = cleanup.enter_context(
            open_results([job.needed_source()], [(file, rejects_columns)])
        )

    def add(self, batch: CleansedBatch) -> None:
        accepted, rejected = self._split(batch)
        self._delivery.add(accepted, rejected)
        if self._rejects and rejected is not None:
            self._rejects.write(rejected)

    def finish(self, summary: Summary) -> None:
        super().finish(summary)
        if self._marking:
            summary.notes.extend(self._marking.increment.notes())
            summary.notes.extend(_notes_on_changes(self._marking))
        if summary.failed:
            return
        counts, *rejects_counts = self._delivery.finish()
        if self._delivery.empties_result and self._job.min_records is None:
            summary.gates_met = [emptying_gate(self._table)]
            return
        summary.rows = counts._asdict()
        summary.notes.append(self._counts_line(counts))
        summary.notes.extend(self._notes_on_kept_rows(counts))
        if rejects_counts and rejects_counts[0].deleted:
            records = counted(rejects_counts[0].deleted, "record")
            summary.notes.append(f"Took {records} out of the rejects, as no longer Invalid.")

    def commit(self, summary: Summary) -> None:
        super().commit(summary)
        if not summary.failed:
            self._delivery.commit()

    def _counts_line(self, counts: RowCounts) -> str:
        inserted = f"Inserted {counted(counts.inserted, 'row')}"
        if not self._job.merge:
            return f"{inserted}."
        line = f"{inserted}, updated {counts.updated:,}, and left {counts.unchanged:,} unchanged."
        if counts.deleted:
            line += f" Deleted {counts.deleted:,} that came out Invalid."
        return line

    def _notes_on_kept_rows(self, counts: RowCounts) -> list[str]:
        """After a merge of the whole source, say how many of the table's rows it does not have."""
        if self._delivery.rows_before is None:
            return []
        kept = self._delivery.rows_before - counts.updated - counts.unchanged - counts.deleted
        return [f"Kept {counted(kept, 'row')} that the source does not have."] if kept > 0 else []


def _key_positions(job: CleanseJob, source: Table, layout: ResultLayout) -> list[int]:
    """Find the result's columns that hold the key as the source has it."""
    for name in job.key:
        if job.data_only and find_column(name, source.names, source.name) in layout.mapped:
            raise InputError(
                f"The key {quoted(name)} is cleansed, so it could change with the knowledge, or"
                " become that of another record.",
                remedy=Remedy(
                    "Take another key, or leave out ",
                    Option("data_only", True),
                    " to keep the source's cells too.",
                ),
            )
    return list(dict.fromkeys(_position_in_result(name, source, layout) for name in job.key))


def _position_in_result(name: str, source: Table, layout: ResultLayout) -> int:
    """Find a source's column in the result. Of a mapped one, that is its column `X_Source`."""
    position = find_column(name, source.names, source.name)
    if position in layout.mapped and layout.data_only:
        return position
    return _unchanged_columns(layout)[position]


def _unchanged_columns(layout: ResultLayout) -> dict[int, int]:
    """Map the position of each column of the source that the result has as it is to that there."""
    unchanged = {}
    for position, column in enumerate(layout.columns):
        if column.origin is not None and column.origin not in layout.mapped:
            unchanged[column.origin] = position
    if not layout.data_only:
        for origin, name in layout.mapped.items():
            unchanged[origin] = layout.names.index(f"{name.strip()}_Source")
    return unchanged


def _knowledge(job: CleanseJob, layout: ResultLayout) -> dict[str, str]:
    """Identify all that decides a record's verdicts."""
    kb = layout.plan.kb
    mapping = sorted((key(column), key(domain)) for column, domain in job.map.items())
    has_rejects = job.destinations.rejects is not None
    return {
        "label": kb.label,
        "content": kb.content_hash or snapshot.content_hash(kb),
        "options": digest(mapping, job.fill, job.auto_correct, job.suggest, has_rejects),
    }


def _notes_on_changes(marking: Marking) -> list[str]:
    """Say if the older rows were cleansed with other knowledge or options than tonight's."""
    if marking.increment.earlier is None:
        return []
    then, now = marking.increment.earlier.knowledge, marking.knowledge
    if then["content"] != now["content"]:
        change = f"The knowledge has changed since the last full run, which used {then['label']}. "
    elif then["options"] != now["options"]:
        change = "The mapping or the options have changed since the last full run. "
    else:
        return []
    return [Message(change, Remedy(Option("full", True), " cleanses the older records again."))]
