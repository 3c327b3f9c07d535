"""Cluster ids stay the same in any order of the rows, and from one run to the next."""

import os
from pathlib import Path

import pandas as pd
import pytest

import dqs
from dqs.jobs.match.clusters.ids import ClusterChanges


def ids(result):
    return dict(zip(result.records["Id"], result.records["Cluster Id"], strict=True))


def without(frame, *keys):
    return frame[~frame["Id"].isin(keys)]


@pytest.mark.parametrize("key", ["Id", None])
def test_the_order_of_the_rows_changes_nothing(customers, key):
    twins = pd.concat([customers, customers.assign(Id=customers["Id"] + "b")], ignore_index=True)
    ordered = dqs.match(twins, key=key)
    shuffled = dqs.match(twins.sample(frac=1, random_state=1), key=key)
    pd.testing.assert_frame_equal(shuffled.records.sort_index(), ordered.records)
    golden = [result.golden.set_index("Cluster Id").sort_index() for result in (ordered, shuffled)]
    pd.testing.assert_frame_equal(*(table[list(customers)] for table in golden))


def test_the_seed_of_hashes_changes_nothing(customers, spawn):
    outputs = {
        spawn("match customers.csv", env=os.environ | {"PYTHONHASHSEED": seed}, check=True).stdout
        for seed in "12"
    }
    assert len(outputs) == 1


def test_clusters_keep_their_ids_as_records_are_added(customers):
    before = dqs.match(without(customers, "1", "2", "7", "14", "16"), key="Id")
    after = dqs.match(without(customers, "16"), key="Id", previous=before)
    assert ids(before).items() <= ids(after).items()
    assert (after.summary.changes.new, after.summary.changes.retired) == (1, 0)


def test_in_a_merge_the_larger_cluster_keeps_its_id(customers):
    before = dqs.match(customers, key="Id").records
    before.loc[before["Id"] == "1", "Cluster Id"] = "alone"
    after = dqs.match(customers, key="Id", previous=before)
    assert ids(after)["1"] == before["Cluster Id"][2]
    assert after.summary.changes == ClusterChanges(
        kept=before["Cluster Id"].nunique() - 1, new=0, merges=1, splits=0, retired=1, reused_keys=0
    )


def test_in_a_split_the_larger_part_keeps_the_id(customers):
    before = dqs.match(customers, key="Id").records
    before.loc[before["Id"].isin(["1", "3", "13", "4"]), "Cluster Id"] = "shared"
    after = dqs.match(customers, key="Id", previous=before)
    assert ids(after)["1"] == "shared"
    assert ids(after)["4"] not in set(before["Cluster Id"])
    assert (after.summary.changes.splits, after.summary.changes.merges) == (1, 0)


def test_a_retired_id_does_not_return_with_its_key(customers):
    first = dqs.match(customers, key="Id")
    second = dqs.match(without(customers, "4"), key="Id", previous=first)
    third = dqs.match(customers, key="Id", previous=second)
    assert ids(third)["4"] not in ids(first).values()


def test_two_people_who_have_one_key_in_turn_get_two_ids(customers):
    neither = dqs.match(without(customers, "4", "14"), key="Id")
    one = dqs.match(without(customers, "14"), key="Id", previous=neither)
    renumbered = without(customers, "4").replace({"Id": {"14": "4"}})
    assert ids(dqs.match(renumbered, key="Id", previous=neither))["4"] != ids(one)["4"]


def test_another_person_under_an_old_key_gets_a_new_id(customers):
    before = dqs.match(without(customers, "14"), key="Id")
    renumbered = without(customers, "4").replace({"Id": {"14": "4"}})
    after = dqs.match(renumbered, key="Id", previous=before)
    assert ids(after)["4"] not in ids(before).values()
    assert after.summary.changes.reused_keys == 1


def test_a_person_who_moves_keeps_the_id(customers):
    before = dqs.match(customers, key="Id")
    customers.loc[3, ["Street", "ZIP", "Phone", "Email"]] = "1 New St", "10001", "212-555-0100", ""
    assert ids(dqs.match(customers, key="Id", previous=before)) == ids(before)


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.parquet"])
def test_a_result_may_replace_the_previous_one(customers, run, name):
    customers.assign(Id="=0" + customers["Id"]).to_csv("customers.csv", index=False)
    run(f"match customers.csv --key Id -o {name}")
    told = run(f"match customers.csv --key Id -o {name} --previous {name} --overwrite").stderr
    assert "0 new and 0 retired; 0 merges and 0 splits" in told


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("--previous out.csv", "without a key"),
        ("--key Id --previous golden.csv", "holds golden records"),
        ("--key Id --previous customers.csv", "No column 'Cluster Id'"),
        ("--key Id --previous out.csv --golden out.csv --overwrite", "never writes"),
    ],
)
def test_a_previous_result_that_cannot_serve_is_refused(customers, run, options, complaint):
    run("match customers.csv --key Id -o out.csv --golden golden.csv")
    result = Path("out.csv").read_bytes()
    assert complaint in run(f"match customers.csv {options}", 1).stderr
    assert Path("out.csv").read_bytes() == result
