"""Cleansing records that are plain dictionaries, with no DataFrame."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from dqs.cleansing.batches import PARTS, RECORD_STATUS
from dqs.cleansing.judge import Judge
from dqs.cleansing.plan import Plan
from dqs.cleansing.verdict import SEVERITY, Status, Step, Verdict
from dqs.errors import InputError, quoted
from dqs.jobs.access import StoreLocation
from dqs.jobs.library import Loaded
from dqs.jobs.recording import recording
from dqs.tables.places import Source
from dqs.text.cells import render
from dqs.text.names import find_column

Fields = dict[str, Any]

_MOST_PLANS = 64
_MOST_LAYOUTS = 16  # each keeps its version in memory
_LONGEST_QUICK_CELL = 1000


class _Layout(NamedTuple):
    """The column that each mapped field is, and the fields that each column's verdicts go in."""

    mapped: dict[str, str]
    headings: dict[str, list[list[str]]]
    data_only: bool

    def result(
        self, record: Fields, judged: Mapping[str, Sequence[tuple[str | None, Verdict]]]
    ) -> tuple[Fields, Status]:
        result: Fields = {}
        status = Status.CORRECT
        for name, value in record.items():
            if (column := self.mapped.get(name)) is None:
                result[name] = value
                continue
            whole = judged[column][0][1]
            status = whole.status if SEVERITY[whole.status] > SEVERITY[status] else status
            if self.data_only:
                result[name] = whole.output
                continue
            for own, (cell, verdict) in zip(self.headings[column], judged[column], strict=True):
                result.update(zip(own, (cell, *verdict), strict=False))
        if not self.data_only:
            result[RECORD_STATUS] = status
        return result, status


def cleanse_records(
    loaded: Loaded,
    records: Sequence[Fields],
    mapping: Mapping[str, str],
    *,
    data_only: bool = False,
    by: str | None = None,
    store: StoreLocation = None,
) -> list[Fields]:
    """A record that lacks a mapped field has it blank. One record alone leaves no run."""
    if len(records) < 2:
        return [fields for fields, _ in _cleanse(_plan(loaded, mapping), records, data_only)]
    with recording("cleanse", Source("-", label="a request"), store, by, map=mapping) as run:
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
    for name, column in layout.mapped.items():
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
    layout = _layout(plan, tuple({name: None for record in records for name in record}), data_only)
    cells = {
        column: [(render(cell := r.get(name)), not isinstance(cell, str)) for r in records]
        for name, column in layout.mapped.items()
    }
    judged, blank = plan.judge_cells(cells), dict.fromkeys(layout.mapped)
    return [
        layout.result(record | blank | record, {c: own[row] for c, own in judged.items()})
        for row, record in enumerate(records)
    ]


def _layout(plan: Plan, names: tuple[str, ...], data_only: bool) -> _Layout:
    remembered = sum(map(len, names)) < _LONGEST_QUICK_CELL
    return (_new_layout if remembered else _new_layout.__wrapped__)(plan, names, data_only)


@lru_cache(_MOST_LAYOUTS)
def _new_layout(plan: Plan, names: tuple[str, ...], data_only: bool) -> _Layout:
    mapped = {names[find_column(column, names, "the records")]: column for column in plan.judges}
    if len(mapped) < len(plan.judges):
        raise InputError("A field is mapped twice.")
    headings = {c: [[f"{n}_{part}" for part in PARTS] for n in plan.parts(c)] for c in plan.judges}
    generated = {
        RECORD_STATUS,
        *(name for own in headings.values() for each in own for name in each),
    }
    if not data_only and (taken := generated & (set(names) - mapped.keys())):
        raise InputError(f"The result needs a field {quoted(min(taken))}, which the records have.")
    return _Layout(mapped, headings, data_only)
