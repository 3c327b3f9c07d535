"""A project's result, used in a real browser as stewards would use it."""

import csv
import io
import re
from pathlib import Path

import openpyxl
from playwright.sync_api import expect

import dqs
from tests.web.pages.checks import check_page, expect_status, wait_until_saved
from tests.web.results import cleansed_project

MARKUP = "<img src=x onerror=alert(1)>"
STATES = ["Tennesee", "Tennessee", "Narnia", "Tennesee", MARKUP, "TN", "Albrta"]
CUSTOMERS = "Name,Zip,State,a/b 50%\n" + "".join(
    f"Zoë {number},0050{number},{state},AB\n" for number, state in enumerate(STATES)
)
MAP = {"State": "state", "a/b 50%": "state"}


def open_result(page, client, content=CUSTOMERS, map=MAP, name="Zoë's #1.csv"):
    id = cleansed_project(client, content, map, "geo", name)
    page.goto(f"/projects/{id}/result")
    return id


def row_of(page, text):
    return page.locator("[data-row]").filter(has=page.get_by_text(text, exact=True)).first


def press(place, name, role="button"):
    place.get_by_role(role, name=name).first.click()


def download(page, *labels, format="CSV"):
    press(page, "Download…")
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Format").select_option(format)
    for label in labels:
        dialog.get_by_label(label).check()
    with page.expect_download() as started:
        dialog.get_by_role("button", name="Download").dblclick()
    return started.value.suggested_filename, Path(started.value.path()).read_bytes()


def column_of(content, name):
    return [row[name] for row in csv.DictReader(io.StringIO(content.decode("utf-8-sig")))]


def test_deciding_on_values_by_keyboard_teaching_and_downloading(page, site, geo):
    open_result(page, site.program)
    rows = page.locator("[data-row]")
    expect(rows).to_have_count(6)
    expect(page.get_by_role("region", name="Values")).to_contain_text(MARKUP)
    check_page(page, "result-values")
    page.get_by_label("Lowest confidence").select_option("0.99")
    expect(page).to_have_url(re.compile("min_confidence=0.99"))
    press(page, "Show all", "link")
    expect(page.get_by_label("Lowest confidence")).to_have_value("")

    row_of(page, "Tennesee").get_by_role("rowheader").click()
    page.keyboard.press("r")
    expect_status(page, "Kept 'Tennesee' in 2 cells of State.")
    expect(row_of(page, "Tennesee")).to_be_focused()
    for key in "u", "a", "t":  # none waits for the one before
        page.keyboard.press(key)
    expect_status(page, "Taught 1 value to the draft of geo.")
    expect(row_of(page, "Tennesee")).to_contain_text("Approved by a steward")

    row_of(page, "Narnia").get_by_role("rowheader").click()
    page.keyboard.press("e")
    page.get_by_role("dialog").get_by_label("New value").fill("Québec")
    check_page(page, "result-retype")
    page.keyboard.press("Enter")
    expect_status(page, "Retyped 'Narnia' in row 4 of State as 'Québec'.")
    expect(row_of(page, "Narnia")).to_be_focused()
    page.keyboard.press("t")
    expect(page.get_by_role("dialog")).to_contain_text("adds 1 new leading value to geo: 'Québec'")
    assert "Québec" not in [value.text for value in dqs.value.list("geo", "state")]
    press(page, "Add and teach")
    expect_status(page, "Taught 1 value")
    assert ("Narnia", "error", "Québec") in [
        (value.text, value.kind, value.target) for value in dqs.value.list("geo", "state")
    ]

    page.keyboard.press("u")
    expect_status(page, "Undone: Decided the candidate 'Narnia'")
    assert "Narnia" not in [value.text for value in dqs.value.list("geo", "state")]

    name, content = download(page)
    assert name == "Zoë's #1-cleansed.csv" and content.startswith(b"\xef\xbb\xbf")
    assert column_of(content, "State")[:4] == ["TN", "TN", "Québec", "TN"]
    assert "Zoë 0;00500;TN;AB" in download(page, "Semicolons")[1].decode()
    page.get_by_role("searchbox").fill("queb")
    expect(rows).to_have_count(1)
    name, content = download(page, "With each cell", "Only those", format="xlsx")
    [headings, record] = openpyxl.load_workbook(io.BytesIO(content)).active.values
    assert name == "Zoë's #1-result-filtered.xlsx"
    assert record[:2] == ("Zoë 2", "00502")
    assert record[headings.index("State_Reason")] == "Retyped by a steward"


def test_records_cells_selections_and_all_that_is_shown(page, site, geo):
    many = "".join(f"Al {number},1,Atlantis {number},AB\n" for number in range(51))
    open_result(page, site.program, CUSTOMERS + many)
    press(page, "Records", "link")
    expect(page.locator("#total")).to_have_text("58 records")
    check_page(page, "result-records")
    press(row_of(page, "Zoë 0"), "Tennesee")
    check_page(page, "result-cell")
    press(page.get_by_role("dialog"), "Mark invalid")
    expect_status(page, "Marked invalid 'Tennesee' in row 2 of State.")
    expect(row_of(page, "Zoë 0").locator(".status")).to_have_text("Invalid")
    expect(row_of(page, "Zoë 3").locator(".status")).not_to_have_text("Invalid")
    press(row_of(page, "Zoë 3"), "AB")
    page.get_by_label("Everywhere: 58 cells").check()
    page.get_by_role("dialog").get_by_label("New value").fill("TN")
    page.keyboard.press("Enter")
    expect_status(page, "Retyped 'AB' in 58 cells of a/b 50% as 'TN'.")

    press(page.get_by_role("navigation", name="Cleansed columns"), "State", "link")
    page.get_by_role("searchbox").fill("atlantis")
    expect(page.locator("#total")).to_contain_text("51 records")
    press(page, "Undecided", "link")
    expect(page.get_by_role("link", name="Undecided")).to_have_attribute("aria-current", "true")
    press(page, "Last", "link")
    expect(page.locator("[data-row]")).to_have_count(1)
    page.get_by_role("button", name="Keep", exact=True).first.dblclick()
    expect(page.locator("[data-row]")).to_have_count(50)
    for number in 0, 1:
        row_of(page, f"Al {number}").get_by_role("checkbox").check()
    check_page(page, "result-records-of-a-column")
    press(page.get_by_role("group", name="Selected rows"), "Invalid")
    expect_status(page, "Marked invalid 2 cells of State.")
    press(page, "Decide all shown…")
    check_page(page, "result-all")
    press(page.get_by_role("dialog"), "Keep the source")
    expect_status(page, "Kept 48 cells of State.")
    expect(page.get_by_text("Nothing matches")).to_be_visible()

    press(page, "Decisions", "link")
    expect(page.locator("[data-row]")).to_have_count(5)
    check_page(page, "result-decisions")
    press(row_of(page, "Marked invalid 2 cells of State."), "Undo")
    expect_status(page, "Undone: Marked invalid 2 cells of State.")


def test_two_users_a_restart_and_another_version(site, geo):
    ann, bob = site.page_of("ann", "operator"), site.page_of("bob", "steward")
    open_result(ann, site.team.client("ann", "operator"))
    bob.goto(ann.url)
    press(row_of(bob, "Tennesee"), "Reject")
    expect(row_of(bob, "Tennesee").get_by_role("button", name="Teach")).to_be_visible()

    press(row_of(ann, "Tennesee"), "Invalid")
    expect(ann.locator("#alert")).to_contain_text("Meanwhile bob decided this: Kept 'Tennesee'")
    expect(row_of(ann, "Tennesee")).to_contain_text("Kept by bob")
    expect(ann.get_by_role("button", name="Teach")).to_have_count(0)
    press(ann, "Undo my last")
    expect(ann.locator("#alert")).to_contain_text("You have no decision to undo.")
    press(row_of(ann, "Narnia"), "Keep")
    wait_until_saved(ann)

    site.restart()
    dqs.value.add("geo", "state", "NA", "Narnia")
    dqs.kb.publish("geo")
    press(ann, "Cleanse again")
    expect(ann.get_by_text("cleansed with version 2 of geo")).to_be_visible()
    expect(row_of(ann, "Narnia")).to_contain_text("Kept by ann")
    press(row_of(bob, "Tennessee"), "Approve")
    expect(bob.locator("#alert")).to_contain_text("has been cleansed again")
    press(ann, "Undo my last")
    expect(row_of(ann, "Narnia")).to_contain_text("Corrected to leading value")


def test_a_broken_rule_is_asked_about_and_buttons_stay_in_their_places(page, site, geo):
    dqs.domain.set("geo", "state", auto_correct=1)
    dqs.domain.create("geo", "town")
    dqs.composite.create("geo", "place", "town", "state")
    dqs.rule.add("geo", "place", "memphis", "if town equals Memphis then state equals TN")
    dqs.kb.publish("geo")
    content = "Town,State\nMemphis,Tennessee\nBanff,Tennesee\n"
    id = open_result(page, site.program, content, {"Town": "town", "State": "state"})
    page.goto(f"/projects/{id}/result?column=State")
    retype = row_of(page, "Tennessee").get_by_role("button", name="Retype…")
    left = retype.bounding_box()["x"]
    retype.click()
    page.get_by_role("dialog").get_by_label("New value").fill("AB")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Row 2: State is 'AB', where 'TN' is expected")).to_be_visible()
    check_page(page, "result-contradiction")
    press(page, "Decide anyway")
    expect(row_of(page, "Tennessee")).to_contain_text("Retyped by a steward")
    expect(page.locator("#misfits")).to_contain_text("the cells of 1 record do not fit")
    assert retype.bounding_box()["x"] == left
    press(page, "Download…")
    expect(page.get_by_role("dialog")).to_contain_text("1 cell has a suggestion that nobody")
