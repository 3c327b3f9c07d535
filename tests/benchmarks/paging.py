"""Listing a page and making one decision, at 1,000 and at 200,000 candidates and values.

The jobs are timed in this process, so that start-up time does not flatter the ratios. Two whole
commands follow, and then the Review page over HTTP. Each size has a store of its own, on the kind
of database that is named:

    python -m tests.benchmarks.paging [sqlite | postgresql | mariadb] [LARGE_SIZE]
"""

import os
import sys
import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from functools import partial
from statistics import median

import pandas as pd

import dqs
from dqs.jobs.knowledge import browsing
from dqs.jobs.knowledge.library import Library
from dqs.jobs.review import listing, proposing
from dqs.jobs.session import Session
from dqs.knowledge.candidates import Action, Proposal
from tests import servers
from tests.benchmarks import harness
from tests.web.client import Client

KB = "parts"
SMALL = 1_000
ROUNDS = 7
PAGE_SIZE = 50
CLUSTER_SIZE = 4


def proposals(count):
    """New values of many frequencies, each followed by three proposed errors."""
    for number in range(count):
        head = number - number % CLUSTER_SIZE
        if number == head:
            yield Proposal("part", f"Widget {number}", 10 + number % 97)
        else:
            yield Proposal("part", f"Widgte {number}", 1, Action.ERROR, f"Widget {head}", 0.9)


def fill(size):
    """Make a published knowledge base with so many values, candidates and logged decisions."""
    dqs.kb.create(KB)
    dqs.domain.create(KB, "part")
    values = pd.DataFrame({"value": [f"Gadget {number}" for number in range(size)]})
    report_once(f"import {size:,} values", lambda: dqs.value.import_(KB, "part", values))
    earlier = [Proposal("part", f"Gizmo {number}", 1) for number in range(size)]
    report_once(
        f"queue {size:,} candidates", lambda: proposing.propose(Session(), KB, earlier, "test old")
    )
    report_once(f"reject {size:,} candidates", lambda: dqs.review.reject(KB, all=True))
    proposing.propose(Session(), KB, proposals(size), "test new")
    dqs.kb.publish(KB)


def jobs(store):
    """The jobs to time, by their titles. Run in this order, they leave the draft as it was."""
    session = Session(store)
    library = Library(session)
    head, error = dqs.review.list(KB, limit=2)
    one_more = [Proposal("part", "One more", 1)]
    return {
        "a page of candidates, with the total": lambda: listing.page_of_candidates(
            session, KB, offset=0, limit=PAGE_SIZE
        ),
        "the next candidate in review start": lambda: listing.next_candidate(session, KB, None, ()),
        "approve one": lambda: dqs.review.approve(KB, head.id),
        "undo the approval": lambda: dqs.review.undo(KB),
        "reject one": lambda: dqs.review.reject(KB, error.id),
        "undo the rejection": lambda: dqs.review.undo(KB),
        "exclude one": lambda: dqs.review.exclude(KB, head.id),
        "undo the exclusion": lambda: dqs.review.undo(KB),
        "a page of the log": lambda: dqs.review.log(KB, limit=PAGE_SIZE),
        "queue one": lambda: proposing.propose(session, KB, one_more, "test one"),
        "a page of values": lambda: browsing.values(library, KB, "part", "", 0, PAGE_SIZE),
        "a search of the values": lambda: browsing.values(library, KB, "part", "777", 0, PAGE_SIZE),
        "domain show": lambda: dqs.domain.show(KB, "part"),
        "rule list": lambda: dqs.rule.list(KB, "part"),
        "the knowledge base's page": lambda: browsing.overview(library, KB),
        "the command review list --limit 20": lambda: harness.dqs(
            "review", "list", KB, "--limit", 20
        ),
        "the command review approve": lambda: harness.dqs("review", "approve", KB, head.id),
        "undo the command's approval": lambda: dqs.review.undo(KB),
    }


def page_actions(client, size):
    """What a steward does in a browser. A decision includes the page that is fetched after it."""
    head = dqs.review.list(KB, limit=1)[0]
    review = f"/kbs/{KB}/review"
    addresses = {
        "the first page": review,
        "the last page": f"{review}?page={size // PAGE_SIZE}",
        "one domain": f"{review}?domain=part",
        "proposed as errors": f"{review}?proposed=error",
        "proposed as what none is": f"{review}?proposed=synonym",
        "for one target": f"{review}?target=Widget+400",
        "a least count": f"{review}?min_count=90",
        "a greatest count, in a domain": f"{review}?max_count=1&domain=part",
        "a least confidence": f"{review}?min_confidence=0.8",
        "a confidence that none has": f"{review}?min_confidence=0.95",
        "a search that finds all": f"{review}?search=widg",
        "a search that finds few": f"{review}?search=te+777",
        "a search that finds none": f"{review}?search=zebra",
        "sorted by value": f"{review}?sort=value",
        "sorted by count": f"{review}?sort=-count",
        "errors sorted by confidence": f"{review}?proposed=error&sort=confidence",
        "past decisions": f"{review}/decisions",
        "where work waits": "/review",
        "a search of values that finds all": f"/kbs/{KB}/domains/part?search=gadget",
        "a search of values that finds few": f"/kbs/{KB}/domains/part?search=get+777",
    }

    def edit(route, body):
        client.post(f"kbs/{KB}/{route}", json=body)
        client.get(review)

    actions = {title: partial(client.get, address) for title, address in addresses.items()}
    actions["approve"] = partial(edit, "decisions", {"decisions": [{"id": head.id}]})
    actions["undo"] = partial(edit, "decisions/undo", {})
    return {f"page: {title}": action for title, action in actions.items()}


def seconds(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def report_once(title, job):
    harness.report(title, f"{seconds(job):7.2f} s")


def median_times(stores):
    """Time each job at each size. The sizes take turns, which spreads the noise."""
    times = defaultdict(lambda: defaultdict(list))
    jobs_by_size = {}
    with ExitStack() as services:
        for size, store in stores.items():
            os.environ["DQS_STORE"] = store
            fill(size)
            service = services.enter_context(servers.service())
            client = Client.with_token(service, service.edit)
            jobs_by_size[size] = jobs(store) | page_actions(client, size)
        for _ in range(ROUNDS):
            for title in jobs_by_size[SMALL]:
                for size, store in stores.items():
                    os.environ["DQS_STORE"] = store
                    times[title][size].append(seconds(jobs_by_size[size][title]))
    return {title: [median(by_size[size]) for size in stores] for title, by_size in times.items()}


@contextmanager
def empty_stores(kind, sizes):
    """A store's location for each size."""
    if kind == "sqlite":
        with harness.workspace() as folder:
            yield {size: f"{folder}/{size}.db" for size in sizes}
    else:
        with getattr(servers, kind)() as server:
            yield {size: server.new_database().url for size in sizes}


def main(kind="sqlite", large_size="200000"):
    with empty_stores(kind, (SMALL, int(large_size))) as stores:
        for title, (small, large) in median_times(stores).items():
            figures = f"{small * 1000:7.1f} ms {large * 1000:7.1f} ms {large / small:5.1f} x"
            harness.report(title, figures)


if __name__ == "__main__":
    main(*sys.argv[1:])
