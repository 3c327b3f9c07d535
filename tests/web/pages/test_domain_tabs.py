"""Editing a domain's rules, rewrites, relations and settings."""

import pytest
from playwright.sync_api import expect

import dqs
from tests.web.pages.checks import check_page, expect_status

NAME = "a/b 50% #<b>é"


@pytest.fixture(autouse=True)
def shop(workspace):
    dqs.kb.create("shop")
    dqs.domain.create("shop", NAME)


def open_tab(page, tab, kb="shop"):
    page.goto(f"/kbs/{kb}")
    follow(page, NAME)
    follow(page, tab)
    return page.get_by_role("dialog")


def follow(page, name, role="link"):
    """Go to another page, and wait for its scripts."""
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def fill(place, **texts):
    for label, text in texts.items():
        place.get_by_role("textbox", name=label, exact=True).fill(text)


def test_a_rule_is_tried_before_it_is_saved_and_a_stale_edit_is_refused(page):
    dialog = open_tab(page, "Rules")
    press(page, "New rule")
    fill(dialog, Condition="length is 5")
    expect(dialog.locator("pre")).to_have_text("length is 5\n       ^^")
    fill(dialog, Condition="matches pattern AA-0000")
    dialog.get_by_label("Try it before you save").fill("BK-1042\n<i>BK-42")
    passing, failing = (dialog.locator(".tried").nth(number) for number in (0, 1))
    expect(passing).to_contain_text("Correct BK-1042")
    expect(failing).to_contain_text("Invalid <i>BK-42")
    expect(failing).to_contain_text("Without this change: New")
    assert dqs.rule.list("shop", NAME) == []
    fill(dialog, Name="shape")
    check_page(page, "rule-editor")
    press(page, "Save")
    expect_status(page, "Saved the rule 'shape'.")

    press(page, "Edit shape")
    expect(dialog.get_by_label("Try it before you save")).to_have_value("BK-1042\n<i>BK-42")
    dqs.rule.add("shop", NAME, "shape", "length = 7", replacing="shape")
    fill(dialog, Name="form")
    press(page, "Save")
    expect(dialog).to_contain_text("has been changed since you looked")
    assert dqs.rule.list("shop", NAME) == [("shape", "length = 7")]
    press(page, "Cancel")

    dqs.value.add("shop", NAME, "X-1")
    press(page, "Edit shape")
    fill(dialog, Name="form")
    press(page, "Save")
    expect_status(page, "It is broken by 1 stored value: 'X-1'.")
    assert dqs.rule.list("shop", NAME) == [("form", "length = 7")]
    page.get_by_label("Values to try").fill("BK-42")
    expect(page.locator("#try")).to_contain_text("Failed rule 'form'")
    check_page(page, "rules")
    press(page, "Remove form")
    expect_status(page, "Removed the rule 'form'.")
    expect(page.locator("#try")).to_contain_text("New BK-42")
    press(page, "Undo")
    expect(page.get_by_role("rowheader")).to_have_text("form")


def test_rewrites_are_tried_in_their_place_and_moved(page):
    dqs.rewrite.add("shop", NAME, "whole", r"^(\d+)\.0$", r"\1")
    dialog = open_tab(page, "Rewrites")
    press(page, "New rewrite")
    fill(dialog, Name="unit", Pattern=r" oz$", Replacement="$1")
    expect(dialog).to_contain_text(r"Write \1 for the group")
    fill(dialog, Replacement="")
    dialog.get_by_label("Try it before you save").fill("12 oz")
    expect(dialog.locator(".tried")).to_contain_text("Corrected 12 oz → 12")
    check_page(page, "rewrite-editor")
    press(page, "Save")
    expect_status(page, "Saved the rewrite 'unit'.")

    page.get_by_label("Values to try").fill("12.0 oz")
    expect(page.locator("#try")).to_contain_text("Would be rewritten again")
    press(page, "Run unit earlier")
    expect(page.get_by_role("rowheader")).to_have_text(["unit", "whole"])
    expect(page.get_by_role("button", name="Run unit earlier")).to_be_focused()
    expect(page.locator("#try")).to_contain_text("Corrected 12.0 oz → 12")
    press(page, "Edit unit")
    fill(dialog, Pattern=r" (oz|ounce)$")
    press(page, "Save")
    expect_status(page, "Saved the rewrite 'unit'.")
    assert dqs.rewrite.list("shop", NAME)[0] == ("unit", " (oz|ounce)$", "")
    check_page(page, "rewrites")


def test_relations_are_tried_imported_searched_and_removed(page):
    dialog = open_tab(page, "Relations")
    press(page, "New relation")
    fill(dialog, Term="Building", Replacement="Bldg.")
    dialog.get_by_label("Try it before you save").fill("building 4")
    expect(dialog.locator(".tried")).to_contain_text("Bldg. 4")
    check_page(page, "relation-editor")
    press(page, "Save")
    expect_status(page, "'Building' is replaced by 'Bldg.'.")

    press(page, "Import a list…")
    page.get_by_label("Or paste rows").fill("Bldg.\tB")
    expect(dialog).to_contain_text("form a chain")
    page.get_by_label("Or paste rows").fill("\n".join(f"Café{n:02}\tc{n}" for n in range(50)))
    expect(dialog).to_contain_text("50 rows would add 50 relations.")
    assert len(dqs.relation.list("shop", NAME)) == 1
    press(page, "Import")
    page.get_by_role("link", name="Next").click()
    press(page, "Remove Café49")
    expect(page.get_by_role("rowheader")).to_have_count(50)

    page.get_by_role("searchbox").fill("CAFE4")
    expect(page.get_by_role("rowheader")).to_have_count(9)
    page.get_by_label("Select all on this page").check()
    check_page(page, "relations")
    press(page, "Remove")
    expect_status(page, "Removed 9 relations.")
    assert len(dqs.relation.list("shop", NAME)) == 41


def test_saving_settings_puts_back_nothing_of_a_colleague(page):
    def stored(*names):
        settings = dqs.domain.show("shop", NAME)
        return tuple(settings[name] for name in names)

    open_tab(page, "Settings")
    dqs.domain.set("shop", NAME, required=True, suggest=0.5)
    page.get_by_role("combobox", name="Type").select_option("phone")
    fill(page, Region="us")
    page.get_by_label("Values to try").fill("312 424 6200")
    expect(page.locator("#try")).to_contain_text("→ +13124246200")
    assert stored("type") == ("text",)
    check_page(page, "settings")
    press(page, "Save")
    expect_status(page, "Saved 2 settings.")
    assert stored("type", "region", "required", "suggest") == ("phone", "US", True, 0.5)
    expect(page.get_by_label("A value is required")).to_be_checked()

    page.get_by_label("Threshold for suggestions").fill("0.3")
    dqs.domain.set("shop", NAME, suggest=0.6)
    press(page, "Save")
    expect_status(page, "has been changed since you looked")
    assert stored("suggest") == (0.6,)
    press(page, "Discard changes")
    expect(page.get_by_label("Threshold for suggestions")).to_have_value("0.6")

    page.get_by_label("Threshold for suggestions").fill("")
    page.get_by_role("combobox", name="Type").select_option("text")
    press(page, "Save")
    expect_status(page, "Saved 3 settings.")
    assert stored("type", "region", "suggest") == ("text", None, None)


def test_versions_and_viewers_can_only_look_and_try(site):
    dqs.rule.add("shop", NAME, "short", "length < 3")
    dqs.rewrite.add("shop", NAME, "dash", "-", "")
    dqs.relation.add("shop", NAME, "Road", "Rd")
    dqs.kb.publish("shop")
    for role, kb in ("steward", "shop@1"), ("viewer", "shop"):
        page = site.page_of(role, role)
        for tab in "Relations", "Rewrites", "Rules", "Settings":
            open_tab(page, tab, kb)
            page.get_by_label("Values to try").fill("R-oad")
            expect(page.locator("#try")).to_contain_text("Corrected R-oad → Rd")
            expect(page.get_by_role("main").get_by_role("button")).to_have_count(0)
        expect(page.get_by_label("What it holds")).to_be_disabled()
    page.goto("/kbs/reference/settings/us-phone")
    check_page(page, "settings-read-only")
