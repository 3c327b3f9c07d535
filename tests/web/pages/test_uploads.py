"""Cleansing a file, used in a real browser as a steward would use them."""

from pathlib import Path

import openpyxl
import pandas as pd
from playwright.sync_api import expect

import dqs

MARKUP = "<img src=x onerror=alert(1)>"


def test_from_an_empty_store_to_a_downloaded_result(page):
    def click(name, role="button"):
        page.get_by_role(role, name=name).last.click()

    def fill(label, text):
        page.get_by_label(label, exact=True).and_(page.locator("input")).fill(text)

    def publish(number):
        page.goto("/kbs/towns/changes")
        click(f"Publish version {number}")
        expect(page.get_by_role("link", name=str(number), exact=True)).to_be_visible()

    def cleanse():
        click("Cleanse a file", "link")
        page.get_by_label("File").set_input_files("in.csv")
        click("Upload")
        expect(page.get_by_label("Domain of City")).to_have_value("city")
        page.get_by_label("Queue new values").check()
        page.get_by_label("Only the cleansed").check()
        page.get_by_role("combobox", name="Result").select_option("csv")
        click("Cleanse")
        expect(page.get_by_role("link", name="Download")).to_be_visible(timeout=30_000)

    Path("in.csv").write_text(
        f"Id,City\n1,Nashville TN\n2,Nashville TN\n3,Music City\n4,{MARKUP}\n"
    )
    fill("Name", "towns")
    click("Create")
    fill("New domain", "city")
    click("Add domain")
    fill("Value", "Music City")
    fill("A synonym, or the error's correction", "Nashville")
    page.get_by_role("button", name="Add", exact=True).click()
    click("Make Nashville the leading value")
    expect(page.get_by_role("rowheader")).to_contain_text("Nashville")
    fill("Try a value", "music city")
    click("Try")
    expect(page.get_by_role("status")).to_contain_text("Corrected to leading value")
    publish(1)

    cleanse()
    click("Review queue", "link")
    first_candidate = page.get_by_role("rowheader").first
    for key, then_first in ("r", MARKUP), ("u", "Nashville TN"), ("ka", MARKUP):
        expect(page.locator("tr:focus")).to_have_count(1)
        page.keyboard.type(key)
        expect(first_candidate).to_have_text(then_first)
    publish(2)

    cleanse()
    with page.expect_download() as download:
        click("Download", "link")
    lines = Path(download.value.path()).read_text("utf-8").splitlines()
    cities = [line.split(",")[1] for line in lines]
    assert cities == ["City", "Nashville", "Nashville", "Nashville", MARKUP]
    click("Runs", "link")
    expect(page.get_by_role("row").nth(1)).to_contain_text("75.0%")


def test_a_sheet_is_chosen_and_the_suggested_columns_fit_a_composite_domain(page):
    dqs.kb.create("kb", from_="reference")
    dqs.composite.create("kb", "place", "us-ca-state", "us-zip")
    dqs.composite.import_("kb", "place", pd.DataFrame({"us-ca-state": ["MA"], "us-zip": "02108"}))
    dqs.kb.publish("kb")
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    data = book.create_sheet("Data")
    for row in ["Customers", "2024"], [], ["State", "Born", "Zip"], ["MA", "Ohio", "02108"]:
        data.append(row)
    book.save("in.xlsx")
    upload(page, "in.xlsx")
    page.get_by_label("Sheet").select_option("Data")
    page.get_by_role("button", name="Read again").click()
    expect(page.get_by_label("Domain of State")).to_have_value("us-ca-state")
    page.get_by_label("Domain of Born").select_option("us-ca-state:alone")
    page.get_by_role("button", name="Cleanse").click()
    expect(page.get_by_role("main")).to_contain_text("Checked State, Zip", timeout=30_000)


def upload(page, name):
    page.get_by_role("link", name="Projects").click()
    page.get_by_label("File").set_input_files(name)
    page.get_by_role("button", name="Upload").click()


def downloaded_csv(page):
    page.get_by_label("Only the cleansed").check()
    page.get_by_role("combobox", name="Result").select_option("csv")
    page.get_by_role("button", name="Cleanse").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    return Path(download.value.path()).read_bytes()


def test_a_file_that_cannot_be_read_unaided_is_read_as_the_steward_says(page):
    Path("in.csv").write_bytes(
        'Name,State\nZoÃ«,Ohio\nZoÃ«,Ohio\nZoÃ«,Ohio\n"Big" Zoë,Texas\n'.encode("cp1252")
    )
    upload(page, "in.csv")
    expect(page.get_by_role("status")).to_contain_text("“Encoding”")
    page.get_by_label("Encoding").select_option("cp1252")
    page.get_by_role("button", name="Read again").click()
    expect(page.get_by_role("status")).to_contain_text("“Quote marks: Ordinary text”")
    page.get_by_label("Quote marks").select_option(label="Ordinary text")
    page.get_by_role("button", name="Read again").click()
    page.get_by_label("Domain of State").select_option("us-ca-state")
    assert downloaded_csv(page).decode().endswith('"""Big"" Zoë",TX\n')
    page.get_by_role("link", name="Cleanse again").click()
    expect(page.get_by_label("Encoding")).to_have_value("cp1252")


def test_a_downloaded_csv_has_a_byte_order_mark(page):
    Path("in.csv").write_text("Name,State\nZoë,OH\n", "utf-8")
    upload(page, "in.csv")
    assert downloaded_csv(page) == "Name,State\nZoë,OH\n".encode("utf-8-sig")
