"""Every command that reads gives one result for all the ways of saving the table in awkward/."""

from pathlib import Path

import pytest

import dqs

pytestmark = pytest.mark.parametrize(
    "file", sorted((Path(__file__).parent.parent / "awkward").iterdir()), ids=lambda path: path.name
)


@pytest.mark.parametrize("piped", [False, True])
def test_cleansing_reads_the_same_cells(records, file, piped):
    options = "--kb reference --map Code=us-ca-state --map Name=us-ca-state"
    rows = records(f"cleanse {'-' if piped else file} {options}", input=file.read_bytes())
    assert [(row["Code_Source"], row["Name_Output"], row["Note"]) for row in rows] == [
        ("QC", "QC", "one, two; three"),
        ("NA", "02108", 'a "b"\nc'),
        ("TN", "TN", ""),
    ]


def test_named_columns_give_the_same_values(run, file):
    run("kb create kb")
    run("domain create kb code")
    run(f"value import kb code {file} --leading Code --synonyms Name")
    values = [value.text for value in dqs.value.list("kb", "code")]
    assert values == ["NA", "02108", "QC", "Québec", "TN", "Tennessee"]


def test_all_columns_give_the_same_values(run, file):
    run("kb create kb")
    run("domain create kb code")
    run("value import kb code -", input=file.read_bytes())
    values = [value.text for value in dqs.value.list("kb", "code")]
    assert values == [
        "NA",
        "02108",
        'a "b"\nc',
        "QC",
        "Québec",
        "one, two; three",
        "TN",
        "Tennessee",
    ]


def test_named_columns_give_the_same_relations(run, file):
    run("kb create kb")
    run("domain create kb d")
    run(f"relation import kb d {file} --term Name --replacement Code")
    pairs = [(relation.term, relation.replacement) for relation in dqs.relation.list("kb", "d")]
    assert pairs == [("02108", "NA"), ("Québec", "QC"), ("Tennessee", "TN")]


def test_the_same_terms_are_looked_up(records, file):
    rows = records(f"terms lookup {file} --column Name --terms {file} --terms-column Name --totals")
    assert [row["Term"] for row in rows] == ["02108", "Québec", "Tennessee"]


def test_the_same_terms_are_extracted(records, file):
    rows = records(f"terms extract {file} --column Name --threshold 1")
    assert {"Term": "Tennessee", "Score": "1"} in rows


def test_vectors_get_the_same_keys(run, file):
    run(f"vectors build {file} --column Name --key Code --min-support 1 -o out")
    assert dqs.vectors.load("out").keys == ["QC", "NA", "TN"]


def test_the_same_exclusions_are_imported(run, file):
    run("kb create kb")
    run(f"exclusion import kb {file} --column Code")
    assert dqs.exclusion.list("kb") == ["NA", "QC", "TN"]
