"""The promises that hold for any knowledge and any input."""

from dataclasses import replace
from functools import partial
from unittest.mock import patch

import pandas as pd
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from dqs.cleansing.batches.cleanser import Cleanser
from dqs.cleansing.batches.columns import ColumnJudge
from dqs.cleansing.judges import Judges
from dqs.cleansing.layout import VERDICT_FIELDS, ResultLayout
from dqs.cleansing.plan import Plan
from dqs.cleansing.values.judge import Judge
from dqs.knowledge.records import Domain, KnowledgeBase, Settings
from tests import strategies


def cleansed(domain, cells, batch_rows=100, cache_bytes=1 << 20):
    """Cleanse the cells as a column `x`, beside an unmapped one, and return the result's rows."""
    frame = pd.DataFrame({"x": cells, "other": cells[::-1]}, dtype=object)
    plan = Plan(Judges(KnowledgeBase(domains=(domain,))), {"x": "d"})
    with patch(
        "dqs.cleansing.batches.cleanser.ColumnJudge", partial(ColumnJudge, cache_bytes=cache_bytes)
    ):
        cleanser = Cleanser(ResultLayout(plan, ["x", "other"], "test", data_only=False))
    return [
        row
        for start in range(0, len(cells), batch_rows)
        for row in pa.table(cleanser.cleanse(frame[start : start + batch_rows]).result).to_pylist()
    ]


@given(strategies.domains(), strategies.cells)
def test_nothing_changes_silently(domain, cells):
    rows = cleansed(domain, cells)
    assert [row["x_Source"] for row in rows] == cells
    assert [row["other"] for row in rows] == cells[::-1]
    for row in rows:
        assert (row["x_Output"] != row["x_Source"]) == (row["x_Status"] == "Corrected")
        assert row["Record Status"] == row["x_Status"]


@given(strategies.domains(), strategies.cells, st.integers(1, 9), st.sampled_from([0, 300, 9999]))
def test_any_batch_and_cache_give_the_verdict_of_the_cell_alone(domain, cells, rows, cache_bytes):
    reordered = replace(domain, values=domain.values[::-1], relations=domain.relations[::-1])
    alone = [(cell, *Judge(reordered).judge([cell])[0].for_result()) for cell in cells]
    results = cleansed(domain, cells, rows, cache_bytes)
    assert [tuple(row[f"x_{field}"] for field in VERDICT_FIELDS) for row in results] == alone


@given(strategies.domains(), strategies.cells)
def test_cleansing_an_output_changes_nothing_more(domain, cells):
    judge = Judge(domain)
    outputs = [verdict.output for verdict in judge.judge(cells)]
    assert [verdict.output for verdict in judge.judge(outputs)] == outputs


def test_a_distinct_value_is_judged_once_while_the_cache_stays_bounded():
    class Counting(Judge):
        def judge(self, cells, had_type):
            judged.extend(cells)
            return super().judge(cells)

    judged = []
    judge = ColumnJudge(Counting(Domain("d", Settings(format="upper"))), cache_bytes=2_000)
    for batch in range(100):
        judge.judged(pd.Series(["common", f"rare {batch}"]))
        assert judge.caches[False].nbytes <= 2_000
    assert len(judged) == 101
