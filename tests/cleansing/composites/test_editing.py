"""Editing, publishing and exporting a composite domain."""

import dqs


def test_a_member_cannot_be_deleted(kb, run):
    assert "member of place" in run("domain delete kb city", 1).stderr


def test_a_domain_cannot_take_a_composite_domains_name(kb, run):
    assert "already has" in run("domain create kb Place", 1).stderr


def test_a_new_rule_reports_the_combinations_that_break_it(kb):
    broken = dqs.rule.add("kb", "place", "nv", "if state = NV then zip begins with 1")
    assert broken == ["Reno, NV, 89501"]


def test_an_export_holds_the_whole_composite_domain(kb):
    published = dqs.kb.publish("kb")
    dqs.kb.export("kb", "out")
    dqs.kb.import_("out", name="copy")
    assert dqs.kb.publish("copy").content_hash == published.content_hash


def test_each_kind_of_edit_is_stored_and_a_restore_undoes_it(any_store, kb, run):
    published = dqs.kb.publish("kb")
    dqs.rule.add("kb", "place", "nv", "if state = NV then zip begins with 1")
    run("composite remove kb place reno NV 89501")
    changes = [(change.action, change.part) for change in dqs.kb.diff("kb")]
    assert changes == [("added", "rule"), ("removed", "combination")]
    run("composite rename kb place spot")
    assert "Salt Lake City" in run("composite show kb spot").stdout
    run("composite delete kb spot")
    dqs.kb.restore("kb@1")
    assert dqs.kb.show("kb").content_hash == published.content_hash
