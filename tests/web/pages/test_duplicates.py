"""A project's duplicates, used in a real browser as stewards would use them."""

import csv
import io
from pathlib import Path

from playwright.sync_api import expect

import dqs
from tests.jobs.projects.duplicates.desk import CUSTOMERS
from tests.jobs.projects.duplicates.people import doubtful_people
from tests.web.pages.checks import check_page, expect_status, wait_until_saved
from tests.web.results import matched_project

MARKUP = "<img src=x onerror=alert(1)>"
SECONDS_TO_MATCH = 60


def press(place, name, role="button"):
    place.get_by_role(role, name=name).first.click()


def card_of(page, text):
    return page.locator("[data-row]").filter(has_text=text).first


def run_match(page, button):
    page.wait_for_load_state()
    press(page, button)
    page.wait_for_url("**/progress/match")
    expect(page.locator("#summary")).to_be_visible(timeout=SECONDS_TO_MATCH * 1000)
    page.wait_for_load_state()


def download(page, label):
    press(page, "Download…")
    dialog = page.get_by_role("dialog")
    dialog.get_by_label(label).check()
    dialog.get_by_label("Format").select_option("CSV")
    with page.expect_download() as started:
        press(dialog, "Download")
    return list(csv.DictReader(io.StringIO(Path(started.value.path()).read_text("utf-8-sig"))))


def test_from_a_file_to_golden_records_with_no_set_up(page, site):
    content = CUSTOMERS.read_text().replace("Mailing", MARKUP).replace("ADA,", f"ADA {MARKUP},")
    project = site.program.new_project(content.encode(), "Zoë's #1.csv")
    page.goto(f"/{project}")
    press(page, "Duplicates", "link")
    check_page(page, "duplicates-start")
    run_match(page, "Find duplicates")
    summary = page.locator("#summary")
    expect(summary).to_contain_text("16 records, 11 once duplicates are merged")
    expect(summary).to_contain_text("the file as it was uploaded")
    expect(card_of(page, "Hana").locator("mark")).to_have_text(["Hana", "H"])
    check_page(page, "duplicates-pairs")

    press(card_of(page, "Hana"), "Same")
    expect_status(page, "Rows 13 and 17 are the same.")
    expect(summary).to_contain_text("10 once duplicates are merged")

    press(page, "Clusters", "link")
    ada = card_of(page, "Exampleton")
    expect(ada).to_contain_text(MARKUP)
    check_page(page, "duplicates-clusters")
    ada.locator(".why").click()
    page.keyboard.press("3")
    expect_status(page, "Row 14 does not belong with rows 2 and 4.")
    press(page, "Golden records", "link")
    expect(page.locator("[data-row^=golden]")).to_have_count(11)
    check_page(page, "duplicates-golden")
    members = [row["Member Keys"] for row in download(page, "11 golden records")]
    assert {"2; 4", "14", "13; 17"} < set(members)

    press(page, "Decisions", "link")
    expect(page.locator("[data-row^=decision]")).to_have_count(2)
    check_page(page, "duplicates-decisions")
    press(card_of(page, "Row 14"), "Undo")
    expect(summary).to_contain_text("10 once duplicates are merged")

    site.program.post(f"{project}/cleanse", 202, json={"map": {"State": "us-ca-state"}})
    site.program.wait_for(project, "cleanse")
    page.reload()
    expect(page.locator("#out-of-date")).to_contain_text("cleansed since")
    press(page, "Download…")
    expect(page.get_by_role("dialog")).to_contain_text("out of date, and so is its download")
    press(page.get_by_role("dialog"), "Cancel")
    run_match(page, "Bring it up to date")
    expect(summary).to_contain_text("as cleansed with the built-in reference")
    expect(summary).to_contain_text("10 once duplicates are merged")
    expect(page.locator("#out-of-date")).to_have_count(0)


def test_keys_go_on_across_pages_and_many_are_decided_at_once(page, site):
    project = matched_project(site.program, doubtful_people(400).encode(), key="Id")
    page.goto(f"/{project}/duplicates?view=clusters")
    cards = page.locator("[data-row]")
    keys = [card.get_attribute("data-row") for card in cards.all()]
    for key in "nsdu":  # none waits for the one before
        page.keyboard.press(key)
    expect_status(page, "Undone")
    expect(page.locator(f"[data-row={keys[2]}]")).to_be_focused()
    [decision] = site.program.get(f"{project}/match/decisions").json()
    assert decision["action"] == "same"
    expect(page.locator(f"[data-row={keys[1]}]")).to_have_count(0)

    cards.last.locator(".why").click()
    page.keyboard.press("n")
    expect(page.locator(".pager")).to_contain_text("21 to 40")
    expect(cards.first).to_be_focused()
    cards.first.get_by_role("button", name="Same").dblclick()
    wait_until_saved(page)
    assert site.program.get(f"{project}/match").json()["decisions"] == 2

    page.get_by_label("Order").select_option("Largest first")
    expect(page.locator(".pager")).to_contain_text("1 to 20")
    members = cards.first.locator("thead [type=checkbox]")
    members.nth(0).check()
    members.nth(1).check()
    press(cards.first, "Take the ticked records out together")
    expect_status(page, "do not belong with")

    press(page, "Possible pairs", "link")
    expect(page.get_by_role("list", name="Possible pairs")).to_be_visible()
    for card in cards.all()[:2]:
        card.get_by_role("checkbox").check()
    press(page.get_by_role("group", name="Selected rows"), "Different")
    expect_status(page, "The records of each of 2 pairs are different.")
    press(page, "Decide all")
    check_page(page, "duplicates-all")
    press(page.get_by_role("dialog"), "Same")
    expect(page.locator("main")).to_contain_text("No pair is in doubt")
    page.keyboard.press("u")
    expect(cards.first).to_be_visible()


def test_two_stewards_meet_a_conflict_and_keep_their_decisions_through_a_restart(site):
    ann, bob = site.page_of("ann", "steward"), site.page_of("bob", "steward")
    project = matched_project(site.team.client("ann", "steward"), CUSTOMERS.read_bytes(), key="Id")
    for page in ann, bob:
        page.goto(f"/{project}/duplicates?search=hana")
    press(card_of(ann, "Hana"), "Same")
    expect_status(ann, "Records 12 and 16 are the same.")
    press(card_of(bob, "Hana"), "Different")
    expect_status(bob, "cannot be different: ann decided that records 12 and 16 are the same.")

    site.restart()
    bob.goto(f"/{project}/duplicates?state=same")
    expect(card_of(bob, "Hana")).to_contain_text("By ann")
    check_page(bob, "duplicates-decided")
    press(card_of(bob, "Hana"), "Undo")
    expect_status(bob, "Undone: Records 12 and 16 are the same.")
    ann.reload()
    expect(card_of(ann, "Hana").get_by_role("button", name="Different")).to_be_visible()


def test_a_set_up_is_kept_saved_as_a_policy_and_used_from_there(page, site, geo):
    project = matched_project(site.program, CUSTOMERS.read_bytes())
    page.goto(f"/{project}/duplicates")
    press(page, "Match again", "link")
    page.wait_for_load_state()
    page.get_by_label("Id column").select_option("Id")
    page.get_by_label("Choose the columns").check()
    expect(page.get_by_label("Compare Last Name as")).to_have_value("surname")
    page.get_by_label("Compare Phone as").select_option("Do not compare")
    page.get_by_label("City must agree").check()
    press(page, "Add a rule")
    rule = page.locator(".rule")
    rule.locator("[data-part=column]").select_option("Street")
    rule.locator("[data-part=preference]").select_option("newest")
    press(page, "Match with these choices")
    expect_status(page, "choose the column that has the dates")
    rule.locator("[data-part=by]").select_option("Updated")
    run_match(page, "Match with these choices")
    golden = download(page, "golden records")
    assert [row["Street"] for row in golden if row["Member Keys"] == "1; 3; 13"] == ["12 Sample St"]

    press(page, "Match again", "link")
    expect(rule.locator("[data-part=by]")).to_have_value("Updated")
    expect(page.get_by_label("Compare Phone as")).to_have_value("none")
    check_page(page, "duplicates-setup")
    press(page, "Back to the last match", "link")
    page.wait_for_load_state()
    page.get_by_text("What was compared").click()
    press(page, "Save it as a policy…")
    page.get_by_role("dialog").get_by_label("Name").fill("customers")
    page.get_by_role("dialog").get_by_label("Hold this").check()
    press(page.get_by_role("dialog"), "Save")
    expect_status(page, "Saved the policy customers in the draft of geo.")
    policy = dqs.policy.show("geo", "customers")
    assert (policy.key, policy.must, policy.survive) == (
        "Id",
        ("City",),
        ("Street=newest:Updated",),
    )

    assert policy.weights.records == 16

    site.program.new_project(CUSTOMERS.read_bytes(), "other.csv")
    page.goto("/kbs/geo/policies/customers")
    check_page(page, "policy-with-projects")
    press(page.get_by_role("region", name="Try it"), "other.csv", "link")
    expect(page.locator("#policy :checked")).to_have_text("customers, of geo (the draft)")
    run_match(page, "Find duplicates")
    assert download(page, "golden records") == golden
