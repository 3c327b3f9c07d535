"""Teaching a project's decisions to the draft."""

import pytest

import dqs
from dqs.errors import ConflictError
from dqs.jobs.history import undoing
from dqs.jobs.projects.result.teaching import teach
from dqs.jobs.session import Session

SOURCES = ["Tennesee", "Narnia", "n/a", "Volunteer", "Volunteer", "Alberta", ""]


@pytest.fixture
def states(bench, geo):
    lines = [f"{number},{source}\n" for number, source in enumerate(SOURCES)]
    bench.cleanse_text("".join(["Id,s\n", *lines]), {"s": "state"}, "geo")
    return bench


def taught(bench, selection, **options):
    return teach(Session(actor="ann"), bench.result, selection, "project in.csv", **options)


def learnt():
    values = {value.text: (value.kind, value.target) for value in dqs.value.list("geo", "state")}
    return {text: values[text] for text in values.keys() - {"TN", "Tennessee", "AB", "Alberta"}}


def test_each_decision_becomes_what_review_would_store(states):
    states.decide(states.everywhere("s", "Tennesee"), "approve")
    states.decide(states.everywhere("s", "Narnia"), "invalid")
    states.decide(states.everywhere("s", "n/a"), "retype", "")
    states.decide(states.everywhere("s", "Volunteer"), "retype", "TN")
    teaching = taught(states, states.shown("s"))
    assert (teaching.taught, teaching.skipped) == (4, [])
    assert learnt() == {
        "Tennesee": ("error", "TN"),
        "Narnia": ("invalid", None),
        "n/a": ("placeholder", None),
        "Volunteer": ("error", "TN"),
    }
    assert dqs.review.list("geo") == []
    assert undoing.undo(Session(actor="ann"), "geo")
    assert learnt() == {}


def test_a_new_leading_value_needs_consent(states):
    states.decide(states.everywhere("s", "Narnia"), "keep")
    states.decide(states.everywhere("s", "Volunteer"), "retype", "Tennessie")
    asking = taught(states, states.shown("s"))
    assert asking.needs_consent and asking.new_values == ["Narnia", "Tennessie"]
    assert "Did you mean 'Tennessee'?" in asking.doubts[0]
    assert learnt() == {} and dqs.review.list("geo") == []
    assert taught(states, states.shown("s"), add_values=True).taught == 2
    assert learnt()["Volunteer"] == ("error", "Tennessie")


def test_what_holds_for_some_cells_only_or_contradicts_the_draft_is_not_taught(states):
    with pytest.raises(ConflictError, match="nothing to teach"):
        taught(states, states.shown("s"))
    states.decide(states.cells("s", 3, 5, 6), "retype", "TN")
    teaching = taught(states, states.shown("s"))
    assert teaching.taught == 0 and learnt() == {}
    assert sorted(teaching.skipped) == [
        "'Volunteer' is not decided alike in all cells of s.",
        "The domain state has an entry for 'Alberta', which stays as it is.",
        "What a blank cell of s should hold cannot be taught.",
    ]


def test_a_value_that_waits_in_review_is_taught_unless_it_was_rejected_there(states, run):
    run("cleanse in.csv --kb geo --map s=state --propose")
    run("discover in.csv --kb geo --map s=state")
    waiting = {candidate.value: candidate.id for candidate in dqs.review.list("geo")}
    dqs.review.reject("geo", waiting["Narnia"])
    states.decide(states.everywhere("s", "Volunteer"), "retype", "AB")
    states.decide(states.everywhere("s", "Narnia"), "keep")
    [skipped] = taught(states, states.shown("s"), add_values=True).skipped
    assert skipped == "'Narnia' was rejected in review. Undo that first."
    assert learnt() == {"Volunteer": ("error", "AB")}


def test_learning_from_a_download_leaves_a_kept_value_to_review(states, run):
    states.decide(states.cells("s", 1), "keep")
    run(f"kb learn geo {states.download()} --map s=state")
    assert "Narnia" not in learnt()
    assert "Narnia" in [candidate.value for candidate in dqs.review.list("geo")]
