"""Whatever a table holds, every record comes out as it went in."""

import csv
from collections import Counter
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

HEADINGS = ["Name", "Street", "ZIP", "Phone"]
ODD_CELLS = st.sampled_from(["", " ", "N/A", "NA", "007", "=1+1", 'a,"b"', "two\nlines", "é", "😀"])
RECORDS = st.tuples(
    st.sampled_from(["Ada Exampleton", "ADA  EXAMPLETON ", "Bob Mockwell"]) | ODD_CELLS,
    st.sampled_from(["12 Sample Street", "12 Sample St", "7 Fiction Ave"]) | ODD_CELLS,
    st.sampled_from(["62701", "04540"]) | ODD_CELLS,
    st.sampled_from(["217-555-0101", "(217) 555-0101", "937-555-0112"]) | ODD_CELLS,
)
TABLES = st.lists(RECORDS, max_size=14)


def write(name, records):
    keyed = [
        dict(zip(["Id", *HEADINGS], [f"k{number}", *record], strict=True))
        for number, record in enumerate(records)
    ]
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, ["Id", *HEADINGS], quoting=csv.QUOTE_ALL)
        writer.writeheader()
        writer.writerows(keyed)
    return keyed


def own_cells(record):
    return {name: record[name] for name in ["Id", *HEADINGS]}


@settings(max_examples=25)
@given(TABLES)
def test_each_record_is_in_the_result_and_in_one_golden_record(records, table):
    source = write("in.csv", table)
    result = records("match in.csv --key Id --golden golden.csv --verbatim --overwrite")
    with Path("golden.csv").open(newline="", encoding="utf-8") as file:
        golden = list(csv.DictReader(file))

    assert list(map(own_cells, result)) == source
    sizes = Counter(record["Cluster Id"] for record in result)
    for record in result:
        assert int(record["Cluster Size"]) == sizes[record["Cluster Id"]]
        assert (record["Match Status"] == "Matched") == (record["Cluster Size"] != "1")
    survivors = [record["Id"] for record in result if record["Survivor"] == "true"]
    assert [record["Survivor Key"] for record in golden] == survivors
    assert Counter(record["Cluster Id"] for record in golden) == Counter(set(sizes))

    by_key = {record["Id"]: record for record in source}
    for record in golden:
        members = [row["Id"] for row in result if row["Cluster Id"] == record["Cluster Id"]]
        assert record["Member Keys"].split("; ") == members
        traced = dict(entry.split(": ") for entry in record["Cell Sources"].split("; ") if entry)
        for name in HEADINGS:
            origin = traced.get(name, record["Survivor Key"])
            assert origin in members
            assert record[name] == by_key[origin][name]


@settings(max_examples=15)
@given(TABLES, TABLES)
def test_linking_keeps_each_record_and_names_only_partners_that_exist(records, table, other):
    source = write("in.csv", table)
    other_keys = {record["Id"] for record in write("other.csv", other)}
    result = records("match in.csv --with other.csv --key Id --on Name --on Phone --verbatim")
    assert list(map(own_cells, result)) == source
    for record in result:
        assert (record["Match Key"] in other_keys) == (record["Match Status"] != "Unique")
