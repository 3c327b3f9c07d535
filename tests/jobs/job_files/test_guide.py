"""The DAG of the nightly guide runs its job. Airflow's decorators are stand-ins that call it."""

import re
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

GUIDE = Path(__file__).parents[3] / "docs" / "nightly.md"


class AirflowFailException(Exception):
    pass


def test_the_dag_returns_the_counts_and_fails_at_a_gate(run, monkeypatch):
    returned = []
    airflow = SimpleNamespace(
        dag=lambda **options: lambda function: function,
        task=lambda **options: lambda function: lambda: returned.append(function()),
        AirflowFailException=AirflowFailException,
    )
    for module in "airflow", "airflow.sdk", "airflow.sdk.exceptions":
        monkeypatch.setitem(sys.modules, module, airflow)
    Path("dag.py").write_text(re.search(r"(?s)```py\n(.*?)```", GUIDE.read_text("utf-8"))[1])
    run(
        "cleanse orders.csv --kb geo --map State=state -o clean.csv --fail-on invalid:30"
        " --save-job job.toml"
    )
    runpy.run_path("dag.py")
    assert returned == [{"Correct": 1, "Corrected": 2, "New": 0, "Suggested": 0, "Invalid": 1}]

    Path("orders.csv").write_text("Id,State\n1,Atlantis\n")
    with pytest.raises(AirflowFailException, match="Invalid"):
        runpy.run_path("dag.py")
