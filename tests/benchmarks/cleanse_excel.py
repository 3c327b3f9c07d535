"""Time cleansing a workbook of 200,000 rows against Polars, and writing one against pandas.

`--read` and `--write` run one half. `--large` adds a million rows, to show the memory.
"""

import random
import shutil
import subprocess
import sys
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

import xlsxwriter

from tests.benchmarks import generated, harness

ROWS = 200_000
LARGE_ROWS = 1_000_000
MAP = "--kb", "bench", "--map", "City=city", "--map", "State=us-ca-state", "--overwrite"


def save_with_pandas(path, cities, engine, rows=ROWS):
    """Save the orders, with an integer and four texts in each row."""
    [orders] = generated.orders(rows, cities)
    orders.to_pandas().to_excel(path, index=False, engine=engine)
    return path


def save_with_types(path, cities):
    """Save the orders with padded ZIPs, dates, amounts, formulas, blanks and inline strings."""
    rng = random.Random(0)
    [orders] = generated.orders(ROWS, cities)
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        zip_code, day, moment, money = (
            book.add_format({"num_format": code})
            for code in ("00000", "yyyy-mm-dd", "yyyy-mm-dd hh:mm", "#,##0.00")
        )
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, [*orders.column_names, "Due", "Placed", "Amount", "Tax", "Note"])
        for row, order in enumerate(orders.to_pylist(), 1):
            placed = datetime(2020, 1, 1) + timedelta(seconds=rng.randrange(10**8))
            amount = rng.randrange(100_000) / 100
            sheet.write_row(row, 0, list(order.values())[:4])
            sheet.write(row, 4, int(order["Zip"]), zip_code)
            sheet.write(row, 5, placed.date(), day)
            sheet.write(row, 6, placed, moment)
            sheet.write(row, 7, amount, money)
            sheet.write_formula(row, 8, f"=H{row + 1}*0.2", money, amount * 0.2)
            sheet.write(row, 9, rng.choice([None, None, "Wrap & send"]))
    return path


def save_again_with_libreoffice(path):
    """Open a workbook in LibreOffice, and save it in another folder."""
    folder = path.with_name("libreoffice")
    soffice = ["soffice", f"-env:UserInstallation={folder.as_uri()}/profile", "--headless"]
    soffice += ["--convert-to", "xlsx", "--outdir", folder, path]
    subprocess.run(soffice, check=True, capture_output=True)
    return folder / path.name


def reading(folder, cities):
    """Time a whole cleanse to CSV against Polars, which only reads."""
    workbooks = {
        engine: save_with_pandas(folder / f"{engine}.xlsx", cities, engine)
        for engine in ("xlsxwriter", "openpyxl")
    }
    workbooks["ten typed columns"] = typed = save_with_types(folder / "typed.xlsx", cities)
    if shutil.which("soffice"):
        workbooks["the same from LibreOffice"] = save_again_with_libreoffice(typed)
    for name, workbook in workbooks.items():
        runs = harness.alternate(
            {
                f"dqs, {name}": partial(cleanse, workbook, folder / "result.csv"),
                f"Polars, {name}": partial(harness.peer, "excel_reader", workbook),
            }
        )
        harness.ratio("dqs / Polars", *(run.seconds for run in runs.values()))


def writing(folder, cities):
    """Time a whole cleanse of a workbook into another against pandas, which only writes."""
    source = save_with_pandas(folder / "orders.xlsx", cities, "xlsxwriter")
    result, workbook = folder / "result.parquet", folder / "result.xlsx"
    cleanse(source, result)
    [ours] = harness.alternate({"dqs, to Excel": partial(cleanse, source, workbook)}).values()
    theirs = harness.alternate(
        {
            f"pandas, {engine}": partial(harness.peer, "excel_writer", result, workbook, engine)
            for engine in ("xlsxwriter", "openpyxl")
        },
        rounds=1,
    )
    fastest = min(run.seconds for run in theirs.values())
    harness.ratio("the faster pandas / dqs", fastest, ours.seconds)


def large(folder, cities):
    """Measure a workbook of a million rows, in and out."""
    source = save_with_pandas(folder / "large.xlsx", cities, "xlsxwriter", LARGE_ROWS)
    harness.report("dqs, a million rows to Excel", cleanse(source, folder / "result.xlsx"))


def cleanse(source, destination):
    """Run and measure the job."""
    return harness.dqs("cleanse", source, *MAP, "-o", destination)


if __name__ == "__main__":
    with harness.workspace() as scratch:
        places = generated.place_names(15_000)
        generated.publish_places(Path(scratch), places)
        if "--write" not in sys.argv:
            reading(Path(scratch), places)
        if "--read" not in sys.argv:
            writing(Path(scratch), places)
        if "--large" in sys.argv:
            large(Path(scratch), places)
