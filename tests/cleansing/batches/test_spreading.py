"""Judging typed cells in worker processes, which must give the verdicts that one process does."""

import pickle

import pandas as pd
import pytest

import dqs
from dqs.cleansing.batches import columns
from dqs.cleansing.values.judge import Judge
from dqs.knowledge.records import Domain, Rewrite, Rule, Settings
from dqs.store.bundled import reference
from dqs.system import workers
from dqs.valuetypes.registry import TYPE_CLASSES

LAYOUTS = {
    "us-phone": ["312.424.62{:02}", "424-62{:02}", "+44 20 7946 09{:02} x1", "call {}"],
    "us-address": ["{} north keeler avenue, suite 2", "{} W NORTH AVE", "Tür {} – 東京", "{}"],
    "us-zip": ["6060663{:02}", "21{:02}", " 606{:02}", "x{}"],
}


@pytest.fixture
def table():
    return pd.DataFrame(
        {
            domain: [None, "N/A", *(layout.format(n) for n in range(10) for layout in layouts)]
            for domain, layouts in LAYOUTS.items()
        }
    )


def test_workers_give_the_same_result_as_one_process(table, monkeypatch):
    mapping = {domain: domain for domain in LAYOUTS}
    alone = dqs.cleanse(table, "reference", mapping)

    judged_here = []
    judge = Judge.judge

    def noting_judge(self, cells, *options):
        judged_here.extend(cells)
        return judge(self, cells, *options)

    monkeypatch.setattr(Judge, "judge", noting_judge)
    monkeypatch.setattr(columns, "_CELLS_IN_A_PART", 4)
    monkeypatch.setattr(workers, "SECONDS_WORTH_SPREADING", 0)
    monkeypatch.setattr(workers, "usable_cores", lambda: 2)
    pd.testing.assert_frame_equal(dqs.cleanse(table, "reference", mapping), alone)
    assert len(judged_here) == 8  # the two parts by which the work was timed


def test_the_cache_holds_200_000_whole_addresses():
    judge = columns.ColumnJudge(Judge(reference().domain("us-address")))
    cells = [
        f"{number} north keeler avenue, suite 200, Chicago, IL 60651" for number in range(1, 101)
    ]
    judge.judged(pd.Series(cells))
    assert judge.caches[False].nbytes * 2000 < columns._CACHE_BYTES_OF_A_TYPE


@pytest.mark.parametrize("type_name", TYPE_CLASSES)
def test_a_judge_of_any_type_can_be_sent_to_a_worker(type_name):
    options = {"id": {"scheme": "iban"}, "postal-code": {"region": "US"}}.get(type_name, {})
    domain = Domain(
        "any",
        Settings(type=type_name, **options),
        rules=(Rule("digits", "matches regex '.*[0-9].*'"),),
        rewrites=(Rewrite("label", "^no: ", ""),),
    )
    judge = Judge(domain)
    cells = ["no: 60606", "gb82west12345698765432", "+13124246200", "a1@gmial.com", "1 Elm Road"]
    verdicts = judge.judge(cells)
    assert pickle.loads(pickle.dumps(judge)).judge(cells) == verdicts


def test_a_pickled_judge_keeps_its_rules_and_its_date_system():
    domain = Domain("day", Settings(type="date"), rules=(Rule("recent", ">= 2020-01-01"),))
    judge = Judge(domain, date_system=1904)
    cells = ["45000", "100"]
    verdicts = judge.judge(cells, had_type=True)
    assert pickle.loads(pickle.dumps(judge)).judge(cells, had_type=True) == verdicts
