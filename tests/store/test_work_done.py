"""Listing a page or making one decision does no more work in a large store than in a small one.

Times vary, so the work is counted: the rows that are fetched, and the steps that SQLite takes.
"""

import sqlite3
from collections import Counter

import pandas as pd
import pytest
import sqlalchemy as sa
from sqlalchemy.dialects import mssql

import dqs
from dqs.jobs.knowledge import browsing
from dqs.jobs.knowledge.library import Library
from dqs.jobs.review import listing, proposing
from dqs.jobs.session import Session
from dqs.knowledge.candidates import Action, Proposal
from dqs.store.drafts.queue.filters import Filter

SMALL, LARGE = 50, 1_000
HEAD, MEMBER = 1, 2  # the ids of the first candidate, and of the error proposed for it


def decide_and_undo(decision, candidate_id, **options):
    def job(session):
        assert decision("kb", candidate_id, store=session.location, **options).done
        dqs.review.undo("kb", store=session.location)

    return job


def edit_and_undo(session):
    dqs.value.remove("kb", "part", "Gadget 7", store=session.location)
    dqs.kb.undo("kb", store=session.location)


def search_values(text):
    return lambda session: browsing.values(Library(session), "kb", "part", text, 0, 10)


INDEXED_JOBS = {
    "candidates": lambda session: listing.page_of_candidates(session, "kb", offset=0, limit=10),
    "candidates of a domain": lambda session: listing.page_of_candidates(
        session, "kb", Filter("part"), offset=0, limit=10
    ),
    "next candidate": lambda session: listing.next_candidate(session, "kb", None, {HEAD}),
    "log": lambda session: listing.log(session, "kb", limit=10),
    "candidates for a target": lambda session: listing.page_of_candidates(
        session, "kb", Filter("part", target="sprocket"), offset=0, limit=10
    ),
    "a filter that shows many": lambda session: listing.page_of_candidates(
        session, "kb", Filter("part", proposed="new", search="w"), offset=0, limit=10
    ),
    "page of the log": lambda session: listing.page_of_log(session, "kb", offset=0, limit=10),
    "what is waiting": listing.waiting,
    "approve": decide_and_undo(dqs.review.approve, HEAD, cluster=True),
    "approve as an error": decide_and_undo(dqs.review.approve, MEMBER, as_="error", of="Gadget 7"),
    "reject": decide_and_undo(dqs.review.reject, MEMBER),
    "queue one": lambda session: proposing.propose(
        session, "kb", [Proposal("part", "Widget 7", 1)], "test many"
    ),
    "edit and undo": edit_and_undo,
    "values": search_values(""),
    "domain show": lambda session: dqs.domain.show("kb", "part", store=session.location),
    "domain list": lambda session: dqs.domain.list("kb", store=session.location),
    "rule list": lambda session: dqs.rule.list("kb", "part", store=session.location),
    "relation list": lambda session: dqs.relation.list("kb", "part", store=session.location),
    "overview": lambda session: browsing.overview(Library(session), "kb"),
}
# No index finds a word inside a text. The database reads on, but it hands over only what it finds.
SEARCHING_JOBS = {
    "search": search_values("dget"),
    "sort": lambda session: listing.page_of_candidates(
        session, "kb", Filter("part"), order="-count", offset=0, limit=10
    ),
    "search the queue": lambda session: listing.page_of_candidates(
        session, "kb", Filter(search="sprok"), order="value", offset=0, limit=10
    ),
    "exclude": decide_and_undo(dqs.review.exclude, HEAD),
    "approve with a new target": decide_and_undo(
        dqs.review.approve, MEMBER, as_="error", of="Thingamajig"
    ),
}
ALL_JOBS = INDEXED_JOBS | SEARCHING_JOBS


def filled_store(path, size):
    """Make a store with so many values, open candidates and rejected guesses."""
    session = Session(path)
    dqs.kb.create("kb", store=path)
    for domain in "part", "old":
        dqs.domain.create("kb", domain, store=path)
    values = pd.DataFrame({"value": [f"Gadget {number}" for number in range(size)]})
    dqs.value.import_("kb", "part", values, store=path)
    proposals = [
        Proposal("part", "Sprocket", 9),
        Proposal("part", "Sprokcet", 2, Action.ERROR, "Sprocket"),
        *(Proposal("part", f"Widget {number}", 1) for number in range(size)),
        *(Proposal("old", f"Gizmo {number}", 1, Action.ERROR, "Gizmo") for number in range(size)),
    ]
    proposing.propose(session, "kb", proposals, "test many")
    dqs.review.reject("kb", all=True, domain="old", store=path)
    return session


@pytest.fixture(scope="module")
def sessions(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stores")
    return {size: filled_store(folder / f"{size}.db", size) for size in (SMALL, LARGE)}


@pytest.fixture(autouse=True)
def _counting_only_a_few_ahead(monkeypatch):
    monkeypatch.setattr(listing, "COUNTED_AHEAD", SMALL // 2)


@pytest.fixture
def listen():
    """Listen to an event of every engine, until the test ends."""
    listeners = []

    def listen(event, listener):
        sa.event.listen(sa.Engine, event, listener)
        listeners.append((event, listener))

    yield listen
    for event, listener in listeners:
        sa.event.remove(sa.Engine, event, listener)


@pytest.fixture
def work_of(sessions, listen):
    """Run a job in the store of some size, and count its `rows` and `steps`."""
    work = Counter()

    def count_row(cursor, row):
        work["rows"] += 1
        return row

    def count_step():
        work["steps"] += 1

    def watch(connection: sqlite3.Connection, record):
        connection.row_factory = count_row
        connection.set_progress_handler(count_step, 1)

    def work_of(job, size):
        work.clear()
        job(sessions[size])
        return work.copy()

    listen("connect", watch)
    return work_of


@pytest.mark.parametrize("name", INDEXED_JOBS)
def test_the_work_does_not_grow_with_the_store(work_of, name):
    small, large = (work_of(INDEXED_JOBS[name], size) for size in (SMALL, LARGE))
    assert large["rows"] == small["rows"] > 0
    assert large["steps"] < 1.2 * small["steps"]


@pytest.mark.parametrize("name", SEARCHING_JOBS)
def test_a_search_fetches_only_what_it_finds(work_of, name):
    small, large = (work_of(SEARCHING_JOBS[name], size) for size in (SMALL, LARGE))
    assert large["rows"] == small["rows"] > 0


def test_every_statement_compiles_for_sql_server(sessions, listen):
    statements = []
    listen("before_execute", lambda connection, statement, *_: statements.append(statement))
    for job in ALL_JOBS.values():
        job(sessions[SMALL])
    for filters in {}, {"domain": "part", "value": "Gadget 7", "by": "ann"}:
        dqs.kb.log("kb", offset=1, limit=2, store=sessions[SMALL].location, **filters)
    listing.page_of_candidates(sessions[SMALL], "kb", offset=10, limit=10)
    compiled = {str(statement.compile(dialect=mssql.dialect())) for statement in statements}
    assert any("charindex(" in sql for sql in compiled)
    assert not any("instr(" in sql or " LIMIT " in sql for sql in compiled)
