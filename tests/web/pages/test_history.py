"""Two stewards who share a draft: its history, publishing it, and its versions."""

import pandas as pd
from playwright.sync_api import expect

import dqs
from dqs.jobs.knowledge import values
from dqs.jobs.session import Session
from tests.web.pages.checks import check_page, expect_status

ODD_NAME = "a/b 50% #<b>é"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def rows(page):
    return page.locator("tbody tr")


def stored():
    return {value.text for value in dqs.value.list("geo", "state")}


def add_as(actor, *spellings):
    values.add(Session(actor=actor), "geo", "state", *spellings)


def test_the_history_is_filtered_and_an_edit_is_undone_or_its_obstacle_named(site, geo):
    ann = site.page_of("ann")
    dqs.domain.create("geo", ODD_NAME)
    dqs.value.import_("geo", ODD_NAME, [f"Part {number:02}" for number in range(60)], header=False)
    add_as("ann", "KY")
    add_as("bob", "KY", "Kentucky")
    by_bob, by_ann, imported = (entry.id for entry in dqs.kb.log("geo", limit=3))
    ann.goto("/kbs/geo/history")
    check_page(ann, "history")

    button(ann, f"Undo edit {by_ann}").click()
    expect_status(ann, f"In edit {by_bob}, bob added the value 'Kentucky' to state.")
    button(ann, f"Undo edit {by_bob}").dblclick()
    expect_status(ann, "Undone: Added the value 'Kentucky' to state.")
    assert stored() == {"TN", "Tennessee", "AB", "Alberta", "KY"}

    ann.get_by_role("combobox", name="Person").select_option("bob")
    expect(rows(ann)).to_have_count(1)
    expect(rows(ann)).to_contain_text("Undone in edit")
    ann.get_by_role("combobox", name="Person").select_option("")
    ann.get_by_role("combobox", name="Domain").select_option(ODD_NAME)
    expect(rows(ann)).to_have_count(2)
    ann.get_by_role("searchbox", name="Value").fill("part 59")
    expect(rows(ann)).to_have_count(1)
    expect(rows(ann)).to_contain_text("Part 59: not there → leading")

    ann.get_by_role("link", name="Added 60 values").click()
    ann.get_by_role("link", name="Next").click()
    expect(rows(ann)).to_have_count(10)
    check_page(ann, "history-edit")
    button(ann, f"Undo edit {imported}").click()
    expect_status(ann, "Undone: Added 60 values")
    assert dqs.value.list("geo", ODD_NAME) == []

    dqs.kb.rename("geo", "places")
    ann.goto("/kbs/places/history")
    rows(ann).first.get_by_role("button").click()
    expect(ann.get_by_role("heading", level=1)).to_contain_text("geo")

    viewer = site.page_of("vi", "viewer")
    for tab in "history", "changes", "versions", "compare?old=1&new=draft":
        viewer.goto(f"/kbs/geo/{tab}")
        expect(rows(viewer).first).to_be_visible()
        expect(viewer.locator("main [data-api]")).to_have_count(0)


def test_only_what_was_shown_is_published_and_a_version_is_restored(site, geo):
    ann, bob = site.page_of("ann"), site.page_of("bob")
    add_as("ann", "KY", "Kentucky")
    add_as("ann", "Oops")
    ann.goto("/kbs/geo/changes")
    ann.get_by_role("textbox", name="What changed, and why").fill("Kentucky joins")
    button(ann, "Revert Oops").click()
    expect_status(ann, "Reverted the change to 'Oops'.")

    bob.goto("/kbs/geo/domains/state")
    button(bob, "Remove Alberta").click()
    expect_status(bob, "Removed")
    button(ann, "Publish version 2").click()
    expect_status(ann, "bob: Removed the value 'Alberta' from state.")
    assert len(dqs.kb.versions("geo")) == 1
    expect(rows(ann).filter(has_text="Alberta")).to_contain_text("bob")
    check_page(ann, "changes")
    button(ann, "Publish version 2").click()
    expect_status(ann, "Published version 2, with 4 edits by ann, bob.")
    expect(rows(ann).first).to_contain_text("Kentucky joins")
    check_page(ann, "versions")

    ann.get_by_role("link", name="Changes in version 2").click()
    expect(rows(ann)).to_have_count(3)
    check_page(ann, "compare")
    button(ann, "Restore version 1").click()
    ann.get_by_role("dialog").get_by_role("button", name="Restore").click()
    expect_status(ann, "The draft now equals version 1.")
    assert dqs.kb.diff("geo@1") == []
    ann.locator("#status-bar").get_by_role("button", name="Undo").click()
    expect_status(ann, "Undone: Restored version 1")
    ann.get_by_role("link", name="Changes", exact=True).click()
    expect(ann.get_by_text("Nothing to publish")).to_be_visible()


def test_a_stale_page_cannot_remove_a_group_that_has_grown(site, geo):
    ann = site.page_of("ann")
    ann.goto("/kbs/geo/domains/state")
    add_as("bob", "AB", "Alta.")
    button(ann, "Remove Tennessee").click()
    expect_status(ann, "Removed")
    add_as("bob", "TN", "Tenn.")
    button(ann, "Remove TN").click()
    expect_status(ann, "bob added the value 'Tenn.' to state.")
    expect(rows(ann).filter(has_text="Tenn.")).to_be_visible()
    assert stored() == {"TN", "Tenn.", "AB", "Alberta", "Alta."}


def test_a_change_of_a_policy_is_shown_in_words_and_reverted(site, geo):
    dqs.policy.create("geo", "people")
    dqs.policy.fit("geo", "people", pd.DataFrame({"Name": ["Ann Lee", "Ann Lee", "Bob Ray"]}))
    ann = site.page_of("ann")
    for path in [f"history/{dqs.kb.log('geo')[0].id}", "changes"]:
        ann.goto(f"/kbs/geo/{path}")
        weights = rows(ann).filter(has_text="weights")
        expect(weights).to_contain_text("policy people")
        expect(weights).to_contain_text("fitted on 3 records: Name 100%")
    button(ann, "Revert weights").click()
    expect(weights).to_have_count(0)
