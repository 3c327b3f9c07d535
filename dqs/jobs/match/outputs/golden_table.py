"""The golden records: one for each cluster, with the keys of the records that it was made from."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dqs.cleansing.layout import RECORD_STATUS
from dqs.cleansing.verdict import Status
from dqs.columnar.cells import batch_of
from dqs.columnar.snake_names import snake_name
from dqs.jobs.match import headings
from dqs.jobs.match.clusters.making import Clusters
from dqs.jobs.match.comparison import Comparison
from dqs.jobs.match.outputs.result_table import CLUSTER_COLUMNS
from dqs.jobs.match.records import Records
from dqs.jobs.match.runner import Matches
from dqs.similarity.arrays import Ints
from dqs.tables.table import Column, NumberFormats

_SEPARATOR = "; "
_RECORDS_PER_BATCH = 500_000


class GoldenTable:
    """The columns of the golden records, and their batches."""

    def __init__(self, comparison: Comparison) -> None:
        self._records = comparison.records
        added = [
            *CLUSTER_COLUMNS,
            self._records.key_column(headings.SURVIVOR_KEY),
            Column(headings.MEMBER_KEYS, pa.string(), cleansed=True),
            Column(headings.CELL_SOURCES, pa.string(), cleansed=True),
        ]
        # A source that was cleansed before may have columns of statuses, which say it already.
        self._statuses = {
            name: statuses
            for name, statuses in comparison.survival.statuses.items()
            if self._records.fields[name].status_position is None or name in comparison.domains
        }
        if self._statuses:
            added.append(Column(headings.INVALID_CELLS, pa.string(), cleansed=True))
        # A workbook's cell keeps its format, so the formats are gathered anew with the cells.
        self._carried = {
            position: column._replace(number_formats=column.number_formats and NumberFormats())
            for position, column in self._records.carried_before(added).items()
        }
        self.columns = [*self._carried.values(), *added]

    def batches(self, matches: Matches) -> Iterator[pd.DataFrame]:
        """Give the golden records in the order of their survivors."""
        records, clusters = self._records, matches.clusters
        assert clusters is not None
        sources = clusters.cell_sources()
        sources_by_position = dict.fromkeys(range(len(records.columns)), clusters.survivors)
        sources_by_position |= {
            position: sources[name]
            for name, field in records.fields.items()
            for position in (field.position, *field.companions)
        }
        member_keys = _member_keys(records, clusters)
        traces = _traces(records, clusters.survivors, sources)
        record_statuses = _record_statuses(records, sources_by_position)
        names = [column.name for column in self.columns]
        order = np.argsort(clusters.survivors)
        for start in range(0, max(len(order), 1), _RECORDS_PER_BATCH):
            chosen = order[start : start + _RECORDS_PER_BATCH]
            index = pd.RangeIndex(start, start + len(chosen))
            cells: list[object] = []
            for position in self._carried:
                if position in record_statuses:
                    cells.append(record_statuses[position].take(chosen))
                    continue
                rows = sources_by_position[position][chosen]
                cells.append(records.cells(position, rows).set_axis(index))
                self._copy_formats(position, rows, start)
            cells += [
                clusters.ids.take(chosen),
                pa.array(clusters.sizes[chosen]),
                records.key_cells(clusters.survivors[chosen]).set_axis(index),
                member_keys.take(chosen),
                traces.take(chosen),
            ]
            if self._statuses:
                cells.append(self._invalid_cells(sources, chosen))
            yield batch_of(names, cells, index)

    def _invalid_cells(self, sources: Mapping[str, Ints], chosen: Ints) -> pa.Array:
        """Name the cells of the chosen golden records that are Invalid: `Phone; Email`."""
        entries = []
        for name, statuses in self._statuses.items():
            is_invalid = pc.equal(statuses.take(sources[name][chosen]), Status.INVALID.value)
            entry = pc.if_else(is_invalid.fill_null(False), f"{_SEPARATOR}{name.strip()}", "")
            entries.append(entry.combine_chunks())
        names = _joined(entries)
        return pc.if_else(pc.equal(names, ""), None, names)

    def _copy_formats(self, position: int, rows: Ints, start: int) -> None:
        original = self._records.columns[position].number_formats
        copy = self._carried[position].number_formats
        if original and copy:
            for number, label in enumerate(self._records.row_labels[rows], start):
                copy.add(number, original.at(label) or "General")


def _record_statuses(records: Records, sources: Mapping[int, Ints]) -> dict[int, pa.Array]:
    """Work out a cleansed source's `Record Status` anew, as the worst status of the golden cells.

    It is returned under the position of its column. Any other source gives nothing.
    """
    statuses = pa.array([status.value for status in Status])
    severities = [
        pc.index_in(records.texts(position).take(sources[position]), statuses)
        for field in headings.fields_of(records.headings)
        if (position := field.status_position) is not None
    ]
    return {
        position: statuses.take(pc.max_element_wise(*severities)).combine_chunks()
        for position, heading in enumerate(records.headings)
        if severities and snake_name(heading) == snake_name(RECORD_STATUS)
    }


def _member_keys(records: Records, clusters: Clusters) -> pa.Array:
    """List the keys of each cluster's records, such as `7; 12; 31`."""
    lone_rows = np.flatnonzero(clusters.sizes[clusters.of_row] == 1)
    is_keyed = records.key_position is not None
    rows = np.append(lone_rows, clusters.member_rows if is_keyed else np.sort(clusters.member_rows))
    rows = rows[np.argsort(clusters.of_row[rows], kind="stable")]
    starts = np.append(0, np.cumsum(clusters.sizes)).astype(np.int32)
    lists = pa.ListArray.from_arrays(starts, _listable_keys(records, rows))
    return pc.binary_join(lists, _SEPARATOR)


def _traces(records: Records, survivors: Ints, sources: Mapping[str, Ints]) -> pa.Array:
    """Name the cells that are not the survivor's, each with its record: `Phone: 12; Email: 31`."""
    is_mixed = np.zeros(len(survivors), bool)
    for rows in sources.values():
        is_mixed |= rows != survivors
    entries = []
    for name, rows in sources.items():
        is_borrowed = pa.array((rows != survivors)[is_mixed])
        keys = _listable_keys(records, rows[is_mixed])
        entry = pc.binary_join_element_wise(f"{_SEPARATOR}{name.strip()}: ", keys, "")
        entries.append(pc.if_else(is_borrowed, entry, ""))
    traces = _joined(entries)
    return pc.replace_with_mask(pa.nulls(len(survivors), pa.string()), pa.array(is_mixed), traces)


def _joined(entries: list[pa.Array]) -> pa.Array:
    """Join each record's entries, of which each is empty or begins with the separator."""
    return pc.utf8_slice_codeunits(pc.binary_join_element_wise(*entries, ""), len(_SEPARATOR))


def _listable_keys(records: Records, rows: Ints) -> pa.Array:
    """Return the keys of these rows. One that holds the separator is quoted, as it is in CSV."""
    keys = records.keys.take(rows).combine_chunks()
    is_unclear = pc.or_(pc.match_substring(keys, ";"), pc.starts_with(keys, '"'))
    doubled = pc.replace_substring(keys.filter(is_unclear), '"', '""')
    return pc.replace_with_mask(
        keys, is_unclear, pc.binary_join_element_wise('"', doubled, '"', "")
    )
