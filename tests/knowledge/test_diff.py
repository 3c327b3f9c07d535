from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dqs
from dqs.knowledge.diff import Change, diff
from dqs.knowledge.records import Composite, Domain, KnowledgeBase, Relation, Settings
from dqs.store.formats.snapshot import content_hash
from tests import strategies


def with_domain(**parts):
    return KnowledgeBase(domains=(Domain("city", **parts),))


def with_composite(members=("a", "b"), **parts):
    return KnowledgeBase(composites=(Composite("place", members, **parts),))


def change_of_unknown(before, after):
    return Change(
        action="changed", domain="city", part="setting", name="unknown", before=before, after=after
    )


def test_setting_unknown_to_the_value_in_effect_shows():
    dqs.kb.create("kb")
    dqs.domain.create("kb", "city")
    dqs.kb.publish("kb")
    dqs.domain.set("kb", "city", unknown="new")
    assert dqs.kb.diff("kb") == [change_of_unknown(before="new (default)", after="new")]


def test_resetting_unknown_shows_beside_another_change():
    old = with_domain(settings=Settings(unknown="new", required=True))
    assert diff(old, with_domain())[1:] == [change_of_unknown(before="new", after="new (default)")]


def test_a_new_domain_lists_no_setting_that_equals_its_default():
    changes = diff(KnowledgeBase(), with_domain(settings=Settings(unknown="new")))
    assert [change.part for change in changes] == ["domain"]


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        (with_composite(), with_composite(delimiter="default"), "delimiter"),
        (with_composite(("a, b", "c")), with_composite(("a", "b, c")), "members"),
        (
            with_domain(relations=(Relation("Road", "Rd. (suffix)"),)),
            with_domain(relations=(Relation("Road", "Rd.", suffix=True),)),
            "relations",
        ),
        (
            with_domain(rejections=(("a -> b", "c"),)),
            with_domain(rejections=(("a", "b -> c"),)),
            "rejections",
        ),
    ],
)
def test_parts_that_differ_but_read_alike_show_as_they_are_stored(old, new, name):
    [change] = diff(old, new)
    assert change.name == name
    assert change.before != change.after


@given(strategies.domains(), st.sampled_from([None, "new", "invalid", "correct"]), st.booleans())
def test_there_is_a_line_exactly_when_the_hashes_differ(domain, unknown, keeps_values):
    edited = replace(
        domain,
        settings=replace(domain.settings, unknown=unknown),
        values=domain.values[::-1] if keeps_values else (),
    )
    old = KnowledgeBase(domains=(domain,))
    new = KnowledgeBase(domains=(edited,))
    assert bool(diff(old, new)) == (content_hash(old) != content_hash(new))
