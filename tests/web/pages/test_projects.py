"""Projects before their result, used in a real browser as a steward would use them."""

from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from playwright.sync_api import expect

import dqs
from tests.web.pages.checks import check_page, expect_status, slow_saving
from tests.web.stalling import stalled

MARKUP = "<img src=x onerror=alert(1)>"
CUSTOMERS = f"Name,State,Born\nZoë,Tenn.,Ohio\n{MARKUP},TX,Iowa\nAl,OH,Utah\n"
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""


def upload(page, name, content=None):
    """Upload a file from the list of projects, and return the new project's id."""
    if content is not None:
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    page.goto("/projects")
    page.get_by_label("Choose a file").set_input_files(name)
    expect(page.get_by_role("heading", name=name)).to_be_visible()
    page.wait_for_load_state()
    return page.url.rpartition("/")[2]


def click(page, name, role="button"):
    page.wait_for_load_state()
    page.get_by_role(role, name=name, exact=True).last.click()


def cleanse(page, site, id, button="Cleanse"):
    """Press the button, wait for the result, and return the project as the API has it."""
    click(page, button)
    page.wait_for_url("**/result*")
    return site.program.get(f"projects/{id}").json()


def save_workbook(name, **rows_by_sheet):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in rows_by_sheet.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(name)


def test_from_an_empty_store_to_a_result_with_no_set_up(page, site):
    click(page, "Projects", "link")
    check_page(page, "projects-empty")
    page.evaluate(DROP, ["50% <b>é#.csv", CUSTOMERS])
    expect(page.get_by_role("heading", name="50% <b>é#.csv")).to_be_visible()
    id = page.url.rpartition("/")[2]
    expect(page.get_by_role("region", name="The first rows")).to_contain_text(MARKUP)
    expect(page.get_by_label("Domain of State")).to_have_value("us-ca-state")
    check_page(page, "project-columns")

    click(page, "Profile", "link")
    expect(page.get_by_role("main")).to_contain_text("3 records, 3 columns")
    check_page(page, "project-profile")

    click(page, "Columns", "link")
    assert cleanse(page, site, id)["work"]["cleanse"]["outcome"]["statuses"]["Corrected"] == 1
    page.goto("/projects")
    expect(page.get_by_role("row").last).to_contain_text(
        "Cleansed 3 records, with the built-in reference"
    )
    check_page(page, "projects")
    click(page, "Delete 50% <b>é#.csv")
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect_status(page, "Deleted the project.")
    expect(page.get_by_role("row")).to_have_count(0)


@pytest.mark.parametrize("second_heading", ["State", "Province"])
def test_cleanse_takes_the_sheet_that_was_chosen_a_moment_before(page, site, second_heading):
    second = [[second_heading], ["ON"], ["QC"], ["AB"]]
    save_workbook("in.xlsx", First=[["State"], ["Ohio"]], Second=second)
    id = upload(page, "in.xlsx")
    with slow_saving(page):
        page.get_by_label("Sheet").select_option("Second")
        click(page, "Cleanse")
    page.wait_for_url("**/result*")
    project = site.program.get(f"projects/{id}").json()
    assert project["choices"]["map"] == {second_heading: "us-ca-state"}
    assert project["work"]["cleanse"]["outcome"]["records"] == 3


def test_cleanse_again_keeps_every_choice_also_after_a_restart(page, site):
    dqs.kb.create("kb", from_="reference")
    dqs.composite.create("kb", "place", "us-ca-state", "us-zip")
    dqs.composite.import_("kb", "place", pd.DataFrame({"us-ca-state": ["MA"], "us-zip": "02108"}))
    for description in "first", "second":
        dqs.domain.create("kb", description)
        dqs.kb.publish("kb")
    data = [
        ["Customers", "2024"],
        [],
        ["State", "Born", "Was", "Zip"],
        ["OH", "Ohio", "MA", "02108"],
    ]
    save_workbook("in.xlsx", Notes=[["Read me"]], Data=data)
    id = upload(page, "in.xlsx")
    page.get_by_label("Sheet").select_option("Data")
    expect(page.get_by_label("Domain of State")).to_have_value("us-ca-state")
    page.get_by_label("Knowledge base").select_option(label="kb, version 1")
    expect_status(page, "Changed the knowledge base.")
    mapping = {"State": "", "Born": "us-ca-state:alone", "Was": "us-ca-state", "Zip": "us-zip"}
    page.get_by_text("More options").click()
    with slow_saving(page):
        for column, domain in mapping.items():
            page.get_by_label(f"Domain of {column}").select_option(domain)
        page.get_by_label("Correct from confidence").fill("0.99")
        page.get_by_label("Fill blanks").check()
    first = cleanse(page, site, id)
    assert first["choices"]["map"] == {name: domain for name, domain in mapping.items() if domain}
    assert first["work"]["cleanse"]["outcome"]["kb"] == "kb@1"
    assert "Checked Was, Zip together, as place." in first["work"]["cleanse"]["outcome"]["notes"]

    site.restart()
    page = site.page_by_link()
    page.goto(f"/projects/{id}")
    for column, domain in mapping.items():
        expect(page.get_by_label(f"Domain of {column}")).to_have_value(domain)
    expect(page.get_by_label("Correct from confidence")).to_have_value("0.99")
    check_page(page, "project-columns-again")
    second = cleanse(page, site, id, "Cleanse again")
    assert second["choices"] == first["choices"]
    assert second["work"]["cleanse"]["id"] > first["work"]["cleanse"]["id"]
    assert second["work"]["cleanse"]["outcome"] == first["work"]["cleanse"]["outcome"]


def test_a_file_that_cannot_be_read_unaided_is_read_as_the_steward_says(page, site):
    text = 'Name,State\nZoÃ«,Ohio\nZoÃ«,Ohio\nZoÃ«,Ohio\n"Big" Zoë,Texas\n'
    id = upload(page, "in.csv", text.encode("cp1252"))
    first_rows = page.locator("#first-rows")
    expect(first_rows).to_contain_text("“Encoding”")
    check_page(page, "project-unreadable")
    page.get_by_label("Encoding").select_option("cp1252")
    expect(first_rows).to_contain_text("“Quote marks: Ordinary text”")
    page.get_by_label("Quote marks").focus()
    page.get_by_label("Quote marks").select_option(label="Ordinary text")
    expect(first_rows).to_contain_text('"Big" Zoë')
    expect(page.get_by_label("Quote marks")).to_be_focused()
    page.get_by_label("Header row").fill("4")
    page.keyboard.press("Enter")
    page.get_by_label("Domain of Ohio").select_option("us-ca-state")
    assert cleanse(page, site, id)["work"]["cleanse"]["outcome"]["records"] == 1


def test_a_failure_is_told_and_leads_back_to_the_choices(page):
    upload(page, "in.csv", "State,Note\n" + f"OH,{'x' * 1000}\n" * 10_000 + "OH,a,late,fault\n")
    click(page, "Cleanse")
    expect(page.get_by_role("status")).to_contain_text("Cleansing failed.")
    check_page(page, "project-failed")
    click(page, "Back to your choices", "link")
    expect(page.get_by_role("status")).to_contain_text("10002")


def test_an_upload_is_tried_again_after_a_network_cut_and_refused_without_room(page, site):
    site.restart("--project-quota", "1", "--max-upload", "1")
    page = site.page_by_link()
    Path("in.csv").write_text("State\n" + "Ohio\n" * 150_000)
    page.goto("/projects")
    with slow_saving(page):
        page.get_by_label("Choose a file").set_input_files("in.csv")
        expect(page.get_by_role("progressbar")).to_be_visible()
        click(page, "Cancel")
        expect_status(page, "The upload was cancelled.")
    page.context.set_offline(True)
    page.get_by_label("Choose a file").set_input_files("in.csv")
    expect_status(page, "in.csv did not arrive.")
    page.context.set_offline(False)
    click(page, "Try again")
    expect(page.get_by_role("heading", name="in.csv")).to_be_visible()

    page.goto("/projects")
    page.get_by_label("Choose a file").set_input_files("in.csv")
    expect_status(page, "There is no room for this file: 0.3 MB are free")
    page.evaluate(DROP, ["large.csv", "x" * 1_100_000])
    expect_status(page, "large.csv is over the limit of 1 MB.")
    expect(page.get_by_role("rowheader")).to_have_text(["in.csv"])


def test_two_users_share_the_queue_through_a_cut_and_a_restart(site):
    ann = site.page_of("ann", "operator")
    bob = site.page_of("bob", "operator")
    anns, bobs = upload(ann, "ann.csv", CUSTOMERS), upload(bob, "bob.csv", CUSTOMERS)
    assert bob.goto(f"/projects/{anns}").status == 404
    bob.goto(f"/projects/{bobs}")
    expect(bob.get_by_role("link", name="Discover")).to_have_count(0)

    with stalled(anns):
        click(ann, "Cleanse")
        expect(ann.get_by_role("region", name="Cleansing")).to_contain_text("Starting")
        click(bob, "Cleanse")
        expect(bob.get_by_role("region", name="Cleansing")).to_contain_text("number 1 in the queue")
        check_page(bob, "project-waiting")
        click(bob, "Cancel")
        expect(bob.get_by_role("status")).to_have_text("Cleansing was cancelled.")
        ann.context.set_offline(True)
        expect_status(ann, "Still trying")
        site.stop()
    site.start()
    ann.context.set_offline(False)
    ann.wait_for_url("**/result*")
    ann.goto("/projects")
    expect(ann.get_by_role("rowheader")).to_have_text(["ann.csv"])


def test_discovery_and_term_extraction_lead_to_the_review_queue(page):
    rows = "Nashville,The printer is slow.\n" * 3 + "Memphis,A new printer came.\n"
    upload(page, "in.csv", "City,Note\n" + rows)
    click(page, "Discover", "link")
    click(page, "New knowledge base…")
    page.get_by_label("Name", exact=True).fill("my towns")
    click(page, "Create")
    page.get_by_label("Domain of City").select_option(label="A new domain, “City”")
    click(page, "Discover values")
    found = page.get_by_role("region", name="What was found", exact=True)
    expect(found).to_contain_text("Queued 2 candidates.")
    expect(page.get_by_label("Domain of City")).to_have_value("City")
    check_page(page, "project-discover")
    click(page, "Use these domains to cleanse")
    expect(page.locator("#start")).to_contain_text("City, with the draft of my towns.")
    click(page, "Add a built-in domain…")
    page.get_by_role("dialog").get_by_label("Domain").select_option("us-zip")
    page.get_by_role("dialog").get_by_role("button", name="Add").click()
    expect(page.get_by_label("Domain of Note")).to_contain_text("us-zip")
    expect(page.get_by_label("Domain of City")).to_have_value("City")
    click(page, "Result", "link")
    expect(page.get_by_text("This file has not been cleansed yet")).to_be_visible()

    click(page, "Terms", "link")
    page.get_by_label("Column of text").select_option("Note")
    click(page, "Extract terms")
    expect(found.get_by_role("listitem")).to_have_text(["printer 4"])
    check_page(page, "project-terms")
    click(page, "Review the queue of my towns", "link")
    for value in "Nashville", "Memphis", "printer":
        expect(page.get_by_role("main")).to_contain_text(value)
