"""Cleansing records that are plain dictionaries, with no DataFrame."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from dqs.cleansing.batches.cleanser import PARTS, RECORD_STATUS
from dqs.cleansing.plan import Plan
from dqs.cleansing.values.judge import Judge
from dqs.cleansing.verdict import SEVERITY, Status, Step, Verdict
from dqs.columnar.cells import render
from dqs.columnar.column_names import find_column
from dqs.errors import InputError, not_found, quoted
from dqs.jobs.knowledge.library import Loaded
from dqs.jobs.runs.recording import recording
from dqs.jobs.session import Session
from dqs.reasons import ReasonCode
from dqs.tables.places import Source
from dqs.text.keys import key

Fields = dict[str, Any]

_MOST_PLANS = 64
_MOST_LAYOUTS = 16  # each keeps its version in memory
_LONGEST_QUICK_CELL = 1000
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")


class _Layout(NamedTuple):
    """How records that have certain field names are read, and how their results are written."""

    fields: dict[str, str]  # for each mapped column that these records have, their name for it
    columns: dict[str, str]  # the reverse
    headings: dict[str, list[list[str]]]  # the fields that each column's verdicts go in
    data_only: bool

    def result(
        self, record: Fields, judged: Mapping[str, Sequence[tuple[str | None, Verdict]]]
    ) -> tuple[Fields, Status]:
        """The cleansed record and its status. Mapped fields that it lacks come last."""
        result: Fields = {}
        for name, value in record.items():
            if name in self.columns:
                self._add(result, name, value, self.columns[name], judged)
            else:
                result[name] = value
        status = Status.CORRECT
        for column, parts in judged.items():
            if column not in self.fields:
                self._add(result, column, None, column, judged)
            status = max(status, parts[0][1].status, key=SEVERITY.__getitem__)
        if not self.data_only:
            result[RECORD_STATUS] = status
        return result, status

    def _add(
        self,
        result: Fields,
        name: str,
        value: object,
        column: str,
        judged: Mapping[str, Sequence[tuple[str | None, Verdict]]],
    ) -> None:
        if self.data_only:
            result[name] = _in_own_type(value, *judged[column][0])
            return
        for headings, (cell, verdict) in zip(self.headings[column], judged[column], strict=True):
            result.update(zip(headings, (cell, *verdict.for_result()), strict=True))


def cleanse_records(
    session: Session,
    loaded: Loaded,
    records: Sequence[Fields],
    mapping: Mapping[str, str],
    *,
    data_only: bool = False,
) -> list[Fields]:
    """Cleanse each record by its own field names. One that lacks a mapped field has it blank.

    One record alone leaves no run.
    """
    if len(records) < 2:
        return [fields for fields, _ in _cleanse(_plan(loaded, mapping), records, data_only)]
    with recording(session, "cleanse", Source("-", label="a request"), map=mapping) as run:
        run.kb = loaded.kb
        results = _cleanse(_plan(loaded, mapping), records, data_only)
        counts = Counter(status for _, status in results)
        run.counts = {"records": {status: counts[status] for status in Status}}
    return [fields for fields, _ in results]


def cleanse_quickly(
    loaded: Loaded, record: Fields, mapping: Mapping[str, str], data_only: bool
) -> list[Fields] | None:
    """The result if it takes only microseconds: no compiling, guessing or composite domain."""
    plan = loaded.plans.get(tuple(mapping.items()))
    if plan is None or plan.groups:
        return None
    layout, judged = _layout(plan, tuple(record), data_only), {}
    if len(layout.fields) < len(plan.judges):
        return None
    for column, name in layout.fields.items():
        judge, text = plan.judges[column], render(record[name])
        if not isinstance(judge, Judge) or len(text or "") > _LONGEST_QUICK_CELL:
            return None
        [verdict] = judge.judge([text], not isinstance(record[name], str), guessing=False)
        if judge.guesses and verdict.step in (Step.RULES, Step.UNKNOWN):
            return None
        judged[column] = [(text, verdict)]
    return [layout.result(record, judged)[0]]


def _plan(loaded: Loaded, mapping: Mapping[str, str]) -> Plan:
    name = tuple(mapping.items())
    if (plan := loaded.plans.get(name)) is None:
        if len(loaded.plans) >= _MOST_PLANS:
            loaded.plans.clear()
        plan = loaded.plans[name] = Plan(loaded.compiled, mapping)
    return plan


def _cleanse(plan: Plan, records: Sequence[Fields], data_only: bool) -> list[tuple[Fields, Status]]:
    if not records:
        return []
    shapes = dict.fromkeys(map(tuple, records))
    layout_of = {names: _layout(plan, names, data_only) for names in shapes}
    _refuse_unused_columns(plan, layout_of)
    layouts = [layout_of[tuple(record)] for record in records]
    cells: dict[str, list[tuple[str | None, bool]]] = {column: [] for column in plan.judges}
    for record, layout in zip(records, layouts, strict=True):
        for column, column_cells in cells.items():
            value = record[layout.fields[column]] if column in layout.fields else None
            column_cells.append((render(value), not isinstance(value, str)))
    judged = plan.judge_cells(cells)
    return [
        layout.result(record, {column: judged[column][row] for column in judged})
        for row, (record, layout) in enumerate(zip(records, layouts, strict=True))
    ]


def _refuse_unused_columns(plan: Plan, layout_of: Mapping[tuple[str, ...], _Layout]) -> None:
    """A mapped name that no record has is taken for a slip, which must not pass as blanks."""
    for column in plan.judges:
        if not any(column in layout.fields for layout in layout_of.values()):
            names = (name for shape in layout_of for name in shape)
            raise not_found("column", column, names, "the records")


def _layout(plan: Plan, names: tuple[str, ...], data_only: bool) -> _Layout:
    remembered = sum(map(len, names)) < _LONGEST_QUICK_CELL
    return (_new_layout if remembered else _new_layout.__wrapped__)(plan, names, data_only)


@lru_cache(_MOST_LAYOUTS)
def _new_layout(plan: Plan, names: tuple[str, ...], data_only: bool) -> _Layout:
    # A field that has the very name of one mapped column never stands for another.
    other_keys = {key(name) for name in names if name not in plan.judges}
    fields = {}
    for column in plan.judges:
        if column in names or key(column) in other_keys:
            fields[column] = names[find_column(column, names, "a record")]
    columns = {name: column for column, name in fields.items()}
    if len(columns) < len(fields):
        raise InputError("A field is mapped twice.")
    headings = {c: [[f"{n}_{part}" for part in PARTS] for n in plan.parts(c)] for c in plan.judges}
    generated = {
        RECORD_STATUS,
        *(name for parts in headings.values() for part in parts for name in part),
    }
    if not data_only and (taken := generated & (set(names) - columns.keys())):
        raise InputError(f"The result needs a field {quoted(min(taken))}, which the records have.")
    return _Layout(fields, columns, headings, data_only)


def _in_own_type(value: object, text: str | None, verdict: Verdict) -> object:
    """The cleansed value in the JSON type that it came in, unless it was corrected to a text."""
    if isinstance(value, str) or text is None:
        return verdict.output
    if verdict.output == text:
        return value
    if not verdict.output:
        return None
    if verdict.canonical is None or not _NUMBER.fullmatch(verdict.canonical):
        return verdict.output
    # The domain is of numbers. Its layout, such as `#,##0.00`, is only for text.
    return value if verdict.reason.code is ReasonCode.STANDARDIZED else Decimal(verdict.canonical)
