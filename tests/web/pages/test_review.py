"""Deciding the candidates of the review queue."""

import openpyxl
import pandas as pd
from playwright.sync_api import expect

import dqs
from dqs.jobs.review import proposing
from dqs.jobs.session import Session
from dqs.knowledge.candidates import Action, Proposal
from tests.web.pages.checks import check_page, expect_status, wait_until_saved


def offer(*proposals):
    proposing.propose(Session(), "geo", proposals, "test some")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def test_keys_pressed_in_a_hurry_are_all_taken_in_order(geo, page):
    dqs.discover(pd.DataFrame({"s": ["x1", "x2", "x3", "x4"]}), "geo", {"s": "state"})
    page.goto("/kbs/geo/review")
    check_page(page, "review")
    page.keyboard.type("rjai")
    expect(page.get_by_role("rowheader")).to_have_text(["x2"])
    actions = {decision.value: decision.action for decision in dqs.review.log("geo")}
    assert actions == {"x1": "reject", "x3": "new", "x4": "invalid"}

    page.keyboard.press("s")
    expect(page.get_by_label("Its value")).to_be_focused()
    page.keyboard.type("Alb")
    page.get_by_role("option", name="Alberta").click()
    check_page(page, "review-more")
    page.keyboard.press("Enter")
    expect_status(page, "Approved 'x2' as a synonym of 'Alberta'.")
    expect(page.get_by_role("main")).to_contain_text("Nothing is waiting")

    page.keyboard.press("u")
    expect_status(page, "Undone")
    page.get_by_role("button", name="More…").click()
    page.get_by_label("Its value").fill("Tenn")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Use 'Tennessee'")).to_be_visible()
    assert "Tenn" not in [value.text for value in dqs.value.list("geo", "state")]
    page.get_by_role("button", name="Add 'Tenn' as a new value").click()
    expect_status(page, "Added 'Tenn' as a leading value.")


def test_keys_go_on_across_pages_and_an_emptied_last_page_shows_the_one_before(geo, page):
    values = [f"x{number}" for number in range(100, 151)]
    dqs.discover(pd.DataFrame({"s": values}), "geo", {"s": "state"})
    page.goto("/kbs/geo/review")
    page.keyboard.type("j" * 50)
    expect(page.get_by_role("rowheader")).to_have_text(["x150"])
    page.get_by_role("button", name="Approve", exact=True).dblclick(delay=100)
    expect(page.get_by_role("rowheader")).to_have_count(50)
    expect(page.locator("tr:focus")).to_contain_text("x149")
    assert [decision.value for decision in dqs.review.log("geo")] == ["x150"]

    # The next row moves under the pointer between the two clicks.
    page.get_by_role("button", name="Approve", exact=True).first.hover()
    page.mouse.down()
    page.mouse.up()
    expect_status(page, "Approved 'x100'")
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    wait_until_saved(page)
    assert len(dqs.review.log("geo")) == 2


def test_two_stewards_filter_decide_in_bulk_and_see_who_did_what(geo, site):
    dqs.domain.create("geo", "a/b é")
    offer(*(Proposal("state", f"T{number}", 1, Action.ERROR, "TN", 0.8) for number in range(60)))
    offer(Proposal("state", "Ohio", 9), Proposal("state", "Iowa", 8), Proposal("a/b é", "<b>", 2))
    ann, bob = site.page_of("ann"), site.page_of("bob")
    ann.get_by_role("link", name="Review 63 waiting").click()
    check_page(ann, "review-queues")
    ann.get_by_role("link", name="a/b é").click()
    values = ann.get_by_role("rowheader")
    expect(values).to_have_text(["<b>"])
    ann.get_by_role("link", name="Clear the filters").click()
    ann.get_by_label("Count from").fill("2")
    expect(values).to_have_text(["Ohio", "Iowa", "<b>"])
    ann.get_by_role("link", name="Value", exact=True).click()
    expect(values).to_have_text(["<b>", "Iowa", "Ohio"])
    ann.get_by_label("Search").fill("IO")
    expect(values).to_have_text(["Iowa", "Ohio"])

    bob.goto("/kbs/geo/review")
    bob.keyboard.press("i")
    expect_status(bob, "Marked 'Ohio' as invalid.")
    ann.get_by_label("Select all on this page").check()
    press(ann, "Approve")
    expect_status(ann, "changed since you looked")
    expect_status(ann, "bob")
    expect(values).to_have_text(["Iowa"])
    press(ann, "Approve")
    expect_status(ann, "Approved 'Iowa' as new.")

    ann.goto("/kbs/geo/review?proposed=error&min_confidence=0.8")
    offer(Proposal("state", "Unseen", 1, Action.ERROR, "AB", 0.9))
    press(ann, "Approve all")
    expect(ann.get_by_role("dialog")).to_contain_text("the 60 candidates that the filters show")
    press(ann, "Approve all")
    expect_status(ann, "The filter now shows 61 candidates.")
    ann.get_by_role("link", name="TN").first.click()
    expect(ann.locator("#shown")).to_contain_text("60 candidates")
    press(ann, "Approve all")
    press(ann, "Approve all")
    expect_status(ann, "Approved 60 candidates as proposed.")
    expect(ann.get_by_role("link", name="Review 2 waiting")).to_be_visible()

    site.restart()
    bob.goto("/kbs/geo/review/decisions?page=2")
    press(bob, "Undo my last")
    expect_status(bob, "Undid the decision on 'Ohio'.")
    expect(bob.get_by_role("row", name="Ohio")).to_contain_text("Undone by bob")
    expect(bob.get_by_role("row", name="Iowa")).to_contain_text("ann")
    check_page(bob, "review-decisions")
    assert [candidate.value for candidate in dqs.review.list("geo")] == ["Ohio", "<b>", "Unseen"]

    viewer = site.page_of("vic", "viewer")
    viewer.goto("/kbs/geo/review")
    expect(viewer.get_by_role("main").get_by_role("button")).to_have_text(["Spreadsheet…"])


def test_a_sheet_is_downloaded_filled_in_and_uploaded(geo, page):
    offer(Proposal("state", "Québec", 9), Proposal("state", "007", 8), Proposal("state", "x", 1))
    page.goto("/kbs/geo/review?min_count=2")
    press(page, "Spreadsheet…")
    check_page(page, "review-sheet")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download for Excel").click()
    download.value.save_as("sheet.xlsx")
    workbook = openpyxl.load_workbook("sheet.xlsx")
    assert [cell.value for cell in workbook.active["C"]] == ["Value", "Québec", "007"]
    workbook.active["H2"], workbook.active["H3"] = "approve", "invalid"
    workbook.save("sheet.xlsx")
    page.get_by_label("A sheet that was filled in").set_input_files("sheet.xlsx")
    press(page, "Make its decisions")
    expect_status(page, "Decided 2 candidates from the sheet.")

    page.get_by_role("link", name="Clear the filters").click()
    press(page, "More for all…")
    press(page, "Placeholder")
    expect_status(page, "Marked 'x' as a placeholder.")
    page.keyboard.type("uuu")  # the third has nothing left to undo, and must not redo
    expect_status(page, "There is no decision to undo")
    expect(page.get_by_role("rowheader")).to_have_text(["Québec", "007", "x"])
