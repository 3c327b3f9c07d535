"""Replacing and moving rules, rewrites and relations, and trying that before it is saved."""

import pandas as pd
import pytest

import dqs
from dqs.errors import ConflictError, DqsError, InputError, NotFoundError
from dqs.jobs.knowledge import combinations, part_lists, relations, trying
from dqs.jobs.knowledge.library import Library
from dqs.jobs.session import Session
from dqs.knowledge.records import Relation, Rewrite, Rule

VALUES = ["Main Road", "12 oz", "abc", "1,5", "ABC", " "]


@pytest.fixture(autouse=True)
def shop(workspace):
    dqs.kb.create("shop")
    for name in "a", "b":
        dqs.domain.create("shop", name)


def test_a_rewrite_keeps_its_place_when_it_is_replaced():
    for name in "xyz":
        dqs.rewrite.add("shop", "a", name, name, "")
    dqs.rewrite.move("shop", "a", "Z", 1)
    dqs.rewrite.add("shop", "a", "w", "w", "", replacing="x")
    with pytest.raises(ConflictError):
        dqs.rewrite.add("shop", "a", "y", "y", "", replacing="w")
    with pytest.raises(InputError, match="from 1 to 3"):
        dqs.rewrite.move("shop", "a", "z", 4)
    assert [rewrite.name for rewrite in dqs.rewrite.list("shop", "a")] == ["z", "w", "y"]


def test_a_replacement_that_fails_keeps_the_old_one():
    dqs.rule.add("shop", "a", "short", "length < 5")
    dqs.relation.add("shop", "a", "Road", "Rd")
    with pytest.raises(InputError):
        dqs.rule.add("shop", "a", "short", "length <", replacing="short")
    with pytest.raises(NotFoundError):
        dqs.rule.add("shop", "a", "short", "length < 4", replacing="long")
    with pytest.raises(InputError):
        dqs.relation.add("shop", "a", "Road", " ", replacing="Road")
    assert dqs.rule.list("shop", "a") == [("short", "length < 5")]
    dqs.relation.add("shop", "a", "Road", "Rd.", replacing="road")
    assert dqs.relation.list("shop", "a") == [("Road", "Rd.", False)]


@pytest.mark.parametrize("is_published", [False, True])
@pytest.mark.parametrize(
    "change",
    [
        {"rule": Rule("short", "length < 5")},
        {"rewrite": Rewrite("unit", " oz$", "")},
        {"relation": Relation("Road", "Rd")},
        {"settings": {"type": "decimal", "locale": "de_DE"}},
        {"settings": {"unknown": "invalid", "required": True}},
        {"rule": Rule("bad", "> 5")},
        {"settings": {"region": "US"}},
    ],
)
def test_a_trial_gives_what_saving_would(change, is_published):
    def outcome(job):
        try:
            return job()
        except DqsError as error:
            return str(error)

    def try_it():
        trials = trying.try_values(Library(Session()), "shop", "a", VALUES, trying.Change(**change))
        return [trial.after for trial in trials]

    def save_it():
        [(noun, new)] = change.items()
        if noun == "settings":
            dqs.domain.set("shop", "a", **new)
        else:
            getattr(dqs, noun).add("shop", "a", *(new[:2] if noun == "relation" else new))
        return dqs.explain("shop@draft", "a", *VALUES)

    if is_published:
        dqs.kb.publish("shop")
    assert outcome(try_it) == outcome(save_it)


def test_a_preview_leaves_no_trace():
    dqs.composite.create("shop", "pair", "a", "b")
    before = dqs.kb.show("shop"), dqs.kb.log("shop")
    assert relations.preview_import(Session(), "shop", "a", [["Road", "Rd"]]).added == 1
    table = pd.DataFrame({"a": ["x"], "b": ["y"]})
    assert combinations.preview_import(Session(), "shop", "pair", table).added == 1
    assert (dqs.kb.show("shop"), dqs.kb.log("shop")) == before


def test_combinations_are_added_once_and_paged_alike_in_a_draft_and_a_version():
    dqs.composite.create("shop", "pair", "a", "b", delimiter="|")
    dqs.composite.set("shop", "pair", delimiter=None, description="Two")
    for cells in ("é", "2"), ("b", "1"), ("c", "2"):
        assert dqs.composite.add("shop", "pair", *cells).added == 1
    assert dqs.composite.add("shop", "pair", "B", "1").added == 0
    dqs.kb.publish("shop")
    library = Library(Session())
    for kb in "shop", "shop@1":
        assert part_lists.composite(library, kb, "pair").delimiter is None
        total, page = part_lists.combinations(library, kb, "pair", "", 1, 1)
        assert (total, list(page)) == (3, [("c", "2")])
        assert part_lists.combinations(library, kb, "pair", "2, E", 0, 9) == (1, [("é", "2")])
