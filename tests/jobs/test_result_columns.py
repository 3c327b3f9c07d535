"""The columns of results: names in snake case, the reasons of rejects, and the key of a lookup."""

import csv
import re
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dqs
from dqs.columnar.reserved_words import RESERVED_WORDS
from dqs.columnar.snake_names import snake_names

PEOPLE = """Customer Id,Full Name,E-Mail,State
7,Ann Lee,ann.lee@example.org,Tennessee
8,Ann Lee,ann.lee@example.org,TN
9,Bo Diaz,bo@example.org,AB
"""


def rows_of(name):
    return list(csv.DictReader(Path(name).read_text(encoding="utf-8").splitlines()))


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Record Status", "CustomerID", "HTTPCode"], "record_status customer_id http_code"),
        (
            ["Order", "user", "2024 sales", "", "%"],
            "order_ user_ column_2024_sales column_ column_2",
        ),
        (["Straße", "Prénom", "Мой город", "Owner's"], "strasse prenom мой_город owners"),
        (["Zip Code", "zip_code", "ZIP-code"], "zip_code_2 zip_code zip_code_3"),
        (["x" * 70 + "_Source", "x" * 70 + "_Output"], f"{'x' * 56}_source {'x' * 56}_output"),
    ],
)
def test_names_in_snake_case(names, expected):
    assert snake_names(names) == expected.split()


@given(st.lists(st.text(max_size=80) | st.sampled_from(["a", "A", "a_2", "In", "é" * 70])))
def test_snake_names_are_distinct_short_and_settled(names):
    snake = snake_names(names)
    assert len(set(snake)) == len(names)
    assert all(len(name.encode()) <= 63 and name[0].isalpha() for name in snake)
    assert not re.search(r"[^a-z0-9_\x80-\uffff]", "".join(snake))
    assert snake_names(snake) == snake


def test_a_database_takes_them_without_quotes(run, geo, database):
    headings = ["State", "1st", "Город", "Größe (m²)", "x" * 99, *sorted(RESERVED_WORDS)[::9]]
    Path("in.csv").write_text(f"{','.join(headings)}\nTN{',a' * (len(headings) - 1)}\n", "utf-8")
    run(f"cleanse in.csv --kb geo --map State=state --names snake -o '{database.url}' --to-table t")
    bare = ", ".join(["state_output", "record_status", *snake_names(headings)[1:]])
    assert database.rows(f"SELECT {bare} FROM t") == [("TN", "Correct", *"a" * len(headings[1:]))]


def test_snake_results_are_read_back_as_any_others(run, geo):
    Path("in.csv").write_text(PEOPLE)
    match = "match in.csv --key 'Customer Id' --names snake --overwrite -o m.csv"
    run(f"{match} --golden golden.csv --pairs pairs.csv")
    assert "2 ids kept" in run(f"{match} --previous m.csv").stderr
    assert rows_of("golden.csv")[0]["member_keys"] == "7; 8"
    [pair] = rows_of("pairs.csv")
    pd.DataFrame([pair | {"decision": "different"}]).to_csv("pairs.csv", index=False)
    run("pair import geo people pairs.csv")

    run("cleanse in.csv --kb geo --map State=state --names snake -o clean.csv")
    told = run("match clean.csv --key customer_id --names snake -o first.csv").stderr
    assert "record_status" not in told
    run("match first.csv --key customer_id --names snake -o second.csv")
    assert list(rows_of("second.csv")[0]) == list(rows_of("first.csv")[0])


def test_python_takes_names(geo):
    frame = pd.DataFrame({"Full Name": ["Ann Lee"], "State": ["TN"]})
    cleansed = dqs.cleanse(frame, "geo", {"State": "state"}, data_only=True, names="snake")
    assert list(cleansed) == ["full_name", "state"]
    assert "cluster_id" in dqs.match(frame, on="Full Name:full-name", names="snake").golden


def test_rejects_of_data_only_say_why_also_when_cleansed_again(run, geo):
    Path("in.csv").write_text("Work,Home\nTN,TN\nAlberta,Mars\nMars,Venus\n")
    options = "--kb geo --map Work=state --map Home=state --data-only"
    run(f"cleanse in.csv {options} -o out.csv --rejects bad.csv")
    run(f"cleanse bad.csv {options} -o none.csv --rejects again.csv")
    assert rows_of("out.csv") == [{"Work": "TN", "Home": "TN"}]
    assert Path("bad.csv").read_text().splitlines() == [
        "Work,Home,Reject Reason",
        "AB,Mars,Home: Not in domain",
        "Mars,Venus,Work: Not in domain; Home: Not in domain",
    ]
    assert Path("again.csv").read_text() == Path("bad.csv").read_text()


def test_a_lookup_writes_the_key_in_place_of_the_text(records, run, geo):
    Path("in.csv").write_text("Note,Id,Other\nfrom Alberta to AB,007,x\nnowhere,8,y\n")
    lookup = "terms lookup in.csv --column Note --kb geo --domain state --key id"
    assert records(lookup) == [{"Term": "AB", "Frequency": "2", "Id": "007"}]
    assert "cannot go with --key" in run(f"{lookup} --totals", 1).stderr
