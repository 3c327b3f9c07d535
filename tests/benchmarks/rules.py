"""Time rules on 3 million distinct values, and measure repairs by known combinations.

usage: python -m tests.benchmarks.rules DATA_FOLDER
"""

import sys
from pathlib import Path

import pandas as pd

import dqs
from tests.benchmarks import generated, harness
from tests.benchmarks.cleanse_csv import MAP, ROWS

MEMBERS = "provider_number name address_1 city state zip county phone type owner emergency_service"
COMPOSITES = {
    "hospital": MEMBERS.split(),
    "measure": ["measure_code", "measure_name", "condition"],
    "average": ["state", "measure_code", "state_average"],
}


def hospital_tables(data):
    """Read the dirty hospital table and the clean one, with the same column names."""
    dirty, clean = (
        pd.read_csv(data / f"tables/hospital-{name}.csv", dtype=str, keep_default_na=False)
        for name in ("dirty", "clean")
    )
    return dirty, clean.set_axis(dirty.columns, axis=1)


def report_repairs(name, dirty, clean, result):
    """Report how many wrong cells a result repaired, and how many of its changes are right."""
    wrong = (dirty != clean).to_numpy()
    changed = (dirty != result).to_numpy()
    right = changed & (result == clean).to_numpy()
    figures = (
        f"{right.sum()} of {wrong.sum()} wrong cells repaired ({right.sum() / wrong.sum():.1%})"
    )
    harness.report(name, f"{figures}; {right.sum() / max(changed.sum(), 1):.1%} of changes right")


def hospital(data):
    """Repair the dirty hospital table with knowledge that is taken from the clean one."""
    dirty, clean = hospital_tables(data)
    columns = [name for name in dirty if name != "index"]
    dqs.kb.create("hospital")
    for name in columns:
        dqs.domain.create("hospital", name, unknown="invalid")
        dqs.value.import_("hospital", name, clean[[name]])
    dqs.rule.add("hospital", "zip", "shape", "matches pattern 00000")
    dqs.rule.add("hospital", "phone", "shape", "is numeric and length = 10")
    for name, members in COMPOSITES.items():
        dqs.composite.create("hospital", name, *members)
        dqs.composite.import_("hospital", name, clean)
    result = dqs.cleanse(dirty, "hospital@draft", {name: name for name in columns}, data_only=True)
    report_repairs("hospital", dirty, clean, result)


def speed(folder):
    """Time a column under two rules, against the job of the CSV benchmark."""
    cities = generated.place_names(15_000)
    generated.publish_places(folder, cities)
    harness.dqs("domain", "create", "bench", "id")
    harness.dqs("rule", "add", "bench", "id", "shape", "matches pattern 0[0][0][0][0][0][0][0]")
    harness.dqs("rule", "add", "bench", "id", "length", "length >= 5")
    harness.dqs("kb", "publish", "bench")
    source = generated.write_orders(folder / "in.csv", ROWS, cities)
    out = folder / "out.csv"

    def with_rules():
        return harness.dqs(
            "cleanse", source, "--kb", "bench", "--map", "Id=id", "-o", out, "--overwrite"
        )

    runs = harness.alternate(
        {"rules": with_rules, "lists": lambda: harness.dqs("cleanse", source, *MAP, "-o", out)}
    )
    harness.ratio("rules / lists", runs["rules"].seconds, runs["lists"].seconds)
    generated.write_orders(source, 3 * ROWS, cities)
    harness.report("rules, 9 million distinct values", with_rules())


if __name__ == "__main__":
    with harness.workspace() as scratch:
        hospital(Path(sys.argv[1]))
        speed(Path(scratch))
