"""Deciding the candidates of the review queue."""

import pandas as pd
from playwright.sync_api import expect

import dqs
from tests.web.pages.checks import check_page, expect_status


def test_keys_pressed_in_a_hurry_are_all_taken_in_order(geo, page):
    dqs.discover(pd.DataFrame({"s": ["x1", "x2", "x3", "x4"]}), "geo", {"s": "state"})
    page.goto("/kbs/geo/review")
    check_page(page, "review")
    page.keyboard.type("rjai")
    expect(page.get_by_role("rowheader")).to_have_text(["x2"])
    actions = {decision.value: decision.action for decision in dqs.review.log("geo")}
    assert actions == {"x1": "reject", "x3": "new", "x4": "invalid"}

    page.keyboard.press("s")
    page.get_by_label("x2 is the synonym of").fill("TN")
    page.keyboard.press("Enter")
    expect_status(page, "Decided")
    assert dqs.review.log("geo")[0].target == "TN"


def test_keys_go_on_across_pages_and_an_emptied_last_page_shows_the_one_before(geo, page):
    values = [f"x{number}" for number in range(100, 151)]
    dqs.discover(pd.DataFrame({"s": values}), "geo", {"s": "state"})
    page.goto("/kbs/geo/review")
    page.keyboard.type("j" * 50)
    expect(page.get_by_role("rowheader")).to_have_text(["x150"])
    page.get_by_role("button", name="Approve").dblclick(delay=100)
    expect(page.get_by_role("rowheader")).to_have_count(50)
    expect(page.locator("tr:focus")).to_contain_text("x149")
    assert [decision.value for decision in dqs.review.log("geo")] == ["x150"]
