"""The list of runs, its charts, and the page of each kind of run."""

import sqlite3
from contextlib import closing
from pathlib import Path

from playwright.sync_api import expect

from tests.web.pages.checks import check_page
from tests.web.results import cleansed_project

TABLE = "sqlite:///shop.db --table people --kb geo --map s=state --key id"
# Each command, with what the page of its run says.
COMMANDS = {
    "cleanse a.csv --kb geo --map s=state -o out.csv": ["geo, version 1", "s → state", "3 records"],
    f"cleanse {TABLE} --merge --to-table clean": ["Cleanse and merge", "Inserted"],
    f"cleanse {TABLE} --in-place": ["Cleanse in place", "Cells changed"],
    "match a.csv --on name": ["Columns compared", "With duplicates"],
    "profile a.csv": ["Records read"],
    "discover a.csv --kb geo --map s=state": ["geo, draft", "Cells already known"],
    "kb learn geo out.csv --map s=state": ["Values added"],
    "terms extract a.csv --column name": ["Extract terms", "Most words in a term"],
}


def test_every_kind_of_run_opens_and_each_source_has_a_chart(geo, run, site):
    Path("a.csv").write_text("name,s\nAda Exampleton,TN\nAda Exampleton,Tennessee\nBo Sample,x\n")
    with closing(sqlite3.connect("shop.db", isolation_level=None)) as database:
        database.execute("CREATE TABLE people (id INTEGER PRIMARY KEY, s TEXT)")
        database.execute("INSERT INTO people VALUES (1, 'Tennessee'), (2, 'AB')")
    for command in COMMANDS:
        run(command)
    run("cleanse a.csv --kb geo --map s=state --min-records 9", status=3)
    olga = site.page_of("olga", "operator")
    vic = site.page_of("vic", "viewer")
    project = cleansed_project(
        site.team.client("olga", "operator"), "s\nTN\n", {"s": "state"}, "geo"
    )

    vic.get_by_role("link", name="Runs").click()
    expect(vic.get_by_role("figure")).to_have_count(2)
    check_page(vic, "runs")
    vic.get_by_label("Outcome").select_option(label="Held by a gate")
    expect(vic.get_by_role("rowheader")).to_have_count(1)
    vic.get_by_role("link", name="9. Cleanse").click()
    expect(vic.get_by_role("main")).to_contain_text("did not meet a limit")
    for id, (command, texts) in enumerate(COMMANDS.items(), start=1):
        vic.goto(f"/runs/{id}")
        for text in texts:
            expect(vic.get_by_role("main"), command).to_contain_text(text)
        if id in (2, 4):
            check_page(vic, f"run-{id}")

    olga.goto("/runs?by=olga&job=cleanse")
    olga.get_by_role("rowheader").get_by_role("link").click()
    olga.get_by_role("link", name="Open its project").click()
    olga.wait_for_url(f"**/projects/{project}")
