"""Deciding on pairs in a spreadsheet, and moving decisions to another store."""

import openpyxl
import pytest

import dqs
from dqs.errors import ConflictError, InputError
from tests.jobs.pairs.members import MEMBERS, STRANGERS, clusters, fill_in, with_keys, write

MATCH = "match members.csv --key Id"


def stored(**options):
    return {
        (*sorted([decision.first, decision.second]), decision.decision)
        for decision in dqs.pair.list("club", **options)
    }


def test_a_filled_in_sheet_is_obeyed(sheet, run, records):
    fill_in("pairs.csv", {"1": " Different"})
    run("pair import club members pairs.csv")
    assert clusters(records(MATCH)) == [["3", "4"]]


def test_a_sheet_alone_tells_its_table_from_another(sheet, records):
    fill_in("pairs.csv", {"1": "different"})
    dqs.pair.import_("club", "members", "pairs.csv")
    write("members.csv", STRANGERS)
    assert clusters(records(MATCH)) == [["1", "2"], ["3", "4"]]


def test_one_record_in_common_does_not_make_it_the_same_table(sheet, run):
    fill_in("pairs.csv", {"1": "different"})
    dqs.pair.import_("club", "members", "pairs.csv")
    write("members.csv", [MEMBERS[0], *STRANGERS[1:]])
    assert "Did not use the 1 decision" in run(MATCH).stderr


def test_a_sheet_that_is_imported_again_adds_only_what_is_new(sheet):
    fill_in("pairs.csv", {"1": "no"})
    dqs.pair.import_("club", "members", "pairs.csv")
    fill_in("pairs.csv", {"1": "no", "3": "yes"})
    result = dqs.pair.import_("club", "members", "pairs.csv")
    assert (result.ids, result.skipped) == ([2], 1)


@pytest.mark.parametrize(
    ("keys", "as_saved"),
    [
        (["007", "7"], ["7", "7"]),
        (["1E5", "100000"], ["1.00E+05", "100000"]),
        (["3-4", "MAR1"], ["04-Mar", "01-Mar"]),
        (["12345678901234567890", "12345678901234567891"], ["1.23457E+19"] * 2),
        (["é|1", "a:b]"], ["Ã©|1", "a:b]"]),
    ],
)
def test_keys_survive_what_a_spreadsheet_makes_of_them(run, keys, as_saved):
    write("members.csv", with_keys(MEMBERS, [*keys, "c", "d", "e", "f"]))
    run(f"{MATCH} --pairs pairs.csv")
    saved = dict(zip(keys, as_saved, strict=True))

    def save(row):
        return {heading: saved.get(row[heading], row[heading]) for heading in ("Key 1", "Key 2")}

    fill_in("pairs.csv", {keys[0]: "different"}, save)
    dqs.pair.import_("club", "members", "pairs.csv")
    assert stored() == {(*sorted(keys), "different")}


def test_a_workbook_keeps_keys_and_formulas_as_text_and_is_read_back(run):
    write("members.csv", with_keys(MEMBERS[:2] + MEMBERS[4:], ["007", "=1+1", "c", "d"]))
    run(f"{MATCH} --pairs pairs.xlsx")
    workbook = openpyxl.load_workbook("pairs.xlsx")
    decision, _, *keys = workbook.worksheets[0][2][:4]
    assert {(cell.value, cell.data_type) for cell in keys} == {("007", "s"), ("=1+1", "s")}
    decision.value = "different"
    workbook.save("pairs.xlsx")
    run("pair import club members pairs.xlsx")
    assert stored() == {("007", "=1+1", "different")}


def test_one_bad_row_stores_nothing(sheet, club):
    fill_in("pairs.csv", {"1": "same", "3": "perhaps"})
    with pytest.raises(InputError, match=r"Row \d: 'perhaps' is not a decision"):
        dqs.pair.import_("club", "members", "pairs.csv")
    assert stored() == set()


def test_a_key_that_was_typed_over_is_refused(sheet):
    fill_in("pairs.csv", {"1": "same"}, lambda row: {"Key 2": "6"})
    with pytest.raises(InputError, match="Key 2 is '6', but Pair has"):
        dqs.pair.import_("club", "members", "pairs.csv")


def test_a_row_that_contradicts_a_decision_names_it(sheet, club):
    dqs.pair.same("club", "members", 1, 2)
    fill_in("pairs.csv", {"1": "different"})
    with pytest.raises(InputError, match=r"cannot be different: .* the same \(decision 1"):
        dqs.pair.import_("club", "members", "pairs.csv")


def test_the_sheet_of_another_table_is_refused(club, run):
    write("others.csv", STRANGERS)
    run("match others.csv --key Id --pairs pairs.csv")
    fill_in("pairs.csv", {"1": "different"})
    with pytest.raises(ConflictError, match="These pairs are not of members"):
        dqs.pair.import_("club", "members", "pairs.csv")


def test_a_sheet_without_decisions_says_so(sheet, run):
    assert (
        "No row of pairs.csv has a decision" in run("pair import club members pairs.csv", 1).stderr
    )


def test_the_pairs_of_a_match_without_a_key_cannot_be_decided(sheet, run):
    run("match members.csv --pairs keyless.csv")
    assert "Match with --key" in run("pair import club members keyless.csv", 1).stderr


def test_an_export_keeps_the_author_and_the_time(sheet, run):
    fill_in("pairs.csv", {"1": "different"})
    run("pair import club members pairs.csv --by ann")
    run("pair export club members -o decided.csv")
    run("pair import club members decided.csv --store other.db")
    assert dqs.pair.list("club", store="other.db") == dqs.pair.list("club")


def test_decisions_by_key_alone_ask_another_store_to_track_their_table(club, run, records):
    dqs.pair.different("club", "members", 1, 2)
    run("pair export club members -o decided.csv")
    assert "dqs pair track" in run("pair import club members decided.csv --store other.db").stderr
    run("pair track club members members.csv --key Id --store other.db")
    assert clusters(records(f"{MATCH} --store other.db")) == [["3", "4"]]
