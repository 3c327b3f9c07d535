"""An edit is refused if what its author saw has changed, and no edit is lost in a race."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pytest

import dqs
from dqs.errors import ConflictError
from dqs.jobs.history import log
from dqs.jobs.knowledge import bases, domains, values
from dqs.jobs.review import proposing, queue
from dqs.jobs.review.queue import Selection
from dqs.jobs.session import Session
from dqs.knowledge.candidates import Action, Choice, Proposal, Shown
from dqs.store.seen import Seen


def looking(actor):
    """Return a session that has seen the draft as it is now."""
    session = Session(actor=actor)
    session.seen = Seen(log.newest_id(session, "geo"))
    return session


def on_values(job, *spellings):
    return lambda session: job(session, "geo", "state", *spellings)


def setting(**chosen):
    return lambda session: domains.change_settings(session, "geo", "state", chosen)


def delete_domain(session):
    domains.delete(session, "geo", "state")


ADD_SYNONYM = on_values(values.add, "TN", "Tenn.")
REMOVE_GROUP = on_values(values.remove, "TN")


@pytest.mark.parametrize(
    ("unseen", "stale", "named"),
    [
        (ADD_SYNONYM, REMOVE_GROUP, "bob added the value 'Tenn.' to state"),
        (ADD_SYNONYM, on_values(values.merge, "AB", "TN"), "bob added the value 'Tenn.'"),
        (ADD_SYNONYM, delete_domain, "bob added the value 'Tenn.'"),
        (REMOVE_GROUP, ADD_SYNONYM, "bob removed the value 'TN'"),
        (REMOVE_GROUP, REMOVE_GROUP, "bob removed the value 'TN'"),
        (on_values(values.lead, "Tennessee"), ADD_SYNONYM, "bob changed the value 'TN'"),
        (delete_domain, ADD_SYNONYM, "bob deleted the domain state"),
        (setting(suggest=0.5), setting(suggest=0.6), "'suggest' in state from 'default' to '0.5'"),
        (ADD_SYNONYM, lambda ann: bases.publish(ann, "geo"), "bob: Added the value 'Tenn.'"),
        (ADD_SYNONYM, lambda ann: bases.restore(ann, "geo@1"), "Nothing was restored"),
        (ADD_SYNONYM, lambda ann: bases.delete(ann, "geo", yes=True), "Nothing was deleted"),
    ],
)
def test_a_stale_edit_is_refused_and_names_who_changed_what(bob, unseen, stale, named):
    ann = looking("ann")
    unseen(bob)
    before = dqs.kb.show("geo"), dqs.kb.log("geo")
    with pytest.raises(ConflictError, match=named):
        stale(ann)
    assert (dqs.kb.show("geo"), dqs.kb.log("geo")) == before


def test_edits_to_different_things_pass(bob):
    ann = looking("ann")
    ADD_SYNONYM(bob)
    setting(guess=False)(bob)
    values.remove(bob, "geo", "state", "Alberta")
    dqs.kb.undo("geo", by="bob")
    values.add(ann, "geo", "state", "TN", "Ten.")
    values.remove(ann, "geo", "state", "Ten.", "AB")
    setting(required=True)(ann)
    assert len(dqs.kb.log("geo", by="ann")) == 3


def test_two_stewards_at_once_lose_nothing_and_the_log_names_each(any_store, geo):
    rounds = 10
    together = Barrier(2)

    def work(name):
        session, refusals = looking(name), 0
        for number in range(rounds):
            together.wait(timeout=120)
            values.add(session, "geo", "state", "TN", f"{name} {number}")
            try:
                values.add(session, "geo", "state", f"Shared {number}", f"Shared {name} {number}")
            except ConflictError:
                refusals += 1
        return refusals

    with ThreadPoolExecutor(2) as pool:
        assert sum(pool.map(work, ["ann", "bob"])) == rounds
    stored = {value.text for value in dqs.value.list("geo", "state")}
    logged = {change.name: change.edited_by for change in dqs.kb.changes("geo")}
    assert stored == {"TN", "Tennessee", "AB", "Alberta", *logged}
    assert len(logged) == 4 * rounds
    for name in "ann", "bob":
        assert {logged[f"{name} {number}"] for number in range(rounds)} == {name}


def propose(*proposal):
    proposing.propose(Session(), "geo", [Proposal("state", "Tenn", 1, *proposal)], "test some")
    return dqs.review.list("geo")[0].id


def test_a_stale_decision_names_the_colleague_who_decided_first(bob):
    id = propose()
    ann = looking("ann")
    queue.decide(bob, "geo", [Choice(id, Action.INVALID)])
    with pytest.raises(ConflictError, match=r"bob decided the candidate 'Tenn' in state \(invalid"):
        queue.decide(ann, "geo", [Choice(id)])


def test_a_candidate_that_is_proposed_anew_is_not_approved_unseen(ann):
    id = propose(Action.ERROR, "TN")
    propose(Action.ERROR, "AB")
    with pytest.raises(ConflictError, match="proposed anew since you looked, as error of 'AB'"):
        queue.decide(ann, "geo", [Choice(id, shown=Shown(Action.ERROR, "TN"))])


@pytest.mark.parametrize(
    ("proposal", "meanwhile", "status", "said"),
    [
        ((), lambda bob, id: propose(Action.PLACEHOLDER), 1, "proposed anew"),
        ((Action.ERROR, "TN"), lambda bob, id: REMOVE_GROUP(bob), 1, "bob has removed 'TN'"),
        ((), lambda bob, id: queue.reject(bob, "geo", Selection([id])), 0, "by bob: reject"),
    ],
)
def test_a_sheet_that_comes_back_late_does_nothing_unseen(
    bob, run, proposal, meanwhile, status, said
):
    id = propose(*proposal)
    run("review export geo -o sheet.csv")
    sheet = Path("sheet.csv")
    sheet.write_text(sheet.read_text("utf-8").replace(",,test", ",approve,test"), "utf-8")
    meanwhile(bob, id)
    before = dqs.kb.log("geo")
    assert said in run("review import geo sheet.csv", status).stderr
    assert dqs.kb.log("geo") == before
