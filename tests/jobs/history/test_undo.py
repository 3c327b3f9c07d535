"""Taking back edits and single changes, beside a colleague's work."""

import pytest

import dqs
from dqs.errors import ConflictError, NotFoundError
from dqs.jobs.knowledge import domains, rules, values
from dqs.jobs.review import proposing, queue
from dqs.knowledge.candidates import Action, Choice, Proposal


def stored(domain="state"):
    return {value.text for value in dqs.value.list("geo", domain)}


def newest():
    return dqs.kb.log("geo", limit=1)[0].id


def waiting():
    return [candidate.value for candidate in dqs.review.list("geo")]


@pytest.fixture
def candidates(ann):
    proposals = [Proposal("state", "KY", 3), Proposal("state", "Tenn", 1, Action.ERROR, "TN")]
    proposing.propose(ann, "geo", proposals, "test some")
    return [Choice(candidate.id) for candidate in dqs.review.list("geo")]


def test_undo_walks_back_through_the_callers_own_edits(ann, bob, run, monkeypatch):
    values.add(ann, "geo", "state", "KY")
    values.remove(ann, "geo", "state", "AB")
    values.add(bob, "geo", "state", "OH")
    monkeypatch.setenv("DQS_USER", "ann")
    assert "Removed the values 'AB', 'Alberta'" in run("kb undo geo").stderr
    run("kb undo geo")
    assert "ann has no edit of geo left to undo" in run("kb undo geo", 1).stderr
    assert stored() == {"TN", "Tennessee", "AB", "Alberta", "OH"}


def test_an_undo_can_be_undone_and_then_the_edit_stands_again(ann):
    values.add(ann, "geo", "state", "KY")
    undo = dqs.kb.undo("geo", by="ann")
    with pytest.raises(ConflictError, match=f"undone already, by ann in edit {undo.id}"):
        dqs.kb.undo("geo", undo.edit.id)
    dqs.kb.undo("geo", undo.id)
    assert "KY" in stored()
    assert dqs.kb.undo("geo", by="ann").edit.id == undo.edit.id
    assert "KY" not in stored()


@pytest.mark.parametrize(
    "later_edit",
    [
        lambda bob: values.add(bob, "geo", "state", "KY", "Kentucky"),
        lambda bob: values.lead(bob, "geo", "state", "Ky"),
        lambda bob: values.remove(bob, "geo", "state", "KY"),
        lambda bob: domains.delete(bob, "geo", "state"),
    ],
)
def test_a_later_edit_of_the_same_thing_is_named(any_store, ann, bob, later_edit):
    values.add(ann, "geo", "state", "KY")
    later_edit(bob)
    in_the_way, before = newest(), dqs.kb.show("geo")
    with pytest.raises(ConflictError, match=f"Edit {in_the_way} by bob stands in the way"):
        dqs.kb.undo("geo", by="ann")
    assert (newest(), dqs.kb.show("geo")) == (in_the_way, before)
    dqs.kb.undo("geo", by="bob")
    dqs.kb.undo("geo", by="ann")
    assert dqs.kb.diff("geo") == []


def test_a_value_that_a_colleague_added_again_is_theirs(ann, bob):
    values.add(ann, "geo", "state", "KY")
    values.remove(bob, "geo", "state", "KY")
    values.add(bob, "geo", "state", "KY")
    with pytest.raises(ConflictError, match="bob added the value 'KY'"):
        dqs.kb.undo("geo", by="ann")


def test_an_undo_that_would_break_the_draft_names_the_edit_that_built_on_it(ann, bob):
    domains.create(ann, "geo", "day", {})
    domains.change_settings(ann, "geo", "day", {"type": "date"})
    rules.add(bob, "geo", "day", "recent", ">= 2020-01-01")
    with pytest.raises(ConflictError, match="bob added the rule 'recent'"):
        dqs.kb.undo("geo", by="ann")
    values.remove(ann, "geo", "state", "AB")
    values.add(bob, "geo", "state", "ab")
    with pytest.raises(ConflictError, match="bob added the value 'ab'"):
        dqs.kb.undo("geo", by="ann")


def test_an_older_edit_is_undone_past_other_edits_a_rename_and_a_version(ann, bob):
    values.add(ann, "geo", "state", "TN", "Tenn.")
    values.add(bob, "geo", "state", "TN", "Ten.")
    domains.rename(bob, "geo", "state", "region")
    dqs.kb.publish("geo")
    dqs.kb.undo("geo", by="ann")
    assert stored("region") == {"TN", "Tennessee", "Ten.", "AB", "Alberta"}


def test_a_deleted_domain_comes_back_with_its_candidates_and_decisions(any_store, ann, candidates):
    queue.decide(ann, "geo", candidates[:1])
    before = dqs.kb.show("geo"), dqs.review.list("geo"), dqs.review.log("geo")
    domains.delete(ann, "geo", "state")
    assert dqs.review.log("geo") == []
    undo = dqs.kb.undo("geo", by="ann")
    dqs.kb.undo("geo", undo.id)
    dqs.kb.undo("geo", by="ann")
    assert (dqs.kb.show("geo"), dqs.review.list("geo"), dqs.review.log("geo")) == before


def test_a_renaming_of_the_knowledge_base_is_undone_unless_the_name_is_taken(any_store, geo):
    dqs.kb.rename("geo", "places")
    dqs.kb.create("geo")
    with pytest.raises(ConflictError, match="already a knowledge base 'geo'"):
        dqs.kb.undo("places")
    dqs.kb.delete("geo")
    dqs.kb.undo("places")
    assert [entry.name for entry in dqs.kb.list()] == ["reference", "geo"]


def test_the_two_ways_to_undo_a_decision_agree(any_store, ann, bob, candidates):
    values.add(ann, "geo", "state", "OH")
    queue.decide(ann, "geo", candidates[:1])
    queue.decide(bob, "geo", candidates[1:])
    assert len(queue.undo(ann, "geo")) == 1
    assert waiting() == ["KY"]
    assert dqs.kb.undo("geo", by="ann").edit.summary == "Added the value 'OH' to state"
    dqs.kb.undo("geo", by="bob")
    assert waiting() == ["KY", "Tenn"]
    assert {decision.undone_by for decision in dqs.review.log("geo")} == {"ann", "bob"}
    with pytest.raises(NotFoundError, match="no decision to undo that bob made"):
        queue.undo(bob, "geo")
    assert dqs.kb.diff("geo") == []


def test_an_undo_in_review_leaves_a_colleagues_later_edit_alone(ann, bob, candidates):
    queue.decide(ann, "geo", candidates[:1])
    values.merge(bob, "geo", "state", "TN", "KY")
    with pytest.raises(ConflictError, match="bob has since changed the value 'KY'"):
        queue.undo(ann, "geo")
    dqs.kb.undo("geo", by="bob")
    assert len(queue.undo(ann, "geo")) == 1


def test_reverting_takes_along_only_what_cannot_stay(ann, candidates, run):
    values.add(ann, "geo", "state", "OH", "Ohio", "O.")
    values.remove(ann, "geo", "state", "AB")
    values.lead(ann, "geo", "state", "Tn")
    domains.change_settings(ann, "geo", "state", {"guess": False})
    queue.decide(ann, "geo", candidates[:1])
    counts = [
        dqs.kb.revert("geo", "value", name, domain="state")
        for name in ("O.", "oh", "Alberta", "Tn", "KY")
    ]
    assert counts == [1, 2, 2, 3, 1]
    assert waiting() == ["KY", "Tenn"]
    assert "guess" in run("kb changes geo").stdout
    run("kb revert geo setting guess --domain state")
    assert dqs.kb.diff("geo") == dqs.kb.changes("geo") == []
    assert "no unpublished change" in run("kb revert geo value TN --domain state", 1).stderr
