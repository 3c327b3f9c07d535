"""Editing a domain's values."""

from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect

import dqs
from tests.web.pages.checks import check_page, expect_status, slow_saving, wait_until_saved

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def cities(page):
    """The page of the domain `city`, which has three groups."""
    dqs.kb.create("kb")
    dqs.domain.create("kb", "city")
    dqs.value.import_("kb", "city", [["Boston"], ["Nashville", "Music City"], ["new yORK"]])
    page.goto("/kbs/kb/domains/city")
    return page


def stored():
    return {value.text: value.target or value.kind for value in dqs.value.list("kb", "city")}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def add(page, text, kind="Leading value", target=None):
    form = page.get_by_role("form", name="Add values")
    form.get_by_role("textbox", name="Value", exact=True).fill(text)
    form.get_by_role("combobox", name="Kind").select_option(label=kind)
    if target:
        form.locator("[name=target]").fill(target)
    form.get_by_role("textbox", name="Value", exact=True).press("Enter")


def test_what_is_added_is_what_the_steward_meant(cities):
    page, before = cities, stored()
    add(page, f"Oslo\r\nRome, Italy\n\n{MARKUP}\nBoston\n")
    expect_status(page, "Added 3 values, and skipped 1")
    expect(page.get_by_role("rowheader").first).to_have_text(MARKUP)

    add(page, "New York")
    expect_status(page, "Changed the spelling to 'New York'.")

    add(page, "Nville", "Error", "Nashv")
    expect(page.get_by_role("dialog")).to_contain_text("Did you mean 'Nashville'?")
    check_page(page, "values-question")
    button(page, "Use 'Nashville'").click()
    expect_status(page, "Added 'Nville' as an error for 'Nashville'.")

    add(page, "Nowhere", "Error", "Bostno")
    button(page, "Cancel").click()
    expect(page.locator("#add [name=target]")).to_have_value("Bostno")
    add(page, "Nowhere", "Invalid value")
    expect_status(page, "Added 'Nowhere' as an invalid value.")

    add(page, "Pariss", "Error", "Paris")
    button(page, "Add 'Paris' as a new value").click()
    expect_status(page, "Added 'Pariss'")
    del before["new yORK"]
    leading = dict.fromkeys(["Oslo", "Rome, Italy", MARKUP, "New York", "Paris"], "leading")
    assert stored() == before | leading | {
        "Nville": "Nashville",
        "Nowhere": "invalid",
        "Pariss": "Paris",
    }

    page.get_by_label("Values to try").fill("music city")
    expect(page.locator("#try")).to_contain_text("Corrected to leading value")
    check_page(page, "values")

    dqs.domain.create("kb", "count", type="integer")
    page.goto("/kbs/kb/domains/count")
    add(page, "abc")
    expect_status(page, "Not an integer")
    expect(page.locator("#new-values")).to_have_value("abc")
    add(page, "7")
    expect_status(page, "count now has a list, so other values will be New.")


def test_no_edit_or_typed_text_is_lost_while_saving_or_offline(cities):
    page = cities
    page.get_by_label("New synonym of new yORK").fill("not sent yet")
    page.get_by_label("Select Nashville").check()
    with slow_saving(page):
        for city, synonym in ("Boston", "Beantown"), ("Boston", "The Hub"), ("Nashville", "BNA"):
            page.get_by_label(f"New synonym of {city}").press_sequentially(f"{synonym}\n")
        add(page, "Albany")
        page.get_by_label("New synonym of Boston").press_sequentially("half")
    expect_status(page, "Added 'Albany'")
    page.keyboard.type(" typed")
    expect(page.get_by_label("New synonym of Boston")).to_have_value("half typed")
    expect(page.get_by_label("New synonym of new yORK")).to_have_value("not sent yet")
    expect(page.get_by_label("Select Nashville")).to_be_checked()
    assert stored().keys() >= {"Beantown", "The Hub", "BNA", "Albany"}

    page.context.set_offline(True)
    button(page, "Remove BNA").click()
    expect_status(page, "The server did not answer")
    page.context.set_offline(False)
    button(page, "Try again").click()
    expect_status(page, "Removed 'BNA'.")


def test_a_double_click_removes_one_row_and_an_emptied_last_page_shows_the_one_before(cities):
    page = cities
    dqs.value.import_("kb", "city", [f"Town {number}" for number in range(10, 60)])
    page.goto("/kbs/kb/domains/city")
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_role("rowheader")).to_have_text(["Town 57", "Town 58", "Town 59"])
    button(page, "Remove Town 57").hover()
    for click_count in 1, 2:  # by the second click, the next row has moved under the pointer
        page.mouse.down(click_count=click_count)
        page.mouse.up(click_count=click_count)
        wait_until_saved(page)
    expect(page.get_by_role("rowheader")).to_have_text(["Town 58", "Town 59"])
    page.keyboard.press("Delete")
    page.keyboard.press("Delete")
    expect(page.get_by_role("rowheader")).to_have_count(50)
    expect(page.locator("tr:focus")).to_contain_text("Town 56")


def test_values_are_renamed_merged_and_marked_singly_and_in_bulk(cities):
    page = cities
    dialog = page.get_by_role("dialog")
    button(page, "Edit Music City").click()
    check_page(page, "values-edit")
    button(page, "Make it lead its group").click()
    expect_status(page, "'Music City' now leads its group.")

    button(page, "Edit new yORK").click()
    page.keyboard.type("Boston\n")
    expect(dialog).to_contain_text("See “Merge”.")
    dialog.get_by_label("Spelling", exact=True).fill("Gotham")
    dialog.get_by_label("Keep the old spelling").check()
    button(page, "Rename").click()
    expect_status(page, "Renamed 'new yORK' to 'Gotham'.")

    page.get_by_label("Select Boston").check()
    page.get_by_label("Select Gotham").check()
    button(page, "Merge…").click()
    button(dialog, "Gotham").click()
    check_page(page, "values-merge")
    page.keyboard.press("Enter")
    expect_status(page, "Merged 'Boston' into 'Gotham'.")

    page.get_by_role("link", name="Synonyms").click()
    expect(page.get_by_role("rowheader")).to_have_text(["Boston", "Nashville", "new yORK"])
    page.get_by_role("searchbox").fill("O")
    expect(page.get_by_role("rowheader")).to_have_text(["Boston", "new yORK"])
    page.get_by_label("Select all").check()
    button(page, "Change kind…").click()
    dialog.get_by_role("combobox", name="Kind").select_option("error")
    dialog.get_by_role("combobox", name="Correction").press_sequentially("mu")
    expect(page.get_by_role("listbox")).to_have_text("Music City")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect_status(page, "Marked 2 values as errors for 'Music City'.")
    members = dict.fromkeys(["Boston", "Nashville", "new yORK"], "Music City")
    assert stored() == members | {"Gotham": "leading", "Music City": "leading"}

    page.goto("/kbs/kb/domains/city")
    page.get_by_label("Select all").check()
    button(page, "Remove").click()
    button(dialog, "Remove").click()
    expect_status(page, "Removed 2 values, with 3 other spellings.")


def test_a_list_is_previewed_before_it_is_imported(cities):
    page, before = cities, stored()
    dialog = page.get_by_role("dialog")
    button(page, "Import a list…").click()
    page.get_by_label("Or paste rows").fill("Oslo\tMusic City")
    expect(dialog).to_contain_text("Row 1: 'Music City' is a synonym of 'Nashville'")
    expect(button(page, "Import")).to_be_disabled()
    page.get_by_label("Or paste rows").fill("Oslo\tChristiania\nRome, Italy")
    expect(dialog).to_contain_text("2 rows would add 3 values.")
    assert stored() == before
    button(page, "Import").click()
    expect_status(page, "Read 2 rows and added 3 values.")

    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Towns")
    for row in ["Id", "Typed", "Real"], [1, "Zurich", "Zürich"], [2, "Zuerich", "Zürich"]:
        sheet.append(row)
    book.save("towns.xlsx")
    button(page, "Import a list…").click()
    page.get_by_label("A CSV, Excel or text file").set_input_files(Path("towns.xlsx"))
    dialog.get_by_role("combobox", name="Sheet").select_option("Towns")
    expect(dialog).to_contain_text("Zuerich")
    page.get_by_label("The first row is a header").check()
    dialog.get_by_role("combobox", name="Leading values").select_option("real")
    dialog.get_by_role("checkbox", name="typed").check()
    expect(dialog).to_contain_text("2 rows would add 3 values.")
    check_page(page, "values-import")
    button(page, "Import").click()
    expect(page.get_by_role("rowheader").last).to_have_text("Zürich")
    assert stored().items() >= {("Zuerich", "Zürich"), ("Rome, Italy", "leading")}


def test_a_stale_page_removes_nothing_unseen_and_an_edit_can_be_undone(geo, site):
    ann, bob = site.page_of("ann"), site.page_of("bob")
    for page in ann, bob:
        page.goto("/kbs/geo/domains/state")
    ann.get_by_label("New synonym of TN").press_sequentially("Tenn.\n")
    expect_status(ann, "Added 'Tenn.'")

    bob.get_by_label("New synonym of AB").fill("Alta.")
    button(bob, "Remove TN").click()
    button(bob, "Remove").click()
    expect_status(bob, "ann")
    expect(button(bob, "Edit Tenn.")).to_be_visible()
    expect(bob.get_by_label("New synonym of AB")).to_have_value("Alta.")

    button(bob, "Remove TN").click()
    button(bob, "Remove").click()
    expect_status(bob, "Removed 'TN', with 2 other spellings.")
    bob.keyboard.press("u")
    expect(bob.locator("tr:focus")).to_contain_text("Tenn.")


def test_rejected_guesses_are_listed_and_can_be_allowed_again(page, geo, run):
    Path("in.csv").write_text("s\nTennesee\n")
    run("discover in.csv --kb geo --map s=state")
    dqs.review.reject("geo", all=True)
    page.goto("/kbs/geo/domains/state")
    page.get_by_role("link", name="Rejected guesses").click()
    expect(page.locator("[data-row]")).to_contain_text("Tennesee")
    check_page(page, "values-rejected")
    page.get_by_role("button", name="Allow again").click()
    expect(page.get_by_text("No guess is rejected")).to_be_visible()
    assert "Tennesee" not in [value.text for value in dqs.value.list("geo", "state")]
