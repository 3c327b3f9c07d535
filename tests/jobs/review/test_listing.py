"""Reading the queue and the log a page at a time."""

import json

import pytest

import dqs
from dqs.jobs.review import listing
from dqs.jobs.session import Session


@pytest.mark.parametrize(
    ("options", "expected"),
    [("--limit 1", ["Memphis"]), ("--offset 1", ["Nashvile"]), ("--offset 2 --limit 5", [])],
)
def test_a_page_of_candidates(queue, run, options, expected):
    page = json.loads(run(f"review list kb --json {options}").stdout)
    assert [candidate["value"] for candidate in page] == expected


def test_a_page_of_the_log_counts_from_the_newest(queue, run):
    for candidate_id in queue.values():
        dqs.review.approve("kb", candidate_id)
    [decision] = json.loads(run("review log kb --json --offset 1 --limit 1").stdout)
    assert decision["value"] == "Memphis"


def test_a_negative_limit_is_refused(queue):
    with pytest.raises(dqs.DqsError, match="limit= takes a whole number"):
        dqs.review.list("kb", limit=-1)


def test_the_next_candidate_is_the_first_that_was_not_skipped(queue):
    shown = listing.next_candidate(Session(), "kb", None, skipped_ids={queue["Memphis"]})
    assert (shown.candidate.value, shown.left) == ("Nashvile", 1)
    assert listing.next_candidate(Session(), "kb", None, skipped_ids=set(queue.values())) is None
