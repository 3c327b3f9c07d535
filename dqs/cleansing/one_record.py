"""Cleansing a record that is a dictionary, without the cost of setting up a batch.

The plan, the layout and the rule on types are the ones that a batch has.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from dqs.cleansing.layout import ResultLayout
from dqs.cleansing.own_types import output_in_json
from dqs.cleansing.plan import JudgedCell, Plan, judge_with_members
from dqs.cleansing.values.judge import Judge
from dqs.cleansing.verdict import SEVERITY, Status, Step
from dqs.columnar.cells import render
from dqs.errors import not_found
from dqs.text.keys import key

Fields: TypeAlias = dict[str, Any]
# For each mapped column, the verdict on its cell, followed by those on its members if it has any.
RecordVerdicts: TypeAlias = Mapping[str, Sequence[JudgedCell]]

_LONGEST_QUICK_CELL = 1000


class RecordLayout:
    """How records that have certain field names are read, and how their results are written.

    A mapped field that these records lack is blank, and comes after their own fields.
    """

    def __init__(self, plan: Plan, names: Sequence[str], *, data_only: bool) -> None:
        self.plan = plan
        self.names = names
        # A field that has the very name of one mapped column never stands for another.
        other_keys = {key(name) for name in names if name not in plan.judges}
        self.lacking = [
            column
            for column in plan.judges
            if column not in names and key(column) not in other_keys
        ]
        all_names = [*names, *self.lacking]
        self._layout = ResultLayout(plan, all_names, "a record", data_only=data_only)
        self._field_of = {
            column: all_names[position] for position, column in self._layout.mapped.items()
        }

    def cell(self, record: Fields, column: str) -> object:
        """Return the record's value for a mapped column."""
        return record.get(self._field_of[column])

    def result(self, record: Fields, verdicts: RecordVerdicts) -> Fields:
        """Lay out the cleansed record."""
        replacements: dict[str, list[object]] = {}
        worst = Status.CORRECT
        for column, judged_cells in verdicts.items():
            text, verdict = judged_cells[0]
            if SEVERITY[verdict.status] > SEVERITY[worst]:
                worst = verdict.status
            if self._layout.data_only:
                kind = self.plan.value_kind(column)
                cell = self.cell(record, column)
                replacements[column] = [output_in_json(kind, cell, text, verdict)]
            else:
                replacements[column] = _verdict_fields(judged_cells)
        source = [*record.values(), *[None] * len(self.lacking)]
        cells = self._layout.arrange(source, replacements, worst)
        return dict(zip(self._layout.names, cells, strict=True))


def refuse_unused_columns(plan: Plan, layouts: Sequence[RecordLayout]) -> None:
    """Refuse a mapped name that no record has. It is a slip, which must not pass as blanks."""
    for column in plan.judges:
        if all(column in layout.lacking for layout in layouts):
            names = (name for layout in layouts for name in layout.names)
            raise not_found("column", column, names, "the records")


def judge_record(layout: RecordLayout, record: Fields) -> RecordVerdicts:
    """Give the verdicts on a record's mapped fields."""

    def judge_column(column: str) -> list[JudgedCell]:
        judge = layout.plan.judges[column]
        cell = layout.cell(record, column)
        text = render(cell)
        if isinstance(judge, Judge):
            [verdict] = judge.judge([text], had_type=not isinstance(cell, str))
            return [(text, verdict)]
        return judge_with_members(judge, [text])[0]

    return layout.plan.apply(judge_column, lambda group, cells: group.resolve([cells])[0])


def judge_record_quickly(layout: RecordLayout, record: Fields) -> RecordVerdicts | None:
    """Give the same verdicts as `judge_record`, or None if that takes more than microseconds.

    That is so for a guess, a composite domain and a long cell.
    """
    if layout.plan.groups or layout.lacking:
        return None
    verdicts = {}
    for column, judge in layout.plan.judges.items():
        cell = layout.cell(record, column)
        text = render(cell)
        if not isinstance(judge, Judge) or len(text or "") > _LONGEST_QUICK_CELL:
            return None
        [verdict] = judge.judge([text], had_type=not isinstance(cell, str), guessing=False)
        if judge.guesses and verdict.step in (Step.RULES, Step.UNKNOWN):
            return None
        verdicts[column] = [(text, verdict)]
    return verdicts


def _verdict_fields(judged_cells: Iterable[JudgedCell]) -> list[object]:
    """List the values of each verdict in the order of `VERDICT_FIELDS`."""
    values: list[object] = []
    for text, verdict in judged_cells:
        values += (text, *verdict.for_result())
    return values
