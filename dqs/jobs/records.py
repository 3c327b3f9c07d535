"""Cleansing records that are plain dictionaries, with no DataFrame."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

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
        return _cleanse(_plan(loaded, mapping), records, data_only, True)[0]
    with recording("cleanse", Source("-", label="a request"), store, by, map=mapping) as run:
        run.kb = loaded.kb
        results, statuses = _cleanse(_plan(loaded, mapping), records, data_only, True)
        counts = Counter(statuses)
        run.counts = {"records": {status: counts[status] for status in Status}}
    return results


def cleanse_quickly(
    loaded: Loaded, record: Fields, mapping: Mapping[str, str], data_only: bool
) -> list[Fields] | None:
    """The result if it takes only microseconds: no compiling, guessing or composite domain."""
    plan = loaded.plans.get(tuple(mapping.items()))
    if plan is None or plan.groups or not all(isinstance(j, Judge) for j in plan.judges.values()):
        return None
    if any(isinstance(cell, str) and len(cell) > _LONGEST_QUICK_CELL for cell in record.values()):
        return None
    return _cleanse(plan, [record], data_only, False)[0] or None


def _plan(loaded: Loaded, mapping: Mapping[str, str]) -> Plan:
    name = tuple(mapping.items())
    if (plan := loaded.plans.get(name)) is None:
        if len(loaded.plans) >= _MOST_PLANS:
            loaded.plans.clear()
        plan = loaded.plans[name] = Plan(loaded.compiled, mapping)
    return plan


def _cleanse(
    plan: Plan, records: Sequence[Fields], data_only: bool, guessing: bool
) -> tuple[list[Fields], list[Status]]:
    """Without `guessing`, nothing if a guess is needed."""
    if not records:
        return [], []
    names = tuple({name: None for record in records for name in record})
    remembered = _layout if sum(map(len, names)) < _LONGEST_QUICK_CELL else _layout.__wrapped__
    mapped, headings = remembered(plan, names, data_only)
    cells = {
        column: [(render(cell := r.get(name)), not isinstance(cell, str)) for r in records]
        for name, column in mapped.items()
    }
    judged = plan.judge_cells(cells, guessing)
    if not guessing and any(
        _needs_guess(plan, column, own[0][0][1]) for column, own in judged.items()
    ):
        return [], []
    results, statuses = [], []
    for row, record in enumerate(records):
        result: Fields = {}
        for name, value in (record | {name: None for name in mapped if name not in record}).items():
            if (column := mapped.get(name)) is None:
                result[name] = value
            elif data_only:
                result[name] = judged[column][row][0][1].output
            else:
                for own, (cell, verdict) in zip(headings[column], judged[column][row], strict=True):
                    result.update(zip(own, (cell, *verdict), strict=False))
        statuses.append(
            max((own[row][0][1].status for own in judged.values()), key=SEVERITY.__getitem__)
        )
        results.append(result if data_only else result | {RECORD_STATUS: statuses[-1]})
    return results, statuses


def _needs_guess(plan: Plan, column: str, verdict: Verdict) -> bool:
    judge = plan.judges[column]
    return isinstance(judge, Judge) and judge.guesses and verdict.step in (Step.RULES, Step.UNKNOWN)


@lru_cache(_MOST_LAYOUTS)
def _layout(
    plan: Plan, names: tuple[str, ...], data_only: bool
) -> tuple[dict[str, str], dict[str, list[list[str]]]]:
    """The column that each mapped field is, and the fields that each column's verdicts go in."""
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
    return mapped, headings
