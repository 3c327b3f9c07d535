"""A domain's page, its filters and an edit, over HTTP, at 1,000 and at 200,000 values.

python -m tests.benchmarks.value_pages [LARGE_SIZE]
"""

import sys
import time
from collections import defaultdict
from itertools import count
from statistics import median

import dqs
from tests import servers
from tests.benchmarks import harness
from tests.web.client import Client

SMALL = 1_000
ROUNDS = 15


def fill(kb, size):
    """Make a published domain in which half of the values are synonyms, and a few are invalid."""
    dqs.kb.create(kb)
    dqs.domain.create(kb, "part")
    rows = [(f"Gadget {number}", f"Widget {number}") for number in range(size // 2)]
    dqs.value.import_(kb, "part", rows)
    dqs.value.invalid(kb, "part", *(f"Junk {number}" for number in range(50)))
    dqs.kb.publish(kb)


def actions(client, kb):
    """What a steward does, by its title. An edit includes the page that is fetched after it."""
    page, api = f"/kbs/{kb}/domains/part", f"kbs/{kb}/domains/part"
    numbers = count()

    def edit(route, body):
        client.post(f"{api}/{route}", json=body(next(numbers)))
        client.get(page)

    return {
        "the list of domains": lambda: client.get(f"/kbs/{kb}"),
        "the first page": lambda: client.get(page),
        "the last page": lambda: client.get(f"{page}?page=1000000"),
        "the synonyms": lambda: client.get(f"{page}?kind=synonym"),
        "the invalid values": lambda: client.get(f"{page}?kind=invalid"),
        "a search that finds few": lambda: client.get(f"{page}?search=get+417"),
        "a search that finds all": lambda: client.get(f"{page}?search=gadget"),
        "a search that finds none": lambda: client.get(f"{page}?search=zebra"),
        "completion": lambda: client.get(f"{api}/completions?search=wid"),
        "add a value": lambda: edit(
            "add-values", lambda n: {"values": [f"Gizmo {n}"], "kind": "leading"}
        ),
        "re-mark a value": lambda: edit(
            "mark-values", lambda n: {"values": [f"Widget {n}"], "kind": "invalid"}
        ),
        "rename a value": lambda: edit(
            "rename-value", lambda n: {"value": f"Gadget {n}", "new_text": f"Tool {n}"}
        ),
    }


def compare_sizes(fill, actions, large="200000"):
    """Time each action on a small and a large knowledge base, and report the ratio."""
    sizes = {"small": SMALL, "large": int(large)}
    times = defaultdict(lambda: defaultdict(list))
    with harness.workspace():
        for kb, size in sizes.items():
            fill(kb, size)
        with servers.service() as service:
            client = Client.with_token(service, service.edit)
            by_kb = {kb: actions(client, kb) for kb in sizes}
            for _ in range(ROUNDS):
                for title in by_kb["small"]:
                    for kb in sizes:  # taking turns spreads the noise
                        start = time.perf_counter()
                        by_kb[kb][title]()
                        times[title][kb].append(time.perf_counter() - start)
    for title, by_size in times.items():
        small, big = (median(by_size[kb]) * 1000 for kb in sizes)
        harness.report(title, f"{small:7.1f} ms {big:7.1f} ms {big / small:5.1f} x")


if __name__ == "__main__":
    compare_sizes(fill, actions, *sys.argv[1:])
