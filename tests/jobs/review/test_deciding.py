"""Deciding on candidates, and undoing decisions."""

import pytest

import dqs
from tests.jobs.review.cities import CLEANSE, Stored, stored_cities


def test_what_is_approved_is_known_next_time(any_store, queue, run, records):
    run("review approve kb --all")
    run("kb publish kb")
    rows = records(f"{CLEANSE} --propose")
    assert {(row["City_Confidence"], row["City_Output"]) for row in rows} == {
        ("1", "Memphis"),
        ("1", "Nashville"),
    }
    assert dqs.review.list("kb") == []


@pytest.mark.parametrize(
    ("line", "stored", "excluded"),
    [
        ("approve kb {} --as new", Stored("leading"), []),
        ("approve kb {} --as synonym", Stored("synonym", target="Nashville"), []),
        ("approve kb {} --as error --of Knoxville", Stored("error", target="Knoxville"), []),
        ("invalid kb {}", Stored("invalid"), []),
        ("reject kb {}", Stored("rejected", target="Nashville"), []),
        ("exclude kb {}", None, ["Nashvile"]),
    ],
)
def test_each_decision_is_logged_and_can_be_undone(any_store, queue, run, line, stored, excluded):
    before = dqs.review.list("kb")
    run(f"review {line.format(queue['Nashvile'])}")
    assert (stored_cities().get("Nashvile"), dqs.exclusion.list("kb")) == (stored, excluded)
    assert dqs.review.list("kb") == before[:1]
    run("review undo kb")
    assert (dqs.kb.diff("kb"), dqs.review.list("kb")) == ([], before)
    [decision] = dqs.review.log("kb")
    assert decision.decided_by and decision.decided_at <= decision.undone_at


def test_a_rejection_takes_effect_once_it_is_published(queue, run, records):
    run("review reject kb --all")
    assert records(CLEANSE)[3]["City_Status"] == "Suggested"
    dqs.kb.publish("kb")
    assert records(f"{CLEANSE} --propose")[3]["City_Status"] == "New"
    assert dqs.review.list("kb") == []
    assert "rejected in review" in dqs.explain("kb", "city", "NASHVILE")[0].steps["Guess"]


def test_a_rejection_survives_an_export_and_can_be_lifted(queue, run):
    run("review reject kb --all")
    published = dqs.kb.publish("kb")
    dqs.kb.export("kb", "out")
    dqs.kb.import_("out", name="copy")
    assert dqs.kb.publish("copy").content_hash == published.content_hash
    assert dqs.value.remove("copy", "city", "Nashvile").removed == 1


@pytest.mark.parametrize("wrong_id", [99, 10**30])
def test_a_wrong_id_decides_nothing(queue, run, wrong_id):
    complaint = run(f"review approve kb {queue['Memphis']} {wrong_id}", 1).stderr
    assert f"{wrong_id}: it is not an open" in complaint
    assert list(stored_cities()) == ["Nashville"]


def test_min_confidence_chooses_the_candidates(queue, run):
    run("review approve kb --min-confidence 0.5")
    assert list(stored_cities()) == ["Nashville", "Nashvile"]


def test_the_queue_follows_its_domain(queue):
    dqs.domain.rename("kb", "city", "town")
    assert {candidate.domain for candidate in dqs.review.list("kb")} == {"town"}


def test_the_log_goes_with_its_knowledge_base(queue):
    dqs.review.approve("kb", all=True)
    dqs.kb.delete("kb", yes=True)
    dqs.kb.create("kb")
    assert dqs.review.log("kb") == []


@pytest.mark.parametrize("order", [("Memphis", "Nashvile"), ("Nashvile", "Memphis")])
def test_a_leading_value_goes_with_the_last_decision_that_needs_it(any_store, queue, order):
    for id in queue.values():
        dqs.review.approve("kb", id, as_="error", of="Knoxville")
    dqs.review.undo("kb", queue[order[0]])
    assert stored_cities()[order[1]] == Stored("error", target="Knoxville")
    dqs.review.undo("kb", queue[order[1]])
    assert dqs.kb.diff("kb") == []


@pytest.mark.parametrize("slip", ["Nahsville", "Xashville", "Nashvillee", "ashville", "NASHVLILE"])
def test_a_slip_in_typing_a_target_is_refused(queue, slip):
    with pytest.raises(dqs.DqsError, match="Did you mean 'Nashville'"):
        dqs.review.approve("kb", queue["Memphis"], as_="error", of=slip)


def test_the_candidates_of_another_knowledge_base_are_out_of_reach(queue):
    dqs.kb.create("other", from_="kb")
    dqs.review.reject("kb", queue["Nashvile"])
    with pytest.raises(dqs.DqsError, match="not an open candidate"):
        dqs.review.approve("other", queue["Memphis"])
    with pytest.raises(dqs.DqsError, match="no decision on"):
        dqs.review.undo("other", queue["Nashvile"])
