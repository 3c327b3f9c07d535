"""Importing lists of values, relations and exclusions."""

from pathlib import Path

import pandas as pd
import pytest

import dqs
from dqs.knowledge.records import Relation, Value

OHIO = {"OH": None, "Ohio": "OH", "O.": "OH", "UT": None}


@pytest.fixture
def imported():
    """Import a text as a file, and return each stored value with its target."""
    dqs.kb.create("kb")
    dqs.domain.create("kb", "state")

    def imported(text, name="in.csv", **options):
        Path(name).write_text(text)
        dqs.value.import_("kb", "state", name, **options)
        return {value.text: value.target for value in dqs.value.list("kb", "state")}

    return imported


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Leading Value,Synonym\nOH,Ohio,O.\nUT\n", {}),
        ("value;synonym\nOH;Ohio\n\noh;O.\nUT;\n", {}),
        ("Our states\n\nSTATE,a,b\nOH, Ohio ,O.\nUT,,\n", {}),
        ('term, other\nOH, "Ohio", O.\nUT\n', {}),
        ("OH,Ohio,O.\nUT\n", {"header": False}),
        ("code,name\nOH,Ohio,O.\nUT\n", {"header": True}),
        ("n,a,code,b\n1,Ohio,OH,O.\n2,,UT,\n", {"leading": "code", "synonyms": ["a", "b"]}),
    ],
)
def test_each_layout_of_a_list_gives_the_same_groups(imported, text, options):
    assert imported(text, **options) == OHIO


def test_a_text_file_is_a_value_for_each_line(imported):
    assert imported('value\nKorea, "South"\n', "in.txt") == {'Korea, "South"': None, "value": None}


def test_a_python_list_is_a_row_for_each_item(imported):
    assert dqs.value.import_("kb", "state", [("OH", "Ohio", "O."), ("UT",)]).added == 4


def test_a_series_adds_the_values_that_are_not_stored(imported):
    dqs.value.add("kb", "state", "OH")
    assert dqs.value.import_("kb", "state", pd.Series(["OH", "TX"])).added == 1


def test_a_dataframe_is_imported_whatever_its_index(imported):
    frame = pd.DataFrame({"a": ["OH", "OH", "UT"], "b": ["Ohio", "O.", None]}, index=[7, 7, 7])
    assert dqs.value.import_("kb", "state", frame).added == 4
    assert imported("value\n") == OHIO


@pytest.mark.parametrize(
    ("text", "options", "complaint"),
    [
        ("OH,Ohio\n", {}, "header=True or header=False"),
        ("apple\nterm\npear\n", {}, "header=True or header=False"),
        ("value\nKorea, South\n", {}, "row 2: 2 cells, but the header has 1"),
        ("OH;Ohio\nUT\nTX\n", {"header": False}, "--delimiter"),
    ],
)
def test_what_could_lose_or_invent_a_value_is_refused(imported, text, options, complaint):
    with pytest.raises(dqs.DqsError, match=complaint):
        imported(text, **options)


def test_a_failed_import_lists_all_bad_rows_and_changes_nothing(imported):
    before = imported("value,synonym\nOH,Ohio\n")
    with pytest.raises(dqs.DqsError) as error:
        imported("value,synonym\nUT,Utah\nTX,Ohio\n\n,Iowa\nUtah\n")
    assert [problem[:5] for problem in error.value.problems] == ["Row 3", "Row 5", "Row 6"]
    assert imported("value\n") == before


def test_a_failed_import_of_relations_lists_all_bad_rows(imported):
    Path("bad.csv").write_text("term,replacement\na,b\nb,c\nd\na,x\n")
    with pytest.raises(dqs.DqsError) as error:
        dqs.relation.import_("kb", "state", "bad.csv")
    assert [problem[:5] for problem in error.value.problems] == ["Row 3", "Row 4", "Row 5"]


def test_the_problem_of_a_row_names_options_as_each_face_does(geo, run):
    Path("bad.csv").write_text("term,b,c\nRoad,Rd.,usual\n")
    assert "with --term and --replacement." in run("relation import geo state bad.csv", 1).stderr
    with pytest.raises(dqs.DqsError, match="with term= and replacement="):
        dqs.relation.import_("geo", "state", "bad.csv")


def test_relations_are_read_from_the_columns_that_are_named(imported):
    Path("good.csv").write_text("abb,full\nRd.,Road\n")
    dqs.relation.import_("kb", "state", "good.csv", term="full", replacement="abb", suffix=True)
    assert dqs.relation.list("kb", "state") == [
        Relation(term="Road", replacement="Rd.", suffix=True)
    ]


def test_relations_follow_a_header_in_another_order(geo, run):
    Path("relations.csv").write_text("Replacement,Remark,Term\nAve.,usual,Avenue\n")
    run("relation import geo state relations.csv")
    assert dqs.relation.list("geo", "state") == [
        Relation(term="Avenue", replacement="Ave.", suffix=False)
    ]


def test_exclusions_come_from_the_column_headed_term(geo, run):
    Path("terms.csv").write_text("Id,Term\n1,model\n")
    run("exclusion import geo terms.csv --header")
    assert dqs.exclusion.list("geo") == ["model"]


def test_values_under_a_header_in_another_order_are_refused(geo, run):
    Path("values.csv").write_text("Synonym,Value\nOhio,OH\n")
    assert "--leading" in run("value import geo state values.csv --header", 1).stderr


def test_a_first_value_says_that_it_makes_a_list(geo, run):
    run("domain create geo count --type integer")
    assert "--unknown correct" in run("value add geo count 0").stderr
    assert "--unknown" not in run("value add geo count 1").stderr


def test_dqs_null_is_no_value_and_its_synonyms_are_placeholders(imported):
    imported("value,synonym\nDQS_NULL\nOH,DQS_NULL\nDQS_NULL,tbd\n")
    assert dqs.value.list("kb", "state") == [
        Value(text="OH", kind="leading", target=None),
        Value(text="tbd", kind="placeholder", target=None),
    ]


def test_dqs_null_is_no_exclusion(imported):
    dqs.exclusion.import_("kb", ["DQS_NULL", "model"])
    assert dqs.exclusion.list("kb") == ["model"]


def test_dqs_null_is_no_replacement(imported):
    with pytest.raises(dqs.DqsError, match="blank"):
        dqs.relation.import_("kb", "state", [("Inc", "DQS_NULL")])
