"""The sink that keeps a cleanse's result in a folder, with the orders and indexes for its pages."""

import hashlib
import json
import os
import secrets
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dqs.cleansing.batches.cache import VERDICTS
from dqs.cleansing.batches.cleanser import CleansedBatch
from dqs.cleansing.batches.columns import JudgedColumn
from dqs.cleansing.layout import VERDICT_FIELDS, ResultLayout
from dqs.cleansing.plan import Plan
from dqs.cleansing.values.judge import Judge
from dqs.columnar.cells import as_text, bytes_of, columns_of
from dqs.jobs.cleanse.runner import Sink
from dqs.jobs.cleanse.summary import Summary
from dqs.jobs.projects.result import files, orders, verdicts, words
from dqs.jobs.projects.result.files import Manifest, MappedColumn, Numbers
from dqs.tables.files.opening import reporting
from dqs.tables.table import Table

_PLACE_IN_MESSAGES = "the result"


class ResultKeeper(Sink):
    """Keeps a result in an empty folder. Batches go to disk, and are indexed column by column."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def start(self, source: Table, layout: ResultLayout, cleanup: ExitStack) -> None:
        self._names = source.names
        self._date_system = source.date_system
        self._layout = layout
        texts = [(str(position), pa.string()) for position in range(len(self._names))]
        self._schema = pa.schema([("row", pa.int64()), *texts])
        with reporting(_PLACE_IN_MESSAGES):
            self._cells_file = cleanup.enter_context(
                files.path_of(self._folder, "cells").open("wb")
            )
            self._cells = pa.ipc.new_file(self._cells_file, self._schema)
            self._spools = {
                name: _VerdictSpool(self._folder, position, layout.plan.members(name), cleanup)
                for position, name in layout.mapped.items()
            }

    def add(self, batch: CleansedBatch) -> None:
        rows = pa.array(np.asarray(batch.source.index), pa.int64())
        texts = [as_text(column, exact=True) for column in columns_of(batch.source)]
        with reporting(_PLACE_IN_MESSAGES):
            self._cells.write_batch(pa.record_batch([rows, *texts], self._schema))
            for name, spool in self._spools.items():
                spool.add(batch.judged[name])

    def finish(self, summary: Summary) -> None:
        with reporting(_PLACE_IN_MESSAGES):
            self._cells.close()
            self._cells_file.flush()
            os.fsync(self._cells_file.fileno())
            cells = files.read_table(self._folder, "cells")
            self._index(cells)
            Manifest(
                id=secrets.token_hex(4),
                table_hash=hash_of_table(self._names, cells.columns[1:]),
                kb=summary.kb,
                names=self._names,
                mapped=[self._described(*column) for column in self._layout.mapped.items()],
                date_system=self._date_system,
                notes=self._layout.plan.notes(),
                together=_checked_together(self._layout.plan),
                fill=self._layout.plan.fill,
            ).write(self._folder)

    def _index(self, cells: pa.Table) -> None:
        certainty = np.full(len(cells), np.inf)
        for position in range(len(self._names)):
            if position in self._layout.mapped:
                spool = self._spools[self._layout.mapped[position]]
                certainty = np.minimum(certainty, _index_mapped(self._folder, position, spool))
                spool.delete()
            else:
                _index_unmapped(self._folder, position, cells[str(position)])
        files.write_arrays(self._folder, "records", {"by_certainty": orders.order_by(certainty)})

    def _described(self, position: int, name: str) -> MappedColumn:
        plan = self._layout.plan
        judge = plan.judges[name]
        settings = judge.settings.chosen() if isinstance(judge, Judge) else {}
        return MappedColumn(name, position, judge.name, settings, plan.members(name))


class _VerdictSpool:
    """Holds the verdicts of each batch of one column on disk, until all have been seen."""

    def __init__(self, folder: Path, position: int, members: list[str], cleanup: ExitStack) -> None:
        self._folder = folder
        self._name = f"spool-{position}"
        self._file = cleanup.enter_context(files.path_of(folder, self._name).open("wb"))
        self._empty = verdicts.to_keep(
            [pa.RecordBatch.from_pylist([], VERDICTS)] * (1 + len(members))
        )
        self._writer = pa.ipc.new_file(self._file, self._empty.schema)
        self._rows: list[Numbers] = [np.empty(0, np.int32)]
        self._row_count = 0

    def add(self, whole_then_members: list[JudgedColumn]) -> None:
        batch = verdicts.to_keep([judged.verdicts for judged in whole_then_members])
        self._writer.write_batch(batch)
        self._rows.append(np.asarray(whole_then_members[0].indices) + self._row_count)
        self._row_count += len(batch)

    def distinct(self) -> tuple[pa.RecordBatch, Numbers]:
        """Return each distinct verdict once, and for each record which of them it has."""
        self._writer.close()
        self._file.close()
        batches = files.read_table(self._folder, self._name).to_batches()
        spooled = pa.concat_batches([self._empty, *batches])
        numbers = np.zeros(len(spooled), np.int64)
        for field in *VERDICT_FIELDS, "canonical":
            encoded = pc.dictionary_encode(spooled[field], null_encoding="encode")
            numbers, _ = pd.factorize(numbers * len(spooled) + np.asarray(encoded.indices))
        _, first_rows = np.unique(numbers, return_index=True)
        return spooled.take(first_rows), numbers[np.concatenate(self._rows)]

    def delete(self) -> None:
        files.path_of(self._folder, self._name).unlink()


def _checked_together(plan: Plan) -> dict[str, str]:
    grouped = {column for group in plan.groups for column in group.columns.values()}
    return {column: judge.name for column, judge in plan.judges.items() if column in grouped}


def _index_unmapped(folder: Path, position: int, cells: pa.ChunkedArray) -> None:
    encoded = pc.dictionary_encode(cells.combine_chunks(), null_encoding="encode")
    text_of_record = np.asarray(encoded.indices)
    ranks = orders.ranks_of(encoded.dictionary)
    _write_order_and_words(folder, position, ranks, encoded.dictionary, text_of_record)


def _index_mapped(folder: Path, position: int, spool: _VerdictSpool) -> NDArray[np.float64]:
    """Write the files of a mapped column, and return how certain each of its cells is."""
    distinct, verdict_of_record = spool.distinct()
    counts = np.bincount(verdict_of_record, minlength=len(distinct)).astype(np.int32)
    certainty = orders.certainty_of(distinct)
    sources = pc.dictionary_encode(distinct["Source"], null_encoding="encode")
    ranks = orders.ranks_of(sources.dictionary)[np.asarray(sources.indices)]

    order = np.lexsort((ranks, -counts, certainty))
    distinct = distinct.take(order)
    counts, ranks, certainty = counts[order], ranks[order], certainty[order]
    verdict_of_record = words.places_in(order)[verdict_of_record]

    # Counts are mostly read from the top, and equal ones then come with the least certain first.
    by_count = orders.order_by(-counts)[::-1].copy()
    by_source = orders.order_by(ranks)
    values = {
        "count": counts,
        "by_count": by_count,
        "place_by_count": words.places_in(by_count),
        "by_source": by_source,
        "place_by_source": words.places_in(by_source),
    }
    judged = {"verdict": verdict_of_record, "by_certainty": orders.order_by(verdict_of_record)}
    files.write_arrays(folder, f"verdicts-{position}", distinct)
    files.write_arrays(folder, f"values-{position}", values)
    files.write_arrays(folder, f"judged-{position}", judged)
    _write_order_and_words(folder, position, ranks, verdicts.searched(distinct), verdict_of_record)
    return certainty[verdict_of_record]


def _write_order_and_words(
    folder: Path, position: int, ranks: Numbers, texts: pa.Array, text_of_record: Numbers
) -> None:
    order = orders.order_by(ranks[text_of_record])
    files.write_arrays(folder, f"order-{position}", {"by_source": order})
    files.write_arrays(folder, f"words-{position}", words.index_words(texts, text_of_record))


def hash_of_table(names: list[str], columns: Iterable[pa.ChunkedArray]) -> str:
    """Hash the names and the cells, in a way that does not depend on where batches end."""
    whole = hashlib.sha256(json.dumps(names).encode())
    for column in columns:
        lengths, contents = hashlib.sha256(), hashlib.sha256()
        for chunk in filter(len, column.chunks):
            texts = chunk.fill_null("")
            lengths.update(np.asarray(pc.binary_length(texts), "<i4").tobytes())
            contents.update(bytes_of(texts)[0])
        whole.update(lengths.digest() + contents.digest())
    return whole.hexdigest()
