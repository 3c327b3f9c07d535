"""A cleansed column as it stands now: the kept verdicts, with the decisions played over them.

Each cell belongs to a value. The first values are the kept verdicts. A decision moves cells to new
values, which are numbered on from there, and undoing it moves them back. No number is used twice,
so every process that plays the same log numbers the values alike.
"""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dqs.cleansing.verdict import SEVERITY, Status
from dqs.jobs.projects.result import files, verdicts
from dqs.jobs.projects.result.files import MappedColumn, Mask, Numbers
from dqs.jobs.projects.result.log import Action, Change, Entry, Output
from dqs.knowledge.records import Settings
from dqs.knowledge.settings import value_type_of

_SPARE_VALUES = 1024


class Ruling(NamedTuple):
    """The decision that made a value, and the output that it gave."""

    entry: Entry
    output: Output


class _Move(NamedTuple):
    """Cells that go from some values to others. Each side is one value, or one for each cell."""

    records: Numbers
    before: Numbers
    after: Numbers


class CleansedColumn:
    """The values of one mapped column, and which of them each cell has."""

    def __init__(self, folder: Path, mapped: MappedColumn, date_system: int) -> None:
        self.mapped = mapped
        self.name = mapped.name.strip()
        self.value_type = value_type_of(Settings(**mapped.settings), date_system)
        self.kept = files.read_arrays(folder, f"verdicts-{mapped.position}")
        self.value_orders = files.read_arrays(folder, f"values-{mapped.position}")
        self.judged = files.read_arrays(folder, f"judged-{mapped.position}")
        self.kept_count = self.value_count = len(self.kept)

        # For each value. These have room to spare, so that a decision need not copy them.
        self._counts: Numbers = np.array(self.value_orders["count"])
        self._severities = verdicts.severities_of(self.kept)
        self._verdicts: Numbers = np.arange(self.kept_count, dtype=np.int32)
        self._make_room(self.kept_count)

        self.value_of_cell: Numbers = np.array(self.judged["verdict"])
        self.severity_of_cell: Numbers = self._severities.take(self.value_of_cell)
        self.statuses = count_statuses(self.severity_of_cell)
        # For each output that the kept verdict does not have, the values that were given it.
        self.other_outputs: dict[str, list[int]] = defaultdict(list)
        self._rulings: list[Ruling] = []
        self._moves: dict[int, _Move] = {}

    @property
    def counts(self) -> Numbers:
        """How many cells each value has. One that has none is no longer shown."""
        return self._counts[: self.value_count]

    @property
    def severities(self) -> Numbers:
        """The status of each value, as its position among the statuses."""
        return self._severities[: self.value_count]

    @property
    def verdict_of_value(self) -> Numbers:
        """For each value, the kept verdict that its cells had at first."""
        return self._verdicts[: self.value_count]

    def ruling_on(self, value: int) -> Ruling | None:
        """Return the decision that made a value, or None if the value is a kept verdict."""
        return self._rulings[value - self.kept_count] if value >= self.kept_count else None

    def are_as_sure_as(self, confidence: float) -> Mask:
        """Mark the values that have at least this confidence, as every decided one has."""
        are_sure = np.ones(self.value_count, bool)
        are_sure[: self.kept_count] = np.asarray(self.kept["Confidence"]) >= confidence
        return are_sure

    def cells_of(self, values: list[int]) -> Numbers:
        """List the records whose cell has one of these values."""
        if len(values) == 1:
            return np.flatnonzero(self.value_of_cell == values[0])
        is_wanted = np.zeros(self.value_count, bool)
        is_wanted[values] = True
        return np.flatnonzero(is_wanted.take(self.value_of_cell))

    def values_moved_by(self, entry_id: int) -> Numbers:
        """List the values that a decision took cells from, or gave cells to."""
        move = self._moves.get(entry_id)
        return np.append(move.before, move.after) if move else np.empty(0, np.int32)

    def apply(self, entry: Entry, change: Change) -> None:
        """Carry out a decision."""
        before = one_if_all_alike(self.value_of_cell.take(change.records))
        after = self._verdicts.take(before)
        if entry.action is not Action.RESET:
            after = self._new_values(entry, change, after)
        self._moves[entry.id] = move = _Move(change.records, before, after)
        self._carry_out(move)

    def take_back(self, entry: Entry) -> None:
        """Undo a decision whose cells no later decision has."""
        records, before, after = self._moves[entry.id]
        self._carry_out(_Move(records, before=after, after=before))

    def _carry_out(self, move: _Move) -> None:
        for values, sign in (move.before, -1), (move.after, 1):
            cells_in_each = len(move.records) if len(values) == 1 else 1
            np.add.at(self._counts, values, np.int32(sign * cells_in_each))
        self.value_of_cell[move.records] = move.after
        self.severity_of_cell[move.records] = self._severities.take(move.after)
        self.statuses = count_statuses(self.severity_of_cell)

    def _new_values(self, entry: Entry, change: Change, verdict_of_cell: Numbers) -> Numbers:
        """Add a value for each pair of a kept verdict and an output. Return each cell's."""
        pairs = verdict_of_cell.astype(np.int64) * len(change.outputs)
        if change.output_of_record is not None:
            pairs = pairs + change.output_of_record
        pair_of_cell, distinct_pairs = pd.factorize(pairs)
        kept_rows, output_numbers = np.divmod(distinct_pairs, len(change.outputs))
        first = self.value_count
        self.value_count += len(distinct_pairs)
        self._make_room(self.value_count)

        kept = self.kept.select(["Source", "Output", "Suggestion"]).take(kept_rows)
        texts = pa.array([output.text for output in change.outputs], pa.string())
        texts = texts.take(output_numbers)
        is_changed = _differ(texts, kept["Source"])
        severities = np.where(is_changed, SEVERITY[Status.CORRECTED], SEVERITY[Status.CORRECT])
        is_invalid = entry.action is Action.INVALID
        self.severities[first:] = SEVERITY[Status.INVALID] if is_invalid else severities
        self.verdict_of_value[first:] = kept_rows
        rulings = [Ruling(entry, output) for output in change.outputs]
        self._rulings += [rulings[number] for number in output_numbers.tolist()]
        is_other = is_changed & _differ(texts, kept["Output"]) & _differ(texts, kept["Suggestion"])
        others = zip(np.flatnonzero(is_other).tolist(), texts.filter(is_other), strict=True)
        for number, text in others:
            self.other_outputs[text.as_py()].append(first + number)
        return (pair_of_cell + first).astype(np.int32)

    def _make_room(self, value_count: int) -> None:
        if value_count < len(self._counts):
            return
        spare = value_count - len(self._counts) + value_count // 8 + _SPARE_VALUES
        self._counts, self._severities, self._verdicts = (
            np.pad(array, (0, spare)) for array in (self._counts, self._severities, self._verdicts)
        )


def count_statuses(severities: Numbers, among: Mask | None = None) -> dict[Status, int]:
    """Count how many items have each status."""
    counts = {}
    for status, severity in SEVERITY.items():
        has_status = severities == severity
        counts[status] = int(np.count_nonzero(has_status if among is None else has_status & among))
    return counts


def one_if_all_alike(values: Numbers) -> Numbers:
    """Shorten an array of equal numbers to one, which NumPy then spreads over all the cells."""
    return values[:1].copy() if (values == values[0]).all() else values


def _differ(outputs: pa.Array, others: pa.Array) -> Mask:
    """Mark the outputs that are given, and are not the other text. NULL counts as empty there."""
    return np.asarray(pc.not_equal(outputs, others.fill_null("")).fill_null(False))
