"""The downloads of a match: what `dqs match` writes, and then what the pages show."""

import json
import random
import shlex
import shutil
from collections import Counter
from contextlib import suppress
from datetime import date
from pathlib import Path

import openpyxl
import pyarrow.parquet
import pytest

import dqs
from dqs.errors import ConflictError, StorageError
from dqs.jobs.knowledge.library import Library
from dqs.jobs.projects.duplicates.filters import State
from dqs.jobs.projects.duplicates.opened import Match
from dqs.jobs.projects.duplicates.saving import save_policy
from dqs.jobs.projects.result import browsing, deciding, downloading
from dqs.jobs.projects.result.filters import Filter
from dqs.jobs.projects.result.log import Action
from dqs.jobs.projects.result.opened import result_of
from dqs.jobs.session import Session
from dqs.tables.places import Source
from tests import spreadsheet
from tests.jobs.projects.duplicates.desk import CUSTOMERS, Desk
from tests.jobs.projects.duplicates.people import people_file

TABLES = "matched", "golden", "pairs"


def content_of(path):
    if path.suffix == ".parquet":
        table = pyarrow.parquet.read_table(path)
        return table.schema.types, table.to_pylist()
    if path.suffix == ".xlsx":
        rows = openpyxl.load_workbook(path).worksheets[0].iter_rows()
        return [[(cell.value, cell.number_format) for cell in row] for row in rows]
    return path.read_bytes()


@pytest.fixture
def assert_as_the_command(run):
    def check(desk, source, ending, *options):
        matched, golden, pairs = (f"{table}.{ending}" for table in TABLES)
        run(f"match {source} -o {matched} --golden {golden} --pairs {pairs} {shlex.join(options)}")
        for table in TABLES:
            expected = content_of(Path(f"{table}.{ending}"))
            assert content_of(desk.download(table, ending)) == expected, table

    return check


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx", "parquet", "jsonl"])
def test_with_no_decision_the_downloads_are_what_the_command_writes(assert_as_the_command, ending):
    assert_as_the_command(Desk().run(), CUSTOMERS, ending)


def test_so_they_are_with_options(assert_as_the_command):
    on = ["First Name", "Last Name:surname", "Street", "Email"]
    survive = ["Street=newest:Updated", "Email=source:System=CRM", "longest", "fill"]
    desk = Desk().run(key="Id", on=on, must=["City"], survive=survive)
    options = [f"--on={text}" for text in on] + [f"--survive={text}" for text in survive]
    assert_as_the_command(desk, CUSTOMERS, "csv", "--key=Id", "--must=City", *options)


def test_so_they_are_for_many_clusters(assert_as_the_command):
    path = people_file()
    assert_as_the_command(Desk(path).run(), path, "csv")


def test_so_they_are_by_a_policy_even_after_its_draft_is_gone(assert_as_the_command, geo):
    dqs.policy.create("geo", "p", key="Id", map={"State": "state"}, survive=["State=longest"])
    desk = Desk().run(kb="geo@draft", policy="p")
    assert_as_the_command(desk, CUSTOMERS, "csv", "--kb=geo@draft", "--policy=p")
    dqs.kb.delete("geo", yes=True)
    assert desk.download("golden").read_bytes() == Path("golden.csv").read_bytes()


def test_a_policy_saved_with_its_weights_is_the_one_that_fitting_gives(run):
    dqs.kb.create("crm")
    run("policy create crm fitted --key Id --must City")
    run(f"policy fit crm fitted {CUSTOMERS}")
    project = Desk().run(key="Id", must=["City"]).project
    saved = save_policy(Session(), project, "crm", "saved", hold_weights=True)
    fitted = dqs.policy.show("crm", "fitted")
    assert (saved.on, saved.must) == (fitted.on, fitted.must)
    assert json.loads(saved.weights.model) == json.loads(fitted.weights.model)
    assert dqs.policy.show("crm", "saved") == saved


def test_so_they_are_for_cleansed_data_even_after_another_cleanse(run):
    desk = Desk()
    desk.cleanse({"State": "us-ca-state"})
    downloading.write(result_of(desk.project), Path("clean.csv"), data_only=True)
    desk.run()
    desk.cleanse({"Street": "street"})
    run("match clean.csv -o matched.csv --golden golden.csv --pairs pairs.csv")
    for table in "matched", "pairs":
        assert desk.download(table).read_bytes() == Path(f"{table}.csv").read_bytes()
    # The project knows which cells were Invalid, and the file does not.
    lines = desk.download("golden").read_text().splitlines()
    assert lines[0].endswith(",Invalid Cells")
    without_marks = [line.rpartition(",")[0] for line in lines]
    assert without_marks == Path("golden.csv").read_text().splitlines()
    assert "Illinois" not in desk.download("matched").read_text()


def test_an_invalid_cell_gives_way_to_a_valid_one_also_if_a_steward_found_it_invalid():
    def golden_phone():
        [cluster] = desk.run(key="Id").clusters(search="Ada")
        shown = dict(zip((f.name for f in desk.overview.fields), cluster.golden, strict=True))
        [written] = [row for row in desk.rows("golden") if row["Member Keys"] == "1; 3; 13"]
        assert written["Phone"] == shown["Phone"]
        return shown["Phone"]

    content = CUSTOMERS.read_text().replace("217-555-0101", "217-555-01")
    Path("in.csv").write_text(content.replace("000-000-0000", "217-555-0199"))
    desk = Desk("in.csv")
    desk.cleanse({"Phone": "us-phone"})
    assert golden_phone() == "(217) 555-0199"

    result = result_of(desk.project)
    shown = Filter("Phone", search="0199")
    selection = deciding.Selection(browsing.overview(result).revision, shown=shown)
    deciding.decide(Library(Session()), result, selection, Action.INVALID)
    assert golden_phone() == "(217) 555-0101"


def test_libreoffice_shows_accents_and_leading_zeros_and_runs_no_formula():
    Path("in.csv").write_text(
        "Id,Name,Zip,Note\n007,Zoë Łuk,00501,=1+1\n008,Zoë Łuk,00501,\n009,René Roy,02108,\n",
        encoding="utf-8",
    )
    desk = Desk("in.csv").run(key="Id")
    if desk.pairs(state=State.UNDECIDED):
        desk.decide(pairs=[desk.pair("007", "008")], same=True)
    zoe, rene = ["007", "Zoë Łuk", "00501", "=1+1"], ["009", "René Roy", "02108", ""]
    for ending in spreadsheet.ENDINGS:
        paths = [desk.download(table, ending, bom=True) for table in ("golden", "matched")]
        golden, matched = (
            [
                [row[name].removeprefix("'") for name in ("Id", "Name", "Zip", "Note")]
                for row in rows
            ]
            for rows in spreadsheet.shown_by_libreoffice(paths)
        )
        assert golden == [zoe, rene]
        assert matched == [zoe, ["008", "Zoë Łuk", "00501", ""], rene]


def test_a_workbooks_types_and_zeros_stay(assert_as_the_command):
    book = openpyxl.Workbook()
    book.active.append(["Name", "Zip", "Born", "Email"])
    for name, born in ("Zoë Lee", date(1990, 1, 2)), ("Zoe Lee", "unknown"), ("Al Bo", 7):
        book.active.append([name, 501, born, f"{name[:2]}@example.com"])
        book.active.cell(book.active.max_row, 2).number_format = "00000"
    book.save("in.xlsx")
    assert_as_the_command(Desk("in.xlsx").run(), "in.xlsx", "xlsx")


def decide_at_random(desk, rng):
    pairs, clusters = desk.pairs(state=State.UNDECIDED), desk.clusters()
    cluster, same = rng.choice(clusters), rng.random() < 0.6
    with suppress(ConflictError):
        match rng.choice(["pair", "pair", "cluster", "take out", "take out", "undo"]):
            case "pair" if pairs:
                desk.decide(pairs=[rng.choice(pairs).id], same=same)
            case "cluster":
                desk.decide(clusters=[cluster.id], same=same)
            case "take out":
                desk.take_out(rng.choice(cluster.records).key)
            case "undo" if desk.match.decisions:
                desk.undo(id=rng.choice(list(desk.match.decisions)))


def assert_downloads_are_the_pages(desk):
    overview, clusters = desk.overview, desk.clusters(alone_too=True)
    names = ["Id", *(field.name for field in overview.fields)]
    matched = desk.rows("matched")
    assert Counter(row["Match Status"] for row in matched) == Counter(overview.records)
    golden = {row["Member Keys"]: [row[name] for name in names] for row in desk.rows("golden")}
    assert len(golden) == overview.golden_records
    assert golden == {
        "; ".join(r.key for r in each.records): [each.survivor, *each.golden] for each in clusters
    }
    statuses = {
        frozenset([row["Key 1"], row["Key 2"]]): row["Match Status"] for row in desk.rows("pairs")
    }
    labels = {"undecided": "Possible", "same": "Matched", "different": "Different"}
    for pair in desk.pairs():
        assert statuses[frozenset(record.key for record in pair.records)] == labels[pair.state]
    assert Counter(statuses.values())["Possible"] == overview.pairs[State.UNDECIDED]
    for decision in desk.match.decisions.values():
        sides = [{matched[record]["Cluster Id"] for record in side} for side in decision.sides]
        assert len(set().union(*sides)) == sum(map(len, sides))
        assert len(sides) > 1 or len(sides[0]) == 1


def test_after_any_decisions_the_downloads_are_the_pages_also_after_a_restart_or_a_new_match():
    desk = Desk(people_file(200)).run(key="Id", survive=["Street=commonest"])
    untouched = [desk.download(table).read_bytes() for table in TABLES]
    assert len(desk.pairs()) > 5
    rng = random.Random(0)
    for _ in range(50):
        decide_at_random(desk, rng)
    assert len(desk.match.decisions) > 15
    assert_downloads_are_the_pages(desk)

    before = desk.clusters(), desk.pairs(), desk.overview
    desk.reopen()
    assert (desk.clusters(), desk.pairs(), desk.overview) == before
    first_match = desk.match
    desk.run(key="Id", on=["Last Name", "First Name", "Street"])
    assert_downloads_are_the_pages(desk)

    desk.match = first_match
    for id in list(desk.match.decisions):
        desk.undo(id=id)
    assert [desk.download(table).read_bytes() for table in TABLES] == untouched


def test_the_pairs_carry_the_decisions_to_a_nightly_run(run, assert_as_the_command):
    desk = Desk().run(key="Id")
    desk.decide(pairs=[desk.pair("12", "16")], same=True)
    desk.take_out("13")
    dqs.kb.create("crm")
    run(f"pair import crm customers {desk.download('pairs', 'xlsx')}")
    assert_as_the_command(Desk().run(key="Id"), CUSTOMERS, "csv", "--key=Id")
    assert desk.download("golden").read_bytes() == Path("golden.csv").read_bytes()


def test_a_match_and_its_decisions_of_the_first_format_open_whole():
    shutil.unpack_archive(Path(__file__).with_name("format_1.zip"), "project")
    desk = Desk()
    desk.match = Match(Path("project/match"), Path("project"), Source("project/source.csv"))
    assert desk.groups() == {"1 3", "7 8", "9 10", "12 16"}
    assert desk.download("golden").read_bytes() == Path("project/golden.csv").read_bytes()


def test_a_match_of_a_later_format_is_refused():
    desk = Desk().run()
    path = desk.match.folder / "match.json"
    stored = json.loads(path.read_text())
    assert stored["format"] == 1
    path.write_text(json.dumps(stored | {"format": 2}))
    with pytest.raises(StorageError, match="later release"):
        desk.reopen()


def test_a_file_that_reads_otherwise_than_it_did_is_not_downloaded():
    desk = Desk().run()
    Path(desk.project.source().location).write_text(CUSTOMERS.read_text().replace("Ada", "Eve"))
    with pytest.raises(ConflictError, match="no longer reads"):
        desk.download("golden")
