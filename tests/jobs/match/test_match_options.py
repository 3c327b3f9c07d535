"""What `dqs match` compares, and what it says of each record."""

import csv
import json
from pathlib import Path

import pandas as pd
import pytest

import dqs
from dqs.jobs.faults import JobError
from dqs.jobs.match.description import MatchJob
from dqs.jobs.output import Output
from dqs.tables.places import Source

ADDED = ["Cluster Id", "Cluster Size", "Match Status", "Match Confidence", "Match Reason"]


def read(name):
    with Path(name).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def cluster_of(result, key):
    [cluster] = [record["Cluster Id"] for record in result if record["Id"] == key]
    return [record["Id"] for record in result if record["Cluster Id"] == cluster]


@pytest.fixture
def compared(run):
    """Run a match, and return the role of each column that it compared."""

    def compared(line):
        run(f"match {line} --summary figures.json --overwrite")
        columns = json.loads(Path("figures.json").read_text())["columns"]
        return {column["name"]: column["role"] for column in columns}

    return compared


@pytest.mark.parametrize("key", ["--key Id", "--key ' id'", ""])
def test_duplicates_are_found_with_no_set_up(customers, records, key):
    result = records(f"match customers.csv {key}")
    assert list(result[0]) == [*customers, *ADDED, "Survivor"]
    assert cluster_of(result, "1") == ["1", "3", "13"]
    assert cluster_of(result, "6") == ["6"]


def test_a_unique_record_has_no_confidence_and_survives(customers, records):
    unique = records("match customers.csv --key Id")[3]
    assert [unique[name] for name in [*ADDED[1:], "Survivor"]] == ["1", "Unique", "", "", "true"]


def test_only_the_named_columns_are_compared(customers, compared):
    roles = compared("customers.csv --on email --on 'Last Name:text'")
    assert roles == {"Last Name": "text", "Email": "email"}


def test_a_heading_may_hold_a_colon(customers, compared):
    customers.rename(columns={"Email": "Mail: home"}).to_csv("in.csv", index=False)
    assert compared("in.csv --on 'Mail: home'") == {"Mail: home": "email"}


def test_a_column_that_must_agree_keeps_records_apart(customers, records):
    assert cluster_of(records("match customers.csv --key Id --must State"), "1") == ["1", "13"]


def test_a_mapped_column_is_compared_cleansed_and_written_as_it_was(customers, records):
    result = records("match customers.csv --must State --kb reference --map State=us-ca-state")
    assert cluster_of(result, "1") == ["1", "3", "13"]
    assert result[2]["State"] == "Illinois"


@pytest.mark.parametrize(("mapping", "is_told"), [("", True), ("--map State=us-ca-state", False)])
def test_a_knowledge_base_that_is_not_used_is_pointed_out(customers, run, mapping, is_told):
    told = run(f"match customers.csv --kb reference {mapping}").stderr
    assert ("No column was cleansed" in told) == is_told


def test_the_pairs_have_the_evidence_column_by_column(customers, run):
    run("match customers.csv --key Id --pairs pairs.csv")
    [pair] = [row for row in read("pairs.csv") if {row["Key 1"], row["Key 2"]} == {"7", "8"}]
    assert {pair["Last Name 1"], pair["Last Name 2"]} == {"Testerson", "Testersen"}
    agreements = [pair[f"{name} Agreement"] for name in ("Last Name", "Email", "Phone")]
    assert agreements == ["similar", "same", "blank"]


@pytest.mark.parametrize(("others", "expected"), [("ZA", "NA"), ("South Africa", "South Africa")])
def test_na_is_a_value_only_among_codes(customers, others, expected):
    customers["Land"] = ["NA"] + [others] * (len(customers) - 1)
    golden = dqs.match(customers, key="Id", survive=["source:Id=1", "fill"]).golden
    assert golden["Land"][0] == expected


def test_matching_a_result_again_gives_the_same_result(customers, run):
    run("match customers.csv -o once.csv --golden golden-once.csv")
    run("match once.csv -o twice.csv --golden golden-twice.csv")
    assert read("twice.csv") == read("once.csv")
    assert read("golden-twice.csv") == read("golden-once.csv")


def test_the_verdicts_of_two_earlier_matches_are_no_evidence(customers, run, compared):
    run("match customers.csv --key Id -o once.csv")
    run("match once.csv --key Id --with customers.csv -o twice.csv")
    assert compared("twice.csv --key Id") == compared("customers.csv --key Id")


def test_without_a_key_a_row_id_is_left_out_and_named(customers, run):
    [note] = [line for line in run("match customers.csv").stderr.splitlines() if "'Id'" in line]
    assert note.startswith("Did not compare")


@pytest.mark.parametrize("position", [0, 2, 3])
def test_no_record_of_a_typed_list_is_taken_for_the_header(records, position):
    names = ["Zeta Ltd", "Omega plc", "Kappa GmbH"]
    names.insert(position, "Acme, Inc.")
    Path("in.csv").write_text("\n".join(["Name", *names]))
    assert [record["Name"] for record in records("match in.csv")] == names


def test_a_column_of_the_users_with_a_results_name_is_kept(customers, records):
    customers.assign(Survivor="yes").to_csv("in.csv", index=False)
    assert {record["Source Survivor"] for record in records("match in.csv --key Id")} == {"yes"}


def test_of_a_cleansed_column_only_the_output_is_evidence(customers, run, compared):
    run("cleanse customers.csv --kb reference --map State=us-ca-state -o clean.csv")
    assert compared("clean.csv --key Id") == compared("customers.csv --key Id")


def test_a_cleansed_cell_takes_its_verdict_into_the_golden_record(customers, run):
    run("cleanse customers.csv --kb reference --map State=us-ca-state -o clean.csv")
    run("match clean.csv --key Id --golden golden.csv --survive State=newest:Updated")
    ada = read("golden.csv")[0]
    cells = ada["State_Source"], ada["State_Output"], ada["State_Status"]
    assert cells == ("Illinois", "IL", "Corrected")


@pytest.mark.parametrize(
    ("key", "complaint"),
    [
        ("1", "rows 2 and 4: the key 'Id' is '1' in both"),
        ("1 ", "rows 2 and 4: the key 'Id' is '1' in both"),
        (" ", "row 4: the key 'Id' is blank"),
    ],
)
def test_a_key_that_names_no_one_record_is_refused(customers, run, key, complaint):
    customers.replace({"Id": {"3": key}}).to_csv("in.csv", index=False)
    assert complaint in run("match in.csv --key Id", 1).stderr


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("--on Mail", "Did you mean 'Email'?"),
        ("--on Email:mail", "No role 'mail'"),
        ("--key Id --on Id", "is the key"),
        ("--map State=us-ca-state", "--kb reference"),
        ("--kb nowhere", "nowhere"),
        ("--one-to-one", "needs --with"),
        ("--with-encoding cp1250", "--with-encoding needs --with"),
        ("--with customers.csv --golden golden.csv", "cannot go with --with"),
        ("--survive Phone=newest:Changed", "No column 'Changed'"),
        ("--survive Phone=newest:City", "holds no dates"),
    ],
)
def test_a_wrong_option_is_explained(customers, run, options, complaint):
    assert complaint in run(f"match customers.csv {options}", 1).stderr


def test_too_many_records_are_refused_before_all_are_read(customers, run, monkeypatch):
    monkeypatch.setattr("dqs.matching.setup.MAX_RECORDS", 10)
    monkeypatch.setattr("dqs.tables.limits.BATCH_BYTES", 4000)
    text = Path("customers.csv").read_text()
    Path("in.csv").write_text(text * 2000 + "a,row,with" + ",too many cells" * 20)
    assert "more than 10 records" in run("match in.csv", 1).stderr


@pytest.fixture
def orders(customers):
    """Two orders of customer 4, and one of a stranger, under other headings."""
    Path("orders.csv").write_text(
        "Order,Given,Surname,Tel,Contact\n"
        "A,Carmen,Placeholder,512-555-0123,carmen@example.net\n"
        "B,Carmen,Placeholdr,5125550123,carmen@example.net\n"
        "C,Zoe,Nobody,212-555-0199,zoe@example.com\n"
    )
    return "orders.csv --key Order --with customers.csv"


def test_several_records_may_find_one_partner(orders, records):
    result = records(f"match {orders} --with-key Id")
    assert list(result[0])[5:] == ["Match Key", *ADDED[2:]]
    links = [(record["Match Key"], record["Match Status"]) for record in result]
    assert links == [("4", "Matched"), ("4", "Matched"), ("", "Unique")]


def test_one_to_one_gives_a_partner_to_the_best_record_only(orders, records):
    result = records(f"match {orders} --with-key Id --one-to-one")
    assert [record["Order"] for record in result if record["Match Status"] == "Matched"] == ["A"]


def test_one_to_one_names_a_taken_partner_in_the_pairs_only(orders, records):
    result = records(f"match {orders} --with-key Id --one-to-one --pairs pairs.csv")
    links = [(record["Match Key"], record["Match Status"]) for record in result]
    assert links == [("4", "Matched"), ("", "Possible"), ("", "Unique")]
    assert ("B", "4") in [(pair["Key 1"], pair["Key 2"]) for pair in read("pairs.csv")]


def test_a_full_name_is_shown_beside_both_its_parts(customers, run):
    Path("calls.csv").write_text("Name,Tel\nIvan Madeupov,208-555-0190\n")
    told = run("match calls.csv --with customers.csv --pairs pairs.csv --report report.html").stderr
    assert "compared with First Name and Last Name" in told
    assert read("pairs.csv")[0]["Name 2"] == "Ivan Madeupov"
    assert Path("report.html").read_text().count("Ivan Madeupov") == 2


def test_a_key_that_only_the_other_table_has_leads_to_its_option(orders, run):
    assert "--with-key" in run("match orders.csv --key Id --with customers.csv", 1).stderr


def test_nobody_is_asked_to_decide_on_no_pairs(orders, run):
    assert (
        "Decide"
        not in run("match orders.csv --key Order --on Contact --must Surname --pairs p.csv").stderr
    )


def test_columns_can_be_paired_by_name(orders, run):
    told = run(f"match {orders} --with-key Id --with-column Contact=Street").stderr
    assert "compared with Street" in told


def test_another_table_that_lacks_the_key_is_told_of_its_own(orders, run):
    assert "--with-key" in run(f"match {orders}", 1).stderr


@pytest.mark.parametrize(("key", "is_told"), [("", True), ("--key Id", False)])
def test_row_numbers_in_place_of_keys_are_pointed_out(customers, run, key, is_told):
    told = run(f"match customers.csv {key} --golden golden.csv").stderr
    assert ("are row numbers" in told) == is_told


def test_without_keys_the_partner_is_named_by_its_row(orders, records):
    assert records("match orders.csv --with customers.csv")[0]["Match Key"] == "5"


def test_a_job_is_the_same_after_its_way_through_json():
    job = MatchJob(
        source=Source("in.csv", delimiter=";"),
        with_=Source("sqlite:///crm.db", table="people"),
        output=Output("out.csv", overwrite=True),
        key="Id",
        on=["Phone:phone"],
        with_column={"Phone": "Tel"},
        pairs="pairs.xlsx",
    )
    assert MatchJob.from_data(json.loads(json.dumps(job.to_data()))) == job


def test_all_the_faults_of_a_job_are_listed():
    with pytest.raises(JobError) as error:
        MatchJob.from_data({"key": 1, "on": 5, "survive": ["best"], "gold": "g.csv"})
    assert len(error.value.faults) == 4


def test_python_gives_the_clusters_of_the_command_line(customers, records):
    expected = [record["Cluster Id"] for record in records("match customers.csv --key Id")]
    assert list(dqs.match(pd.read_csv("customers.csv"), key="Id").records["Cluster Id"]) == expected


def test_a_dataframe_keeps_its_index_its_labels_and_its_types(customers):
    frame = pd.read_csv("customers.csv", parse_dates=["Updated"], dtype={"State": "category"})
    frame = frame.rename(columns={"ZIP": 5}).set_axis([7] * len(frame))
    result = dqs.match(frame, key="Id", survive=["Phone=newest:Updated"])
    pd.testing.assert_frame_equal(result.records[list(frame)], frame)
    assert list(result.golden[list(frame)].dtypes) == list(frame.dtypes)


def test_without_a_key_the_index_names_the_records_of_a_dataframe(customers):
    golden = dqs.match(customers.set_index("Id").rename(index="n{}".format)).golden
    assert golden.loc[0, ["Survivor Key", "Member Keys"]].tolist() == ["n1", "n1; n3; n13"]


def test_an_empty_dataframe_gives_empty_tables(customers):
    result = dqs.match(customers[:0], key="Id")
    assert [len(table) for table in (result.records, result.golden, result.pairs)] == [0, 0, 0]
    assert "Cluster Id" in result.records


def test_long_integer_keys_are_not_rounded_beside_a_blank(customers):
    other = customers[3:4].assign(Id=2**60 + 1)
    partners = dqs.match(customers, other, key="Id").records["Match Key"]
    assert partners.dropna().tolist() == [2**60 + 1]


def test_the_summary_says_when_rows_are_taken_for_things_of_one_owner():
    owner = {"Name": "Ada Exampleton", "Email": "ada@example.com"}
    orders = pd.DataFrame([owner | {"Order No": number} for number in ("1001", "1002")])
    result = dqs.match(orders)
    assert list(result.records["Match Status"]) == ["Possible", "Possible"]
    assert any("differ in 'Order No' are Possible" in note for note in result.summary.notes)
