"""A project's result at 1,000 records and at a million: pages, filters, searches and decisions.

Each is timed as a browser's request to a running service, with the sizes taking turns.

    python -m tests.benchmarks.project_result [RECORDS]
"""

import sys
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd

from tests import servers
from tests.benchmarks import harness
from tests.web.client import Client
from tests.web.results import cleansed_project

SMALL = 1_000
ROUNDS = 9
PAGE_SIZE = 50
MAP = {"State": "us-ca-state", "Country": "country-code", "Street": "street"}


def table(size):
    """Half of State is one misspelling, and every cell of Id, Name and Street is distinct."""
    random = np.random.default_rng(0)
    numbers = random.permutation(size).astype(str).astype(object)
    others = [f"{state}{dots}" for state in ("Ohio", "TX", "Narnia") for dots in ("", ".", "!")]
    columns = {
        "Id": numbers,
        "Name": random.choice(["Ann ", "Bob ", "Zoë "], size).astype(object) + "Lee" + numbers,
        "Street": numbers + random.choice([" Main Street", " Oak Ave"], size).astype(object),
        "State": np.where(random.random(size) < 0.5, "Tennesee", random.choice(others, size)),
        "Country": random.choice(["USA", "Canada", "Germny", ""], size),
    }
    return pd.DataFrame(columns).to_csv(index=False)


def seconds(request, *arguments, **options):
    start = time.perf_counter()
    request(*arguments, **options)
    return time.perf_counter() - start


def pages(size):
    """The queries of the pages that are timed, by their titles."""
    last, middle = size // PAGE_SIZE, size // PAGE_SIZE // 2
    streets, records = {"column": "Street"}, {"view": "records"}
    return {
        "values, the first page": streets,
        "values, the last page": streets | {"page": last},
        "values, sorted, a middle page": streets | {"sort": "source", "page": middle},
        "values, filtered and sorted": streets | {"status": "Corrected", "sort": "-source"},
        "values, by confidence": streets | {"min_confidence": 0.9},
        "values, a search that finds half": streets | {"search": "oak"},
        "records, the first page": records,
        "records, the last page": records | {"page": last},
        "records, sorted, a middle page": records | {"sort": "1", "page": middle},
        "records, filtered, a deep page": records | {"status": "Corrected", "page": last // 4},
        "records, a search that finds half": records | {"search": "tennesee", "sort": "-0"},
        "records, a search that finds a few": records | {"search": "lee777"},
    }


def decision_times(client, result):
    """Time each kind of decision and its undoing, which leave the result as it was."""
    half = {"column": "State", "search": "tennesee"}
    [commonest] = client.get(f"{result}/values", params=half).json()["items"]
    decisions = {
        "a value in half the cells": {"values": [{"column": "State", "id": commonest["id"]}]},
        "a value among all distinct": {"values": [{"column": "Street", "id": 500}]},
        "one cell": {"cells": [{"column": "State", "id": 500}]},
    }
    for title, selection in decisions.items():
        revision = client.get(result).json()["revision"]
        body = selection | {"revision": revision, "action": "retype", "text": "1 Elm St"}
        yield f"retype {title}", seconds(client.post, f"{result}/decisions", json=body)
        yield "  the page after " + title, seconds(client.get, f"/{result}?view=records")
        yield "  undo " + title, seconds(client.post, f"{result}/undo")


def report_once(title, elapsed):
    harness.report(title, f"{elapsed:7.2f} s")


def main(large=1_000_000):
    sizes = SMALL, int(large)
    with harness.workspace() as folder, servers.service() as service:
        client = Client.with_token(service, service.edit)
        results = {}
        for size in sizes:
            content, start = table(size), time.perf_counter()
            results[size] = f"projects/{cleansed_project(client, content, MAP)}/result"
            report_once(f"upload, cleanse and keep {size:,}", time.perf_counter() - start)
            report_once("  open it", seconds(client.get, results[size]))
            report_once("  download it", seconds(client.get, f"{results[size]}/download"))
        kept = sum(path.stat().st_size for path in Path(folder).rglob("*.arrow"))
        harness.report("kept on disk, to the size of the file", f"{kept / len(content):7.1f} x")

        times = defaultdict(lambda: defaultdict(list))
        for _ in range(ROUNDS):
            for title in pages(SMALL):
                for size, result in results.items():
                    query = pages(size)[title]
                    times[title][size].append(seconds(client.get, f"/{result}", params=query))
            for size, result in results.items():
                for title, elapsed in decision_times(client, result):
                    times[title][size].append(elapsed)
        harness.report_growth(times, sizes)


if __name__ == "__main__":
    main(*sys.argv[1:])
