"""Pages of a result, held to a slow twin that keeps a plain list of cells."""

import csv
import re
import tempfile
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dqs.cleansing.verdict import SEVERITY, Status
from dqs.errors import ConflictError, NotFoundError
from dqs.jobs.projects.result import browsing, orders
from dqs.jobs.projects.result.browsing import Paging, Sort
from dqs.jobs.projects.result.filters import Filter
from dqs.tables import limits
from dqs.text.keys import key, without_accents
from tests.jobs.projects.result.bench import Bench

SOURCES = ["Tennesee", "Tenn.", "TN", " TN", "Narnia", "", "Québec", "New Yrok", "Texs", "Dakota"]
COLUMNS = "a", "b"
FIELDS = "Source", "Output", "Status", "Confidence", "Reason", "Suggestion"

filters = st.builds(
    Filter,
    column=st.sampled_from([*COLUMNS, None]),
    status=st.sampled_from([None, None, *Status]),
    search=st.sampled_from(["", "", "ten", "QUE", "*nne", "tn zoe", "atl", ".", "1"]),
    decided=st.sampled_from([None, None, True, False]),
    min_confidence=st.sampled_from([None, None, 0.5, 1]),
)
steps = st.tuples(
    st.sampled_from(["approve", "keep", "retype", "invalid", "reset", "undo"]),
    st.sampled_from(["cell", "value", "shown"]),
    st.sampled_from(COLUMNS),
    st.integers(0, 100),
    filters,
)


class SlowResult:
    """The rows that `dqs cleanse` wrote, and for each decision a copy of its cells' new fields."""

    def __init__(self, rows):
        self.first_rows = rows
        self.decisions = []

    def cell(self, record, column):
        """Return a cell's fields, and the number of the decision that they come from."""
        for number, cells in reversed(self.decisions):
            if (record, column) in cells:
                if fields := cells[record, column]:
                    return fields, number
                break
        return self._first(record, column), None

    def decide(self, number, action, column, records, *, is_bulk):
        cells = {}
        for record in records:
            first, decided_by = self._first(record, column), self.cell(record, column)[1]
            source, proposal = first["Source"], first["Suggestion"] or first["Output"]
            if action == "reset":
                if decided_by is not None:
                    cells[record, column] = None
                continue
            has_no_proposal = first["Status"] in ("Correct", "Invalid") and not first["Suggestion"]
            if action == "approve" and (has_no_proposal or (is_bulk and decided_by is not None)):
                continue
            output = {"approve": proposal, "retype": "Atlantis"}.get(action, source)
            status = "Correct" if output == source else "Corrected"
            verb = {"approve": "Approved", "keep": "Kept", "retype": "Retyped"}.get(action)
            fields = source, output, status if verb else "Invalid", "1"
            fields += f"{verb or 'Marked invalid'} by ann", ""
            cells[record, column] = dict(zip(FIELDS, fields, strict=True))
        if cells:
            self.decisions.append((number, cells))

    def status(self, record):
        statuses = (Status(self.cell(record, column)[0]["Status"]) for column in COLUMNS)
        return max(statuses, key=SEVERITY.get)

    def shown(self, wanted):
        return [record for record in range(len(self.first_rows)) if self._shows(record, wanted)]

    def _first(self, record, column):
        return {field: self.first_rows[record][f"{column}_{field}"] for field in FIELDS}

    def _shows(self, record, wanted):
        columns = [wanted.column] if wanted.column else COLUMNS
        cells = [self.cell(record, column) for column in columns]
        status = cells[0][0]["Status"] if wanted.column else self.status(record)
        is_decided = any(number is not None for _, number in cells)
        texts = [] if wanted.column else [self.first_rows[record]["name"]]
        texts += [fields["Output"] for fields, _ in cells]
        for first in (self._first(record, column) for column in columns):
            texts += [first["Source"], first["Output"], first["Suggestion"]]
        text = without_accents(key(" ".join(texts)))
        return (
            wanted.status in (None, status)
            and all(float(cell["Confidence"]) >= (wanted.min_confidence or 0) for cell, _ in cells)
            and wanted.decided in (None, is_decided)
            and all(has_term(text, term) for term in wanted.search.lower().split())
        )


def has_term(text, term):
    if term.isalnum():
        return any(word.startswith(term) for word in re.findall(r"\w+", text))
    return term.removeprefix("*") in text


def all_pages(job, result, wanted, paging):
    page = job(result, wanted, paging)
    items = list(page.items)
    for offset in range(paging.limit, page.total, paging.limit):
        items += job(result, wanted, replace(paging, offset=offset)).items
    assert len(items) == page.total
    return items


def fields_of(value):
    shown = value.source, value.output, value.status, f"{value.confidence:.6f}", value.reason
    return tuple(field or "" for field in (*shown, value.suggestion))


def comparable(fields):
    return tuple((fields | {"Confidence": f"{float(fields['Confidence']):.6f}"}).values())


def take_step(bench, slow, number, step):
    action, scope, column, choice, wanted = step
    record = choice % len(slow.first_rows)
    if action == "undo":
        with suppress(NotFoundError):
            bench.undo()
            slow.decisions.pop()
        return
    if scope == "cell":
        selection, records = bench.cells(column, record), [record]
    elif scope == "value":
        source = slow.cell(record, column)[0]["Source"]
        selection = bench.everywhere(column, source, source or None)
        everything = slow.shown(Filter())
        records = [each for each in everything if slow.cell(each, column)[0]["Source"] == source]
    else:
        wanted = replace(wanted, column=column)
        selection, records = replace(bench.shown(column), shown=wanted), slow.shown(wanted)
    with suppress(ConflictError):
        bench.decide(selection, action, "Atlantis" if action == "retype" else None)
    slow.decide(number, action, column, records, is_bulk=scope == "shown")


@settings(max_examples=40)
@given(
    st.lists(st.tuples(*[st.sampled_from(SOURCES)] * 2), min_size=1, max_size=12),
    st.lists(steps, max_size=8),
    st.lists(filters, min_size=2, max_size=2),
    st.booleans(),
)
def test_pages_and_downloads_follow_any_decisions(
    records, monkeypatch, cells, taken, asked, restarts
):
    monkeypatch.setattr(orders, "_ITEMS_PER_STEP", 4)
    monkeypatch.setattr(limits, "BATCH_BYTES", 60)
    bench = Bench(Path(tempfile.mkdtemp(dir=".")) / "project")
    with Path("in.csv").open("w", encoding="utf-8", newline="") as file:
        lines = ([f"Zoë {number}", *pair] for number, pair in enumerate(cells))
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows([["name", *COLUMNS], *lines])
    bench.cleanse("in.csv", dict.fromkeys(COLUMNS, "us-ca-state"))
    slow = SlowResult(
        records("cleanse in.csv --kb reference --map a=us-ca-state --map b=us-ca-state")
    )
    for number, step in enumerate(taken):
        take_step(bench, slow, number, step)
    if restarts:
        bench.reopen()

    counts = browsing.overview(bench.result).records
    assert +Counter(counts) == Counter(map(slow.status, range(len(cells))))
    for wanted in Filter(), *asked:
        expected = slow.shown(wanted)
        listed = all_pages(browsing.records, bench.result, wanted, Paging(Sort.ROW, limit=5))
        assert [record.id for record in listed] == expected
        for record, row in zip(listed, bench.rows(**vars(wanted)), strict=True):
            assert record.status == row["Record Status"] == slow.status(record.id)
            for column in COLUMNS:
                fields = slow.cell(record.id, column)[0]
                assert fields == {field: row[f"{column}_{field}"] for field in FIELDS}
                assert fields_of(record.values[column]) == comparable(fields)
        if wanted.column:
            paging = Paging(Sort.SOURCE, descending=restarts, limit=3)
            values = all_pages(browsing.values, bench.result, wanted, paging)
            groups = (slow.cell(record, wanted.column) for record in expected)
            sizes = Counter((comparable(fields), number) for fields, number in groups)
            assert sorted((fields_of(value), value.count) for value in values) == sorted(
                (fields, size) for (fields, _), size in sizes.items()
            )
            keys = [without_accents(key(value.source or "")) or "~" for value in values]
            assert keys == sorted(keys, reverse=restarts)


@given(st.data(), st.integers(1, 30), st.integers(0, 40), st.integers(1, 10))
def test_a_page_is_a_slice_of_the_sorted_list(monkeypatch, data, count, start, size):
    monkeypatch.setattr(orders, "_ITEMS_PER_STEP", 7)
    order = data.draw(st.permutations(range(count)))
    later_places = data.draw(st.lists(st.integers(0, count - 1), max_size=10))
    total = count + len(later_places)
    shown = data.draw(st.lists(st.booleans(), min_size=total, max_size=total))
    places = [*map(order.index, range(count)), *later_places]
    expected = sorted((item for item in range(total) if shown[item]), key=places.__getitem__)
    page = orders.page_of(
        np.array(shown), np.array(order), start, start + size, np.array(later_places, np.int32)
    )
    assert page.tolist() == expected[start : start + size]


def test_texts_sort_as_people_sort_them():
    expected = ["-3", "9", "10.5", "Abe", "émile", "Eve", "", None]
    ranks = orders.ranks_of(pa.array(expected[::-1]))
    assert ranks.tolist() == list(reversed(range(len(expected))))


@pytest.mark.parametrize(
    ("search", "rows"),
    [
        ("zoe", [2]),
        ("HART ct", [2]),
        ("ford", []),
        ("*ford", [2]),
        ("京", [3]),
        ("?", [3]),
        ("*", []),
    ],
)
def test_a_search_finds_the_starts_of_words(bench, search, rows):
    text = "Name,Town,State\nZoë,West-Hartford,Connecticut\n?,東京都,\n"
    bench.cleanse_text(text, {"State": "us-ca-state"})
    page = browsing.records(bench.result, Filter(search=search), Paging())
    assert [record.row for record in page.items] == rows


def test_records_sort_by_any_column_and_a_page_past_the_end_is_the_last(bench):
    bench.cleanse_text("n,State\n10,TN\n9,Tennesee\n11,Tenn.\n", {"State": "us-ca-state"})

    def numbers(**paging):
        page = browsing.records(bench.result, Filter(), Paging(**paging))
        return [record.cells[0] for record in page.items]

    assert numbers() == ["9", "11", "10"]
    assert numbers(sort=Sort.SOURCE, by=0, descending=True) == ["11", "10", "9"]
    assert numbers(sort=Sort.ROW, offset=50, limit=2) == ["11"]
