"""Adding, renaming and re-marking values, and the checks before a value comes to lead."""

import os
from pathlib import Path

import pytest

import dqs
from dqs.jobs.knowledge.values import UnknownTargetError


@pytest.fixture
def cities():
    dqs.kb.create("kb")
    dqs.domain.create("kb", "city")
    dqs.value.add("kb", "city", "new yORK", "NYC")
    dqs.value.add("kb", "city", "Nashville", "Music City")
    dqs.value.correct("kb", "city", "Musik City", "Music City")


def stored(domain="city"):
    return {value.text: (value.kind, value.target) for value in dqs.value.list("kb", domain)}


def test_adding_a_value_alone_respells_it(cities):
    assert dqs.value.add("kb", "city", "New York").added == 0
    assert stored()["NYC"] == ("synonym", "New York")


def test_synonyms_and_imports_keep_the_stored_spelling_and_say_so(cities):
    [note] = dqs.value.add("kb", "city", "NASHVILLE", "Nash Vegas").notes
    assert "'Nashville', whose spelling stays" in note
    assert dqs.value.import_("kb", "city", ["NASHVILLE"]).notes == [note]
    assert stored()["Nash Vegas"] == ("synonym", "Nashville")


@pytest.mark.parametrize(("type", "good"), [("integer", "1,200"), ("date", "2024-01-31")])
def test_a_leading_value_must_be_of_the_domains_type(cities, type, good):
    dqs.domain.create("kb", "typed", type=type)
    dqs.value.add("kb", "typed", good, "abc")
    before = stored("typed")
    for edit in (
        lambda: dqs.value.add("kb", "typed", "xyz"),
        lambda: dqs.value.correct("kb", "typed", "5", "xyz"),
        lambda: dqs.value.lead("kb", "typed", "abc"),
        lambda: dqs.value.mark("kb", "typed", "leading", "abc"),
        lambda: dqs.value.rename("kb", "typed", good, "xyz"),
        lambda: dqs.value.import_("kb", "typed", ["xyz"]),
    ):
        with pytest.raises(dqs.DqsError, match=f"cannot be a leading value of type {type}"):
            edit()
    assert stored("typed") == before


def test_an_exception_to_another_type_is_stored_with_a_warning(cities):
    dqs.domain.create("kb", "phone", type="phone", region="US")
    assert "'911' will now pass" in dqs.value.add("kb", "phone", "911").notes[0]


@pytest.mark.parametrize(
    ("typed", "nearest"),
    [
        ("Nashv", ["Nashville"]),
        ("ville", ["Nashville"]),
        ("Nahsville", ["Nashville"]),
        ("Oslo", []),
    ],
)
def test_an_unknown_correction_is_asked_about_with_what_may_be_meant(cities, typed, nearest):
    with pytest.raises(UnknownTargetError) as asked:
        dqs.value.correct("kb", "city", "Nville", typed, new=False)
    assert asked.value.nearest == nearest
    assert "Nville" not in stored()


@pytest.mark.parametrize(("reply", "is_added"), [(b"n\n", False), (b"y\n", True)])
def test_a_terminal_asks_before_a_correction_is_added(cities, spawn, reply, is_added):
    keyboard, terminal = pytest.importorskip("pty").openpty()
    os.write(keyboard, reply)
    asked = spawn("value correct kb city Nville Nashv", stdin=terminal)
    os.close(keyboard)
    os.close(terminal)
    assert "Did you mean 'Nashville'?" in asked.stderr
    assert ("Nashv" in stored()) is is_added


def test_a_renamed_value_keeps_its_group(cities, run):
    run("value rename kb city nashville Nashville-Davidson --keep")
    run("value rename kb city 'Music City' 'Music Town'")
    assert stored().items() >= {
        ("Nashville", ("synonym", "Nashville-Davidson")),
        ("Music Town", ("synonym", "Nashville-Davidson")),
        ("Musik City", ("error", "Music Town")),
    }
    assert "value merge" in run("value rename kb city NYC Nashville", 1).stderr


def test_a_guess_that_was_rejected_stays_rejected_after_a_rename(cities, run):
    Path("in.csv").write_text("c\nNashvile\n")
    run("discover in.csv --kb kb --map c=city")
    dqs.review.reject("kb", all=True)
    dqs.value.rename("kb", "city", "Nashville", "Nashvillle")
    assert stored()["Nashvile"] == ("rejected", "Nashvillle")


def test_queued_candidates_follow_a_rename_a_respelling_and_an_undo(cities, run):
    Path("in.csv").write_text("c\nNashvile\n")
    run("discover in.csv --kb kb --map c=city")

    def targets():
        return [candidate.target for candidate in dqs.review.list("kb")]

    dqs.value.rename("kb", "city", "nashville", "Nashville-Davidson")
    assert targets() == ["Nashville-Davidson"]
    dqs.kb.undo("kb")
    assert targets() == ["Nashville"]
    dqs.value.add("kb", "city", "NASHVILLE")
    dqs.review.approve("kb", all=True)
    assert stored()["Nashvile"] == ("error", "NASHVILLE")


def test_known_combinations_follow_a_rename_and_its_undo(cities):
    dqs.domain.create("kb", "state")
    dqs.composite.create("kb", "place", "state", "city")
    Path("places.csv").write_text("state,city\nTN,Nashville\nNashville,NYC\n")
    dqs.composite.import_("kb", "place", "places.csv")
    before = set(dqs.composite.show("kb", "place").combinations)
    dqs.value.rename("kb", "city", "nashville", "Nashville-Davidson")
    after = set(dqs.composite.show("kb", "place").combinations)
    assert (before - after, after - before) == (
        {("TN", "Nashville")},
        {("TN", "Nashville-Davidson")},
    )
    dqs.kb.undo("kb")
    assert set(dqs.composite.show("kb", "place").combinations) == before


@pytest.mark.parametrize(
    ("arguments", "changes"),
    [
        ("leading 'music city'", {"Music City": ("leading", None)}),
        (
            "invalid 'Music City'",
            {"Music City": ("invalid", None), "Musik City": ("error", "Nashville")},
        ),
        ("synonym 'Musik City' --target NYC", {"Musik City": ("synonym", "new yORK")}),
        (
            "error 'new york' --target Nashville",
            {"new yORK": ("error", "Nashville"), "NYC": ("synonym", "Nashville")},
        ),
        (
            "placeholder 'new york' NYC",
            {"new yORK": ("placeholder", None), "NYC": ("placeholder", None)},
        ),
        ("error NYC --target Oslo --new", {"NYC": ("error", "Oslo"), "Oslo": ("leading", None)}),
    ],
)
def test_a_value_changes_its_kind(cities, run, arguments, changes):
    before = stored()
    run(f"value mark kb city {arguments}")
    assert stored() == before | changes


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("invalid Nashville", "has synonyms or errors"),
        ("synonym Nashville --target 'Music City'", "cannot belong to"),
        ("error NYC", "--target"),
        ("invalid NYC --target Nashville", "Only a synonym or an error"),
        ("error NYC --target Nashv", "Did you mean 'Nashville'?"),
        ("invalid Oslo", "No value 'Oslo'"),
    ],
)
def test_a_change_of_kind_that_would_break_a_group_is_refused(cities, run, arguments, cause):
    before = stored()
    assert cause in run(f"value mark kb city {arguments}", 1).stderr
    assert stored() == before


def test_a_preview_tells_what_the_import_then_does(cities, run):
    Path("list.csv").write_text("value,synonym\nNashville,Nash Vegas\nOslo,\n")
    before = stored()
    shown = run("value import kb city list.csv --preview")
    assert "Nash Vegas" in shown.stdout
    assert "Read 2 rows, which would add 2 values." in shown.stderr
    assert stored() == before
    assert dqs.value.import_("kb", "city", "list.csv").added == 2
    [problem] = dqs.value.preview_import("kb", "city", [["Oslo", "NYC"]]).problems
    assert problem.startswith("Row 1: 'NYC' is a synonym of 'new yORK'")


@pytest.mark.parametrize("name", [".", "..", " .. "])
def test_a_name_that_no_address_can_hold_is_refused(cities, name):
    for naming in (
        lambda: dqs.kb.create(name),
        lambda: dqs.kb.rename("kb", name),
        lambda: dqs.domain.create("kb", name),
        lambda: dqs.domain.rename("kb", "city", name),
    ):
        with pytest.raises(dqs.DqsError, match="cannot name a"):
            naming()


def test_an_export_that_has_such_a_name_still_opens(cities):
    dqs.kb.export("kb@draft", "out")
    manifest = Path("out/knowledge-base.toml")
    manifest.write_text(manifest.read_text().replace('name = "city"', 'name = ".."'))
    dqs.kb.import_("out", name="old")
    dqs.domain.rename("old", "..", "town")
    assert dqs.value.list("old", "town") == dqs.value.list("kb", "city")


def test_a_knowledge_base_is_described(cities, run):
    run("kb describe kb 'Our towns'")
    assert dqs.kb.show("kb").description == "Our towns"
