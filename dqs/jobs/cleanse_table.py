"""Cleansing a file or a database table, batch by batch."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import pandas as pd

from dqs.cleansing.batches import Cleansed, Cleanser, compile_mapping
from dqs.cleansing.verdict import SEVERITY, Status
from dqs.errors import counted
from dqs.jobs import access
from dqs.jobs.access import StoreLocation
from dqs.tables.places import Destination, Source
from dqs.tables.reading import open_table
from dqs.tables.writing import FileWriter, open_writer, refuse_overlap

PREVIEW_RECORDS = 50

# Called with the records done, and the share of the source that is read where that is known.
Progress = Callable[[int, float | None], None]


class FailOn(NamedTuple):
    status: Status
    percent: Fraction = Fraction(0)

    def count(self, records: Mapping[Status, int]) -> int:
        """The records that have this status or a worse one."""
        return sum(n for status, n in records.items() if SEVERITY[status] >= SEVERITY[self.status])

    def is_met(self, records: Mapping[Status, int]) -> bool:
        return 100 * self.count(records) > self.percent * sum(records.values())


@dataclass(frozen=True)
class Request:
    """With no destination, the result is only counted and previewed."""

    source: Source
    kb: str
    map: Mapping[str, str]
    destination: Destination | None = None
    rejects: Destination | None = None
    fail_on: FailOn | None = None
    data_only: bool = False
    auto_correct: float | None = None
    suggest: float | None = None


@dataclass(frozen=True)
class Summary:
    kb: str
    records: dict[Status, int]
    columns: dict[str, dict[Status, int]]
    notes: list[str]
    failed: bool
    preview: pd.DataFrame | None


def cleanse_table(
    request: Request, *, store: StoreLocation = None, progress: Progress | None = None
) -> Summary:
    kb = access.load(request.kb, store)
    mapping = compile_mapping(kb, request.map, request.auto_correct, request.suggest)
    destinations = request.destination, request.rejects
    refuse_overlap(request.source, [destination for destination in destinations if destination])
    with ExitStack() as outputs:
        with open_table(request.source, list(mapping)) as table:
            cleanser = Cleanser(mapping, table.columns, table.name, data_only=request.data_only)
            main, rejects = (
                outputs.enter_context(open_writer(place, cleanser.columns)) if place else None
                for place in destinations
            )
            preview, done = None, 0
            # One batch is written while the next is read and cleansed; Arrow releases the GIL.
            with ThreadPoolExecutor(1) as background:
                writing: Future[None] = background.submit(lambda: None)
                for batch in table.batches:
                    cleansed = cleanser.cleanse(batch)
                    writing.result()
                    writing = background.submit(_write, cleansed, main, rejects)
                    if preview is None and main is None:
                        preview = _split(cleansed, rejects)[0].head(PREVIEW_RECORDS)
                    done += len(batch)
                    if progress:
                        progress(done, table.share_read())
                writing.result()
        records = cleanser.record_counts()
        failed = bool(request.fail_on and request.fail_on.is_met(records))
        writers = [writer for writer in (rejects, None if failed else main) if writer]
        for writer in writers:
            writer.finish()
        for writer in writers:
            writer.commit()
    notes = table.notes.lines()
    if guarded := sum(writer.guarded for writer in writers):
        notes.append(
            f"Put an apostrophe before {counted(guarded, 'cell')} that a spreadsheet would run."
            " --verbatim turns that off."
        )
    return Summary(kb.label, records, cleanser.column_counts(), notes, failed, preview)


def _split(cleansed: Cleansed, rejects: FileWriter | None) -> tuple[pd.DataFrame, pd.DataFrame]:
    invalid = cleansed.severity == SEVERITY[Status.INVALID]
    if rejects is None or not invalid.any():
        return cleansed.batch, pd.DataFrame()
    return cleansed.batch[~invalid], cleansed.batch[invalid]


def _write(cleansed: Cleansed, main: FileWriter | None, rejects: FileWriter | None) -> None:
    for writer, batch in zip((main, rejects), _split(cleansed, rejects), strict=True):
        if writer and len(batch):
            writer.write(batch)
