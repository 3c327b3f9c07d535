"""Editing a domain's rewrites, and how they travel with the rest of a knowledge base."""

from pathlib import Path

import pandas as pd
import pytest

import dqs
from dqs.knowledge.records import Rewrite

REWRITES = [Rewrite("unit", " (oz|ounce)$", ""), Rewrite("point zero", r"^(\d+)\.0$", r"\1")]


def create_beers():
    dqs.kb.create("beers")
    dqs.domain.create("beers", "ounces")
    for rewrite in REWRITES:
        dqs.rewrite.add("beers", "ounces", *rewrite)


@pytest.fixture
def beers():
    """A draft whose domain `ounces` has two rewrites."""
    create_beers()


def test_rewrites_keep_their_order_in_a_draft_a_version_and_a_copy(any_store):
    create_beers()
    dqs.kb.publish("beers")
    dqs.domain.copy("beers", "ounces", "beers", name="copy")
    dqs.domain.delete("beers", "ounces")
    assert dqs.rewrite.list("beers@1", "ounces") == dqs.rewrite.list("beers", "copy") == REWRITES


def test_another_order_is_other_content(beers):
    dqs.kb.publish("beers")
    dqs.rewrite.remove("beers", "ounces", "UNIT")
    dqs.rewrite.add("beers", "ounces", *REWRITES[0])
    changes = {change.name: change.after for change in dqs.kb.diff("beers")}
    assert changes == {"point zero": r"1. '^(\d+)\.0$' -> '\1'", "unit": "2. ' (oz|ounce)$' -> ''"}


def test_adding_the_same_rewrite_again_changes_nothing(beers):
    dqs.rewrite.add("beers", "ounces", *REWRITES[0])
    assert dqs.rewrite.list("beers", "ounces") == REWRITES


def test_a_pattern_whose_accent_was_typed_apart_matches_the_letter(beers):
    dqs.rewrite.add("beers", "ounces", "pint", " que\u0301bec$", "")
    result = dqs.cleanse(pd.DataFrame({"Size": ["40 québec"]}), "beers@draft", {"Size": "ounces"})
    assert result["Size_Output"].tolist() == ["40"]


def test_a_rewrite_settles_a_code_that_may_be_a_word():
    dqs.kb.create("mine")
    dqs.domain.copy("reference", "country", "mine")
    dqs.rewrite.add("mine", "country", "norway", "^No$", "NO")
    result = dqs.cleanse(pd.DataFrame({"Land": ["No", "Na"]}), "mine@draft", {"Land": "country"})
    assert result["Land_Output"].tolist() == ["Norway", "Na"]
    assert result["Land_Status"].tolist() == ["Corrected", "Suggested"]


def test_a_name_cannot_be_given_to_another_rewrite(beers):
    with pytest.raises(dqs.DqsError, match="already a rewrite 'unit'"):
        dqs.rewrite.add("beers", "ounces", "unit", "ml", "")


def test_a_domain_counts_its_rewrites_and_needs_no_list(beers):
    shown = dqs.domain.show("beers", "ounces")
    assert (shown["rewrites"], shown["unknown"]) == (2, "correct")


def test_adding_names_the_stored_values_that_it_leaves_alone(beers):
    dqs.value.add("beers", "ounces", "6-pack")
    assert dqs.rewrite.add("beers", "ounces", "dashes", "-", " ") == ["6-pack"]


@pytest.mark.parametrize(
    ("pattern", "replacement", "advice"),
    [
        ("(a)", "$1", r"Write \1 for the group, or \$1 for the text $1."),
        ("(a)", "${1}", r"Write \1 to \9"),
        ("(a)", r"\g<1>", r"Write \1 to \9"),
        ("a", "b\\", r"\\ for a backslash"),
        ("(a)", r"\2", "Put ( ) around each part"),
        ("(a", "", "put a backslash before it"),
        ("a(?=b)", "", "cannot look ahead or behind"),
        (r"(a)\1", "", "only in the replacement"),
        (r"a\C", "", "in the middle of a character"),
        ("", "a", "cannot be empty"),
        ("a", "b" * 201, "at most 200 characters"),
    ],
)
def test_a_mistake_is_refused_with_advice(beers, pattern, replacement, advice):
    with pytest.raises(dqs.DqsError) as refusal:
        dqs.rewrite.add("beers", "ounces", "bad", pattern, replacement)
    assert advice in str(refusal.value)
    assert dqs.rewrite.list("beers", "ounces") == REWRITES


def test_a_pattern_on_the_command_line_may_start_with_a_hyphen(beers, run):
    run(r"rewrite add beers ounces dashes -+ '-\0'")
    run("rewrite remove beers ounces unit")
    assert dqs.rewrite.list("beers", "ounces")[1:] == [Rewrite("dashes", "-+", r"-\0")]
    assert "point zero" in run("rewrite list beers ounces").stdout


def test_learning_from_a_result_does_not_take_a_rewrite_for_an_error(beers, run):
    Path("in.csv").write_text("size\n12.0 oz\n16 ounce\n")
    run("cleanse in.csv --kb beers@draft --map size=ounces -o out.csv")
    dqs.kb.publish("beers")
    run("kb learn beers out.csv --map size=ounces")
    assert not dqs.kb.diff("beers")
    assert not dqs.review.list("beers")


def test_a_new_value_is_proposed_as_it_is_rewritten(beers):
    dqs.value.add("beers", "ounces", "12")
    frame = pd.DataFrame({"size": ["12 oz", "32.0 oz", "32 ounce"]})
    dqs.cleanse(frame, "beers@draft", {"size": "ounces"}, propose=True)
    assert {queued.value: queued.frequency for queued in dqs.review.list("beers")} == {"32": 2}
