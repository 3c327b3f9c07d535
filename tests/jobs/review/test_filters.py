"""Narrowing, sorting and deciding the queue by a filter."""

import csv
import json
import random
from pathlib import Path

import pytest

import dqs
from dqs.jobs.review import listing, proposing, queue
from dqs.jobs.session import Session
from dqs.knowledge.candidates import Action, Proposal
from dqs.store.drafts.queue.filters import Filter
from dqs.store.searching import search_key
from tests.jobs.review.cities import CLEANSE, queued_values

PROPOSALS = [
    Proposal("city", "Montréal", 30, confidence=0.97),
    Proposal("city", "Montrael", 3, Action.ERROR, "Montréal", 0.9),
    Proposal("city", "Memphis", 5, confidence=0.83),
    Proposal("city", "Memfis", 1, Action.ERROR, "Memphis", 0.76),
    Proposal("city", "n/a", 2, Action.PLACEHOLDER),
]


def offer(*proposals):
    proposing.propose(Session(), "kb", proposals, "test some")


def create():
    dqs.kb.create("kb")
    for domain in "city", "state":
        dqs.domain.create("kb", domain)


@pytest.fixture
def cities():
    create()
    offer(*PROPOSALS)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--proposed error", ["Montrael", "Memfis"]),
        ("--proposed new --min-count 6", ["Montréal"]),
        ("--target MEMPHIS", ["Memfis"]),
        ("--min-count 2 --max-count 3", ["Montrael", "n/a"]),
        ("--min-confidence 0.76 --max-confidence 0.83", ["Memphis", "Memfis"]),
        ("--search TREAL", ["Montréal"]),
        ("--domain state --min-count 1", []),
    ],
)
def test_list_export_and_a_decision_are_narrowed_alike(cities, run, options, expected):
    listed = json.loads(run(f"review list kb --json {options}").stdout)
    assert [candidate["value"] for candidate in listed] == expected
    run(f"review export kb -o sheet.csv {options}")
    rows = csv.DictReader(Path("sheet.csv").read_text("utf-8-sig").splitlines())
    assert [row["Value"] for row in rows] == expected
    run(f"review approve kb {options}")
    assert {decision.value for decision in dqs.review.log("kb")} == set(expected)


def test_python_narrows_ids_and_their_clusters(cities):
    heads = [candidate.id for candidate in dqs.review.list("kb", proposed="new")]
    assert dqs.review.approve("kb", *heads, cluster=True, min_count=3).done == 3
    assert queued_values() == ["n/a", "Memfis"]


@pytest.mark.parametrize(
    "narrowing",
    [
        {"proposed": "reject"},
        {"target": " "},
        {"search": ""},
        {"min_count": -1},
        {"min_count": "3"},
        {"max_count": 10**30},
        {"min_confidence": 80},
        {"max_confidence": float("nan")},
    ],
)
def test_a_filter_with_a_slip_decides_nothing(cities, narrowing):
    with pytest.raises(dqs.DqsError, match=next(iter(narrowing))):
        dqs.review.approve("kb", all=True, **narrowing)
    assert dqs.review.log("kb") == []


def shows(wanted, candidate):
    """The slow twin of a filter."""
    return (
        wanted.domain in (None, candidate.domain)
        and wanted.proposed in (None, candidate.action)
        and wanted.target in (None, candidate.target)
        and (wanted.min_count or 0) <= candidate.frequency <= (wanted.max_count or 99)
        and wanted.min_confidence <= candidate.confidence <= (wanted.max_confidence or 1)
        and (wanted.search or "") in candidate.value
    )


def test_any_page_is_that_of_the_whole_queue_filtered_and_sorted(any_store, monkeypatch):
    monkeypatch.setattr(listing, "COUNTED_AHEAD", 12)
    pick = random.Random(5).choice
    create()
    proposals = []
    for number in range(60):
        proposed = pick([(Action.NEW, None), (Action.ERROR, "w1"), (Action.SYNONYM, "w2")])
        domain, count, confidence = pick(["city", "state"]), pick([1, 2, 7]), pick([0, 0.5, 0.9])
        proposals.append(Proposal(domain, f"v{number}", count, *proposed, confidence))
    offer(*proposals)
    whole = dqs.review.list("kb")
    sort_keys = {
        None: lambda candidate: 0,
        "value": lambda candidate: search_key(candidate.value),
        "-count": lambda candidate: -candidate.frequency,
        "confidence": lambda candidate: candidate.confidence,
    }
    parts = {"domain": "city", "proposed": "error", "target": "w1", "min_count": 2, "max_count": 2}
    parts |= {"min_confidence": 0.5, "max_confidence": 0.5, "search": "1"}
    for _ in range(60):
        wanted = Filter(**{name: part for name, part in parts.items() if pick(range(5)) == 0})
        order, offset = pick(list(sort_keys)), pick([0, 5, 25])
        expected = sorted((each for each in whole if shows(wanted, each)), key=sort_keys[order])
        page = listing.page_of_candidates(
            Session(), "kb", wanted, order=order, offset=offset, limit=5
        )
        assert page.candidates == expected[offset : offset + 5]
        assert page.total < len(expected) if page.has_more else page.total == len(expected)


@pytest.mark.parametrize(
    "meanwhile",
    [
        Proposal("city", "Memphsi", 1, Action.ERROR, "Memphis"),
        Proposal("city", "Memfis", 1, Action.ERROR, "Montréal"),
    ],
)
def test_all_that_a_filter_shows_is_decided_only_as_it_was_seen(cities, meanwhile):
    errors = Filter(proposed="error")

    def fingerprint():
        return listing.page_of_candidates(Session(), "kb", errors, offset=0, limit=1).fingerprint

    seen = fingerprint()
    offer(meanwhile)
    with pytest.raises(dqs.DqsError, match="changed since you looked"):
        queue.decide_shown(Session(), "kb", errors, seen)
    seen = fingerprint()
    offer(Proposal("city", "Toronto", 1))  # which the filter does not show
    queue.decide_shown(Session(), "kb", errors, seen, Action.REJECT)
    assert set(queued_values()) == {"Montréal", "Memphis", "n/a", "Toronto"}


def test_after_a_guess_is_rejected_the_next_one_can_be_reviewed(run):
    run("kb create kb")
    run("domain create kb city --auto-correct 1 --suggest 0.05")
    Path("in.csv").write_text("City\nMiddletwn\n")
    guesses = []
    for city in "Middleton", "Middletown":
        run(f"value add kb city {city}")
        run("kb publish kb")
        run(f"{CLEANSE} --propose")
        [candidate] = dqs.review.list("kb")
        guesses.append(candidate.target)
        run(f"review reject kb {candidate.id}")
        assert "Queued 0 candidates" in run(f"{CLEANSE} --propose").stderr
        run("kb publish kb")
    assert guesses == ["Middleton", "Middletown"]
    assert "Queued 0 candidates" in run(f"{CLEANSE} --propose").stderr

    run("review undo kb")
    run("review approve kb --all")
    kinds = {(value.kind, value.target) for value in dqs.value.list("kb", "city")}
    assert {("rejected", guesses[0]), ("error", guesses[1])} <= kinds
