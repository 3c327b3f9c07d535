"""Composite domains, policies, exclusions, and moving knowledge in and out."""

from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

import dqs
from tests.web.pages.checks import check_page, expect_status
from tests.web.pages.test_domain_tabs import fill, follow, press

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.fixture(autouse=True)
def shop(workspace):
    dqs.kb.create("shop")
    dqs.domain.create("shop", "city")
    dqs.domain.copy("reference", "us-ca-state", "shop", name="state")


def open_tab(page, tab):
    page.goto("/kbs/shop")
    follow(page, tab)
    return page.get_by_role("dialog")


def choose_file(page, name, text):
    Path(name).write_text(text, "utf-8")
    page.get_by_role("dialog").locator("[type=file]").set_input_files(name)


def test_a_composite_domain_is_built_with_combinations_and_a_rule(page):
    dialog = open_tab(page, "Composites")
    press(page, "New composite domain")
    fill(dialog, Name="a/place")
    dialog.get_by_label("Member 1").select_option("city")
    dialog.get_by_label("Member 2").select_option("state")
    check_page(page, "composite-new")
    follow(page, "Create", "button")

    press(page, "Import a table…")
    choose_file(page, "places.csv", "St,Town\nMA,Boston\nTX,Austin\nTX,Dallas\n")
    expect(dialog).to_contain_text("This cannot be used yet.")
    dialog.get_by_role("combobox", name="city").select_option(label="Town")
    dialog.get_by_role("combobox", name="state").select_option(label="St")
    expect(dialog).to_contain_text("3 rows would add 3 combinations.")
    assert dqs.value.list("shop", "city") == []
    check_page(page, "combinations-import")
    press(page, "Import")
    expect_status(page, "Added 3 values to city")

    page.locator("#add").get_by_label("city").fill("Reno")
    page.locator("#add").get_by_label("state").fill("NV")
    page.keyboard.press("Enter")
    expect_status(page, "Added 'Reno, NV'.")
    page.get_by_label("Values to try").fill("Boston, TX")
    expect(page.locator("#try")).to_contain_text("Not a known combination")
    check_page(page, "combinations")
    page.get_by_role("searchbox").fill("tx")
    expect(page.locator("[data-row]")).to_have_count(2)
    page.get_by_label("Select all on this page").check()
    press(page, "Remove")
    expect_status(page, "Removed 2 combinations.")
    assert dqs.composite.show("shop", "a/place").combinations == (("Boston", "MA"), ("Reno", "NV"))

    follow(page, "Rules")
    press(page, "New rule")
    fill(dialog, Name="reno", Condition="if city equals Reno then state equals NV")
    dialog.get_by_label("Try it before you save").fill("Reno, CA")
    expect(dialog.locator(".tried")).to_contain_text("Corrected by rule 'reno'")
    check_page(page, "composite-rule")
    press(page, "Save")
    expect_status(page, "Saved the rule")
    follow(page, "Settings")
    page.get_by_label("Delimiter between").fill("|")
    page.get_by_label("Values to try").fill("Reno|Nevada")
    expect(page.locator("#try")).to_contain_text("'Nevada' -> 'NV'")
    press(page, "Save")
    expect_status(page, "Saved 1 setting.")
    check_page(page, "composite-settings")

    open_tab(page, "Composites")
    press(page, "Rename a/place")
    fill(dialog, Name="place")
    press(page, "Rename")
    expect(page.get_by_role("rowheader")).to_have_text("place")
    assert dqs.composite.show("shop", "place").delimiter == "|"
    check_page(page, "composites")
    press(page, "Delete place")
    press(page, "Delete")
    expect_status(page, "Deleted the composite domain")
    assert dqs.composite.list("shop") == []


def test_a_policy_keeps_its_weights_until_what_it_compares_changes(page):
    dialog = open_tab(page, "Policies")
    press(page, "New policy")
    fill(dialog, Name="50% #é")
    follow(page, "Create", "button")
    page.get_by_label("The column that names each record").fill("Id")
    page.get_by_label("Columns to cleanse first").fill("State = stat")
    press(page, "Save")
    expect_status(page, "Did you mean 'state'?")
    page.get_by_label("Columns to cleanse first").fill("State = state")
    press(page, "Save")
    expect_status(page, "Saved the policy")

    dqs.policy.fit("shop", "50% #é", pd.read_csv(EXAMPLES / "customers.csv", dtype=str))
    page.reload()
    page.get_by_label("What survives").fill("Phone=newest:Updated\n\nlongest")
    press(page, "Save")
    expect_status(page, "Saved the policy")
    policy = dqs.policy.show("shop", "50% #é")
    assert (policy.key, policy.map) == ("Id", (("State", "state"),))
    assert policy.survive == ("Phone=newest:Updated", "longest")
    assert policy.weights
    check_page(page, "policy")
    page.get_by_label("Columns to cleanse first").fill("")
    press(page, "Save")
    expect_status(page, "Dropped its weights")
    open_tab(page, "Policies")
    check_page(page, "policies")
    press(page, "Delete 50% #é")
    press(page, "Delete")
    expect_status(page, "Deleted the policy")
    assert dqs.policy.list("shop") == []


def test_exclusions_are_tried_added_imported_and_removed(page):
    dialog = open_tab(page, "Exclusions")
    fill(page, Term="thank you\nwidget")
    page.get_by_label("Texts to try").fill("blue widgets\ngadget")
    expect(page.locator(".tried")).to_have_text(["Excluded blue widgets", "Kept gadget"])
    press(page, "Exclude")
    expect_status(page, "Excluded 2 terms.")
    press(page, "Import a list…")
    choose_file(page, "terms.csv", "Term,Score\ngadget,3\nWidget,2\n")
    expect(dialog).to_contain_text("2 rows would add 1 exclusion.")
    press(page, "Import")
    expect(page.locator(".tried").last).to_have_text("Excluded gadget")
    check_page(page, "exclusions")
    press(page, "Remove widget")
    expect_status(page, "Removed 1 exclusion.")
    assert dqs.exclusion.list("shop") == ["gadget", "thank you"]


def test_an_export_comes_back_whole_and_replaces_no_unseen_edit(page):
    published = dqs.kb.publish("shop")
    dqs.value.add("shop", "city", "Boston")
    dialog = open_tab(page, "Import and export")
    check_page(page, "transfer")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download version 1").click()
    assert download.value.suggested_filename == "shop-1.zip"
    download.value.save_as("shop-1.zip")

    press(page, "Replace the draft…")
    page.get_by_label("A zip file").set_input_files("shop-1.zip")
    expect(dialog).to_contain_text("It would remove 1 item.")
    dqs.value.add("shop", "city", "Austin")
    press(page, "Replace")
    expect(dialog).to_contain_text("Nothing was imported")
    expect(dialog).to_contain_text("It would remove 2 items.")
    check_page(page, "transfer-import")
    press(page, "Replace")
    expect_status(page, "The draft now equals shop-1.zip.")
    assert dqs.value.list("shop", "city") == []
    press(page, "Undo")
    expect_status(page, "Undone")
    assert len(dqs.value.list("shop", "city")) == 2

    page.goto("/")
    press(page, "Import…")
    page.get_by_label("A zip file").set_input_files("shop-1.zip")
    press(page, "Import")
    expect(dialog).to_contain_text("already")
    page.get_by_label("Its name here").fill("copy")
    press(page, "Import")
    expect_status(page, "Imported 'copy'.")
    assert dqs.kb.publish("copy").content_hash == published.content_hash


def test_the_draft_learns_from_a_result_and_is_tried_on_a_file(page):
    dqs.kb.publish("shop")
    dialog = open_tab(page, "Import and export")
    press(page, "Learn from a file…")
    heading = [f"{x}_{part}" for x in ("Town", "Id") for part in ("Source", "Output", "Status")]
    rows = ["Boston,Boston,Correct,1,1,Correct", "Bostn,Boston,Corrected,2,2,Correct"]
    choose_file(page, "result.csv", "\n".join([",".join(heading), *rows]))
    expect(dialog).to_contain_text("This would add 3 values, and queue 1 for review.")
    dialog.get_by_role("combobox", name="Town").select_option(label="None")
    dialog.get_by_role("combobox", name="Id").select_option(label="None")
    expect(dialog).to_contain_text("Choose the domain of at least one column.")
    dialog.get_by_role("combobox", name="Town").select_option(label="city")
    expect(dialog).to_contain_text("This would add 1 value, and queue 1 for review.")
    check_page(page, "transfer-learn")
    press(page, "Learn")
    expect_status(page, "Added 1 value to the draft, and queued 1 for review.")
    assert [domain.name for domain in dqs.domain.list("shop")] == ["city", "state"]

    press(page, "Try a file…")
    choose_file(page, "orders.csv", "Id,City\n1,boston\n2,boston\n3,Reno\n")
    dialog.get_by_role("combobox", name="City").select_option(label="city")
    expect(dialog).to_contain_text("The verdict changes for 1 value, in 2 cells.")
    expect(dialog).to_contain_text("Corrected to 'Boston'")
    check_page(page, "transfer-verdicts")
    press(page, "Close")

    press(page, "Copy a domain…")
    dialog.get_by_role("combobox", name="Domain").select_option(label="street")
    press(page, "Copy")
    expect_status(page, "Copied 'street' from reference.")
    assert dqs.relation.list("shop", "street") == dqs.relation.list("reference", "street")
