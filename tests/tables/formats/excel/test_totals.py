"""A last row is left out only if its formula adds up the records."""

import pandas as pd
import pytest
import xlsxwriter

from dqs.tables import limits
from dqs.tables.places import Source
from dqs.tables.reading import open_table


def read(formulas, row_count=5):
    """Save rows with a formula in column B of some. Return the rows' numbers and the notes."""
    with xlsxwriter.Workbook("in.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["State", "Amount"])
        for row in range(2, row_count + 1):
            sheet.write_row(row - 1, 0, ["TN", formulas.get(row, 5)])
    with open_table(Source("in.xlsx")) as table:
        return [row for batch in table.batches for row in batch.index], table.notes.lines()


@pytest.mark.parametrize(
    "formula",
    ["=SUM(B2:B4)", "=SUM($B$1:$B$3)", "=SUBTOTAL(9,B2:B4)", "=SUBTOTAL(109,Orders[Amount])"],
)
def test_a_row_of_totals_is_no_record(formula):
    assert read({5: formula}) == ([2, 3, 4], ["Skipped row 5, which adds up the records."])


@pytest.mark.parametrize(
    "formulas",
    [
        {5: "=SUM(A2:A4)"},
        {5: "=SUM(A5:A5)"},
        {5: "=SUM(B3:B4)"},
        {5: "=SUM(B2:B4)*0.2"},
        {5: "=SUBTOTAL(109,Orders[[#This Row],[Amount]])"},
        {4: "=SUM(B2:B3)"},
        {4: "=SUM(B2:B3)", 5: "=SUM(B2:B4)"},
    ],
)
def test_any_other_row_with_a_sum_is_a_record(formulas):
    assert read(formulas) == ([2, 3, 4, 5], [])


@pytest.mark.parametrize("formula", ["=SUM(C2:C3)", "=SUBTOTAL(109,Orders[Amount])"])
def test_a_record_with_a_sum_beside_it_is_kept(formula):
    with xlsxwriter.Workbook("in.xlsx") as book:
        sheet = book.add_worksheet()
        rows = [["State", "Amount", "Fees"], ["TN", 5, 1], ["OH", 6, 2], ["UT", 7, formula]]
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    with open_table(Source("in.xlsx")) as table:
        assert [state for batch in table.batches for state in batch["State"]] == ["TN", "OH", "UT"]


def test_a_typed_total_is_added_up_over_all_blocks():
    rows = [["State", "Amount"], *[["TN", 2]] * 3000, ["Total", 6000]]
    pd.DataFrame(rows).to_excel("in.xlsx", header=False, index=False)
    with open_table(Source("in.xlsx")) as table:
        sizes = list(map(len, table.batches))
    assert len(sizes) > 2
    assert (sum(sizes), table.notes.totals_row) == (3000, 3002)


def test_a_sum_at_the_end_of_a_block_is_kept_if_a_record_follows(monkeypatch):
    monkeypatch.setattr(limits, "BATCH_BYTES", 1000)
    assert read({599: "=SUM(B2:B598)"}, 600) == (list(range(2, 601)), [])
    assert read({600: "=SUM(B2:B599)"}, 600)[0] == list(range(2, 600))
