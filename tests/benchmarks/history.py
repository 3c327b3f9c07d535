"""What the history costs, and its pages at 1,000 and at 200,000 values.

The first lines time edits that any release has, so they can be compared with one that keeps no
history. All figures are the processor time of this process, on a SQLite store:

    python -m tests.benchmarks.history [LARGE]
"""

import sys
import time
from statistics import median

import pandas as pd

import dqs
from dqs.jobs.knowledge import values
from dqs.jobs.session import Session
from tests.benchmarks import harness

KB = "parts"
SMALL, LARGE = 1_000, 200_000
ROUNDS = 9
PAGE_SIZE = 50


def seconds(job):
    start = time.process_time()
    job()
    return time.process_time() - start


def history_jobs():
    """The jobs that need a history. Run in this order, they leave the draft as it was."""
    from dqs.jobs.history import log, unpublished
    from dqs.store.seen import Seen

    session = Session()
    imported = dqs.kb.log(KB, value="Gadget 7")[-1].id

    def add_from_a_stale_page():
        stale = Session()
        stale.seen = Seen(imported - 1)
        values.add(stale, KB, "part", f"Sprocket {time.time()}")

    return {
        "add a value, not having seen the import": add_from_a_stale_page,
        "undo that": lambda: dqs.kb.undo(KB),
        "a page of the history": lambda: log.page(session, KB, limit=PAGE_SIZE),
        "the history of a value": lambda: log.page(
            session, KB, value="gadget 777", limit=PAGE_SIZE
        ),
        "a page of the import's changes": lambda: log.entry(
            session, KB, imported, offset=700, limit=PAGE_SIZE
        ),
        "a page of the unpublished changes": lambda: unpublished.page(session, KB, limit=PAGE_SIZE),
        "revert one of them": lambda: dqs.kb.revert(KB, "value", "Gadget 555", domain="part"),
        "undo the revert": lambda: dqs.kb.undo(KB),
    }


def measure(size):
    """Time each job in a store of its own with so many values."""
    with harness.workspace():
        dqs.kb.create(KB)
        dqs.domain.create(KB, "part")
        dqs.kb.publish(KB)
        frame = pd.DataFrame({"value": [f"Gadget {number}" for number in range(size)]})
        times = {"import the values": [seconds(lambda: dqs.value.import_(KB, "part", frame))]}
        jobs = {
            "add a value": lambda: dqs.value.add(KB, "part", "Widget", "Wdgt"),
            "remove it": lambda: dqs.value.remove(KB, "part", "Widget"),
        }
        if hasattr(dqs.kb, "log"):
            times["undo the import"] = [seconds(lambda: dqs.kb.undo(KB))]
            dqs.kb.undo(KB, dqs.kb.log(KB, limit=1)[0].id)
            jobs |= history_jobs()
        for _ in range(ROUNDS):
            for title, job in jobs.items():
                times.setdefault(title, []).append(seconds(job))
    return {title: median(its_times) for title, its_times in times.items()}


def main(large=LARGE):
    measure(SMALL)  # so that importing modules is not timed
    small_times, large_times = measure(SMALL), measure(int(large))
    for title, small in small_times.items():
        large = large_times[title]
        harness.report(
            title, f"{small * 1000:7.1f} ms {large * 1000:7.1f} ms {large / small:5.1f} x"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
