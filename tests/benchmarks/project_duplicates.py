"""A project's duplicates at 1,000 records and at a million: pages, filters and decisions.

Each is timed as a browser's request to a running service, with the sizes taking turns.

    python -m tests.benchmarks.project_duplicates [RECORDS]
"""

import sys
import time
from collections import defaultdict

from tests import servers
from tests.benchmarks import harness
from tests.benchmarks.project_result import ROUNDS, SMALL, report_once, seconds
from tests.jobs.projects.duplicates.people import doubtful_people
from tests.web.client import Client
from tests.web.results import matched_project

PAGES = {
    "pairs, the first page": "view=pairs",
    "pairs, filtered and sorted": "view=pairs&at_least=0.3&sort=likeliest",
    "pairs, a search that finds most": "view=pairs&search=street",
    "clusters, the first page": "view=clusters",
    "clusters, the third page by size": "view=clusters&sort=size&page=3",
    "clusters, a search that finds a tenth": "view=clusters&search=hana",
    "clusters, a search that finds most": "view=clusters&search=street",
    "golden records, the first page": "view=golden",
    "golden records, a deep page": "view=golden&page=999999",
}


def decision_times(client, project):
    """Time each kind of decision and its undoing, which leave the match as it was."""
    match = f"{project}/match"
    [pair] = client.get(f"{match}/pairs?limit=1").json()["items"]
    [cluster] = client.get(f"{match}/clusters?limit=1").json()["items"]
    decisions = {
        "a pair is the same": ("decisions", {"pairs": [pair["id"]], "same": True}),
        "a cluster is split": ("decisions", {"clusters": [cluster["id"]], "same": False}),
        "a record is taken out": ("take-out", {"records": [cluster["id"]]}),
    }
    for title, (route, body) in decisions.items():
        body["revision"] = client.get(match).json()["revision"]
        yield title, seconds(client.post, f"{match}/{route}", json=body)
        yield f"  the page after {title}", seconds(client.get, f"/{project}/duplicates")
        yield f"  undo that {title}", seconds(client.post, f"{match}/undo")


def main(large=1_000_000):
    sizes = SMALL, int(large)
    with harness.workspace(), servers.service() as service:
        client = Client.with_token(service, service.edit)
        projects = {}
        for size in sizes:
            content, start = doubtful_people(size).encode(), time.perf_counter()
            projects[size] = project = matched_project(client, content, key="Id")
            report_once(f"upload, match and keep {size:,}", time.perf_counter() - start)
            report_once("  open it", seconds(client.get, f"{project}/match"))
            report_once("  download it", seconds(client.get, f"{project}/match/download"))
            found = client.get(f"{project}/match").json()
            counts = (sum(found[name].values()) for name in ("clusters", "pairs"))
            harness.report("  clusters, Possible pairs", "{:,}, {:,}".format(*counts))

        times = defaultdict(lambda: defaultdict(list))
        for _ in range(ROUNDS):
            for title, query in PAGES.items():
                for size, project in projects.items():
                    times[title][size].append(seconds(client.get, f"/{project}/duplicates?{query}"))
            for size, project in projects.items():
                for title, elapsed in decision_times(client, project):
                    times[title][size].append(elapsed)
        harness.report_growth(times, sizes)


if __name__ == "__main__":
    main(*sys.argv[1:])
