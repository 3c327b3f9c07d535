"""Decisions on pairs and clusters: what they change, what refuses them, and how long they hold."""

from pathlib import Path

import openpyxl
import pytest

from dqs.errors import ConflictError, InputError
from dqs.jobs.knowledge.library import Library
from dqs.jobs.projects.duplicates.choices import why_out_of_date
from dqs.jobs.projects.duplicates.filters import Filter, State
from dqs.jobs.projects.result import browsing, deciding
from dqs.jobs.projects.result.filters import Filter as ResultFilter
from dqs.jobs.projects.result.log import Action
from dqs.jobs.projects.result.opened import result_of
from dqs.jobs.session import Session
from tests.jobs.projects.duplicates.desk import CUSTOMERS, Desk
from tests.jobs.projects.duplicates.people import people_file

FOUND = {"1 3 13", "2 5", "7 8", "9 10"}


@pytest.fixture
def desk():
    return Desk().run(key="Id")


def customers_with(*lines):
    Path("more.csv").write_text(CUSTOMERS.read_text() + "".join(f"{line}\n" for line in lines))
    return Desk("more.csv")


def test_a_pair_that_is_the_same_becomes_a_cluster_until_that_is_undone(desk):
    assert desk.groups() == FOUND
    outcome = desk.decide(pairs=[desk.pair("12", "16")], same=True)
    assert outcome.description == "Records 12 and 16 are the same."
    [cluster] = desk.clusters(state=State.SAME)
    assert (cluster.confidence, cluster.golden[0]) == (1, "Hana")
    assert [decision.author for decision in cluster.decisions] == ["ann"]
    assert desk.overview.golden_records == 10
    with pytest.raises(ConflictError, match="no decision"):
        desk.undo(by="bob")
    desk.undo()
    assert desk.groups() == FOUND
    with pytest.raises(ConflictError, match="undone already"):
        desk.undo(batch=outcome.batch)


def test_the_records_of_a_pair_that_differs_are_unique(desk):
    desk.decide(pairs=[desk.pair("12", "16")], same=False)
    assert desk.rows("matched")[15]["Match Status"] == "Unique"
    last = desk.rows("pairs")[-1]
    assert (last["Decision"], last["Match Status"]) == ("different", "Different")


@pytest.mark.parametrize("key", ["14", "17", "19"])
def test_the_others_stay_together_whichever_copy_is_taken_out(key):
    ivan = CUSTOMERS.read_text().splitlines()[14].partition(",")[2]
    desk = customers_with(*(f"{id},{ivan}" for id in (17, 18, 19))).run(key="Id")
    desk.take_out(key)
    rest = [each for each in ("14", "17", "18", "19") if each != key]
    assert desk.groups() == FOUND | {" ".join(rest)}
    statuses = {row["Id"]: row["Match Status"] for row in desk.rows("matched")}
    assert [statuses[each] for each in [key, *rest]] == ["Unique", "Matched", "Matched", "Matched"]
    desk.undo()
    desk.take_out("14", "19")
    assert desk.groups() == FOUND | {"14 19", "17 18"}


def test_a_cluster_is_split_whole_and_is_not_taken_out_whole(desk):
    with pytest.raises(InputError, match="leave the others"):
        desk.take_out("1", "3", "13")
    desk.decide(clusters=[desk.record("3")], same=False)
    assert desk.groups() == FOUND - {"1 3 13"}


def test_a_contradiction_is_refused_and_names_the_decision_in_its_way(desk):
    cluster = [desk.record("1")]
    desk.decide(clusters=cluster, same=True, by="bob")
    obstacle = "bob decided that records 1, 3 and 13 are the same"
    with pytest.raises(ConflictError, match=f"Record 3 cannot be taken out: {obstacle}"):
        desk.take_out("3")
    with pytest.raises(ConflictError, match=f"cannot all differ: {obstacle}"):
        desk.decide(clusters=cluster, same=False)
    pair = [desk.pair("12", "16")]
    desk.decide(pairs=pair, same=False, by="bob")
    with pytest.raises(ConflictError, match="cannot be the same: bob decided that records 12 and"):
        desk.decide(pairs=pair, same=True)
    with pytest.raises(ConflictError, match="are different already: bob"):
        desk.decide(pairs=pair, same=False)
    assert desk.overview.decisions == 2


def test_records_that_differ_are_not_joined_through_a_third():
    desk = customers_with("17,Hana,Specimen,,,Tampa,FL,,,,Web,2020-01-01").run(
        key="Id", must=["City"]
    )
    desk.decide(pairs=[pair.id for pair in desk.pairs(search="specimen")][:1], same=False)
    [decision] = desk.match.decisions.values()
    outcome = desk.decide(shown_pairs=Filter(), same=True)
    one, another = desk.match.leader[decision.records]
    assert one != another
    assert "cannot be the same: ann decided" in outcome.warnings[0]


def test_nobody_decides_on_a_cluster_that_a_colleague_has_changed_unseen(desk):
    seen = desk.overview.revision
    desk.take_out("13", by="bob")
    change = "changed meanwhile: bob decided that record 13 does not belong with records 1 and 3"
    with pytest.raises(ConflictError, match=change):
        desk.decide(clusters=[desk.record("1")], same=True, revision=seen)
    with pytest.raises(ConflictError, match=change):
        desk.take_out("3", revision=seen)
    with pytest.raises(ConflictError, match="bob has been deciding"):
        desk.decide(shown_clusters=Filter(), same=True, revision=seen)
    assert desk.decide(clusters=[desk.record("2")], same=True, revision=seen).count == 1
    desk.run()
    with pytest.raises(ConflictError, match="matched again"):
        desk.decide(pairs=[0], same=True, revision=seen)


def test_a_cluster_that_has_grown_in_ones_own_other_tab_is_not_confirmed_unseen(desk):
    seen = desk.overview.revision
    desk.take_out("13")
    shrunk = desk.overview.revision
    desk.decide(clusters=[desk.record("1")], same=True, revision=seen)
    desk.undo()
    desk.undo()
    with pytest.raises(ConflictError, match="ann undid a decision"):
        desk.decide(clusters=[desk.record("1")], same=True, revision=shrunk)


def test_one_undo_takes_back_a_batch_and_one_of_its_decisions_can_go_alone(desk):
    outcome = desk.decide(shown_clusters=Filter(), same=False)
    assert (outcome.count, desk.groups()) == (4, set())
    desk.undo(id=outcome.batch + 1, by="bob")
    assert len(desk.groups()) == 1
    assert desk.undo().count == 3
    assert desk.groups() == FOUND


def test_filters_narrow_the_pairs_which_come_with_the_least_certain_first():
    desk = Desk(people_file()).run()
    pairs = desk.pairs()
    certainties = [abs(pair.confidence - 0.5) for pair in pairs]
    assert certainties == pytest.approx(sorted(certainties), abs=2e-4)
    assert desk.pairs(at_least=0.6) == [pair for pair in pairs if pair.confidence >= 0.6]
    assert desk.pairs(at_most=0.4) == [pair for pair in pairs if pair.confidence <= 0.4]
    differing = [pair for pair in pairs if pair.agreements["First Name"] == "different"]
    assert desk.pairs(differs="First Name") == differing
    confidences = [cluster.confidence for cluster in desk.clusters()]
    assert confidences == sorted(confidences)


def test_a_search_finds_the_cluster_of_any_of_its_records(desk):
    for search in "exampelton", "ILLIN sample", "*mpelto":
        assert [cluster.size for cluster in desk.clusters(search=search)] == [3]
    assert desk.clusters(search="ivan") == []
    assert len(desk.clusters(search="ivan", alone_too=True)) == 1


def test_decisions_hold_for_the_cleansed_data_and_the_match_says_when_it_is_out_of_date(desk):
    def change():
        return why_out_of_date(desk.project, desk.match.kept.manifest.result_revision)

    desk.take_out("13")
    assert change() is None
    desk.cleanse({"State": "us-ca-state"})
    assert change() == "The file has been cleansed since."
    desk.run(key="Id")
    assert (change(), desk.overview.cleansed_with) == (None, "reference")
    assert "1 3" in desk.groups()

    result = result_of(desk.project)
    idaho = ResultFilter("State", search="ID")
    selection = deciding.Selection(browsing.overview(result).revision, shown=idaho)
    deciding.decide(Library(Session()), result, selection, Action.RETYPE, "Idaho")
    assert change() == "The result has other decisions by now."
    assert desk.rows("matched")[13]["State"] == "ID"
    assert desk.run().rows("matched")[13]["State"] == "Idaho"
    desk.cleanse({"State": "us-ca-state"})
    assert change() == "The file has been cleansed again since."
    desk.run(cleansed=False)
    assert (change(), desk.overview.cleansed_with) == (None, None)


def test_a_decision_never_lands_on_the_records_of_another_sheet():
    heading, *rows = [line.split(",") for line in CUSTOMERS.read_text().splitlines()]
    book = openpyxl.Workbook()
    for sheet, records in (book.active, rows), (book.create_sheet("Other"), [*rows[:-1]]):
        for row in heading, *records:
            sheet.append(row)
    book.save("two.xlsx")
    desk = Desk("two.xlsx")
    desk.cleanse({"State": "us-ca-state"})
    desk.run(key="Id").take_out("13")
    desk.read_as(sheet="Other")
    assert "another way" in why_out_of_date(desk.project, None)
    desk.run(key="Id")
    assert "1 3 13" in desk.groups()
    assert (desk.overview.dormant, desk.overview.cleansed_with) == (1, None)
    desk.read_as()
    assert "1 3" in desk.run(key="Id").groups()


def test_a_golden_record_whose_dates_have_no_clear_order_says_so_and_spares_the_others():
    text = CUSTOMERS.read_text().replace("Shop,2024-04-22", "Shop,03/04/2024")
    Path("dates.csv").write_text(text.replace("FL,,,,Mailing,2020-08-03", "FL,,,,M,04/03/2024"))
    desk = Desk("dates.csv").run(key="Id", survive=["newest:Updated"])
    desk.decide(pairs=[desk.pair("12", "16")], same=True)
    assert [bool(cluster.golden_fault) for cluster in desk.clusters()] == [False] * 4 + [True]
    with pytest.raises(InputError, match="day first"):
        desk.download("golden")


def test_a_table_with_one_record_has_nothing_to_decide_and_one_with_none_is_refused():
    Path("one.csv").write_text("Name,Email\nAnn Lee,ann@example.com\n")
    desk = Desk("one.csv").run()
    assert (desk.pairs(), desk.clusters()) == ([], [])
    assert [row["Name"] for row in desk.rows("golden")] == ["Ann Lee"]
    assert desk.rows("pairs") == []
    Path("none.csv").write_text("Name,Email\n")
    with pytest.raises(InputError, match="no records"):
        Desk("none.csv").run()
