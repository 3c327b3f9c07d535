"""The pages of a project before its result, by the file's size, and while it is being cleansed.

usage: python -m tests.benchmarks.projects [RECORDS]
"""

import sys
import time
from pathlib import Path
from statistics import median, quantiles

from tests import servers
from tests.benchmarks import generated, harness
from tests.web.client import Client

MAP = {"City": "city", "State": "us-ca-state"}
RECORD = {"map": MAP, "records": [{"City": "Paris", "State": "TX"}]}
SMALL = 1000


def milliseconds(action, *arguments, **options):
    start = time.perf_counter()
    action(*arguments, **options)
    return 1000 * (time.perf_counter() - start)


def page_times(client, source):
    """Make a project of a file, and time its pages. The first look reads the file's start."""
    project = client.new_project(source.read_bytes())
    times = {"the first look at the columns": milliseconds(client.get, f"/{project}")}
    client.request("PATCH", project, json={"kb": "bench", "map": MAP})
    client.post(f"{project}/profile", 202)
    client.wait_for(project, "profile", "done")
    pages = {"columns": project, "profile": f"{project}/profile", "list of projects": "projects"}
    for name, path in pages.items():
        times[f"the {name}"] = median(milliseconds(client.get, f"/{path}") for _ in range(15))
    return project, times


def report_waits(name, waits):
    nearly_all = quantiles(waits, n=20)[-1]
    harness.report(name, f"median {median(waits):.1f}, 95% {nearly_all:.1f} ms")


def report_while_cleansing(client, project):
    """Compare single records and pages during a cleanse with those of an idle service."""

    def one_round():
        record = milliseconds(client.post, "kbs/bench/cleanse", json=RECORD)
        return record, milliseconds(client.get, f"/{project}")

    rounds = {"idle": [one_round() for _ in range(40)], "while cleansing": []}
    client.post(f"{project}/cleanse", 202)
    while client.get(project).json()["work"]["cleanse"]["state"] in ("queued", "running"):
        rounds["while cleansing"].append(one_round())
    for state, times in rounds.items():
        records, pages = zip(*times, strict=True)
        report_waits(f"one record, {state}", records)
        report_waits(f"the columns, {state}", pages)


def main(folder, records):
    cities = generated.place_names(15_000)
    generated.publish_places(folder, cities)
    typos = list(generated.typos(cities, 2000))
    small = generated.write_orders(folder / "small.csv", SMALL, cities, typos)
    large = generated.write_orders(folder / "large.csv", records, cities, typos)
    with servers.service() as service:
        client = Client.with_token(service, service.edit)
        page_times(client, small)  # so that neither size pays for loading the knowledge
        _, small_times = page_times(client, small)
        project, large_times = page_times(client, large)
        for name, small_time in small_times.items():
            times = f"{large_times[name]:.0f} ms, {large_times[name] / small_time:.1f} x"
            harness.report(f"{name}, {records:,} to {SMALL:,}", times)
        report_while_cleansing(client, project)


if __name__ == "__main__":
    with harness.workspace() as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
