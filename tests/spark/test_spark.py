"""On Spark, with executors in processes of their own, each job gives what it gives without."""

import csv
import os
from datetime import date
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyspark import TaskContext

import dqs
import dqs.spark
from tests import servers

MASTER = "local-cluster[2,1,1024]"
NOTES = (Path(__file__).parents[2] / "examples" / "repairs.txt").read_text().splitlines()
TABLE = pa.table(
    {
        "row.id": range(8),
        "ship.state": ["Alberta", None, "Tennesee", "", "=A1", " TN", "Alberta", 'a "b",\r\nc'],
        "note.text": [*NOTES, None, ""],
        "day": [date(2024, 1, 31), None] * 4,
        "price": [Decimal("1.50"), None] * 4,
    }
)
MAP = {"ship.state": "state"}

pytestmark = [pytest.mark.xdist_group("spark"), *servers.IGNORING_SPARK_WARNINGS]


@pytest.fixture(scope="module")
def spark():
    with servers.spark(MASTER) as session:
        session.conf.set("spark.sql.shuffle.partitions", 3)
        session.conf.set("spark.sql.execution.arrow.maxRecordsPerBatch", 3)
        yield session


def failing_once(frame, marker):
    """The first attempt at each partition dies after its first batch."""

    def work(batches):
        for batch in batches:
            yield batch
            if TaskContext.get().attemptNumber() == 0:
                Path(marker).touch()
                raise RuntimeError("a worker fails")

    names = frame.columns
    frame = frame.toDF(*(f"c{n}" for n in range(len(names))))
    return frame.mapInArrow(work, frame.schema).toDF(*names)


def rows(result):
    """The names and the sorted rows of a table from pandas, Arrow or Spark."""
    if isinstance(result, pd.DataFrame):
        result = pa.Table.from_pandas(result, preserve_index=False)
    table = result if isinstance(result, pa.Table) else result.toArrow()
    return table.column_names, sorted(map(repr, table.to_pylist()))


def vectors(path):
    """What a folder of vectors holds, whatever the order of its rows."""
    loaded = dqs.vectors.load(path)
    return {
        "terms": loaded.terms,
        "counts": loaded.counts.tolist(),
        "rows": dict(zip(loaded.keys, loaded.matrix.toarray().tolist(), strict=True)),
    }


@pytest.mark.parametrize(("partitions", "failing"), [(1, False), (5, False), (2, True)])
def test_the_four_jobs_give_their_local_results_however_the_rows_are_spread(
    spark, geo, partitions, failing
):
    local, marker = TABLE.to_pandas(types_mapper=pd.ArrowDtype), Path("failed").resolve()
    frame = spark.createDataFrame(TABLE.rename_columns(list("abcde"))).toDF(*TABLE.column_names)
    frame = (
        failing_once(frame.repartition(partitions), marker)
        if failing
        else frame.repartition(partitions)
    )
    dqs.domain.create("geo", "day", type="date")
    dqs.exclusion.add("geo", "customer")
    dqs.kb.publish("geo")
    text, terms = "note.text", ["brake pad", "Brake", "wheel"]
    jobs = [
        (dqs.cleanse, dqs.spark.cleanse, {"kb": "geo", "map": MAP}),
        (
            dqs.cleanse,
            dqs.spark.cleanse,
            {"kb": "geo", "map": MAP | {"day": "day"}, "data_only": True},
        ),
        (
            dqs.terms.extract,
            dqs.spark.extract,
            {"column": text, "kb": "geo", "type": "both", "score": "tfidf"},
        ),
        (dqs.terms.lookup, dqs.spark.lookup, {"column": text, "terms": terms}),
        (dqs.terms.lookup, dqs.spark.lookup, {"column": text, "terms": terms, "totals": True}),
    ]
    for alone, distributed, options in jobs:
        assert rows(distributed(frame, **options)) == rows(alone(local, **options))
    options = {"key": "row.id", "kb": "geo", "ngrams": 2, "norm": 2}
    dqs.vectors.build(local, "alone", text, **options)
    dqs.spark.vectors(frame, "spark", text, **options)
    assert vectors("spark") == vectors("alone")
    assert marker.exists() == failing


@pytest.fixture
def with_other_types(spark):
    """Two rows with a text `s`, a timestamp `t`, an array `a` and a struct `x`."""
    return spark.sql(
        "SELECT 'Alberta' AS s, timestamp'2024-01-31 09:30:00' AS t, array(id) AS a,"
        " if(id = 0, named_struct('n', 1), null) AS x FROM range(0, 2, 1, 1)"
    )


@pytest.mark.parametrize("mapping", [{"s": "state"}, {"s": "state", "t": "day"}])
def test_timestamps_and_nested_types_pass_unchanged(with_other_types, geo, mapping):
    dqs.domain.create("geo", "day", type="date")
    result = dqs.spark.cleanse(with_other_types, "geo@draft", mapping, data_only=True)
    assert result.drop("s").collect() == with_other_types.drop("s").collect()


def test_a_timestamp_is_judged_as_text_in_a_domain_of_texts(with_other_types, geo):
    result = dqs.spark.cleanse(with_other_types, "geo", {"t": "state"})
    assert result.first()["t_Status"] == "Invalid"


def test_a_list_of_terms_may_be_a_spark_dataframe(spark, with_other_types):
    terms = spark.createDataFrame([("alberta",)], "term string")
    assert len(dqs.spark.lookup(with_other_types, "s", terms=terms).collect()) == 2


@pytest.mark.parametrize(
    ("job", "complaint"),
    [
        (lambda frame: dqs.terms.extract(frame), "not a pyspark"),
        (lambda frame: dqs.spark.extract(pd.DataFrame({"s": []})), "takes a Spark DataFrame"),
        (lambda frame: dqs.spark.vectors(frame, "file:///v", "s", key="s"), "not a URL"),
    ],
)
def test_a_wrong_argument_is_refused(with_other_types, job, complaint):
    with pytest.raises(dqs.DqsError, match=complaint):
        job(with_other_types)


def csv_rows(path):
    """The sorted rows of a CSV file, or of a folder of CSV parts."""
    records = []
    for part in sorted(Path(path).glob("part-*.csv")) if Path(path).is_dir() else [Path(path)]:
        with part.open(encoding="utf-8", newline="") as file:
            records += csv.DictReader(file)
    return sorted(map(repr, records))


def test_the_command_line_on_csv(spark, geo, run):
    TABLE.to_pandas().to_csv("in.csv", index=False)
    line = "cleanse in.csv --kb geo --map ship.state=state"
    alone = run(f"{line} -o a.csv --rejects a-bad.csv").stderr
    distributed = run(f"{line} -o b.csv --rejects b-bad.csv --spark {MASTER}").stderr
    assert distributed.replace("b.csv", "a.csv").replace("b-bad", "a-bad") == alone
    assert (csv_rows("b.csv"), csv_rows("b-bad.csv")) == (csv_rows("a.csv"), csv_rows("a-bad.csv"))
    limits = "--fail-on invalid --fail-on new:100"
    run(f"{line} -o b.csv --overwrite --data-only {limits} --spark {MASTER}", 3)
    short = f"{line} --data-only --names snake"
    run(f"{short} -o c.csv --rejects c-bad.csv")
    run(f"{short} -o d.csv --rejects d-bad.csv --spark {MASTER}")
    assert (csv_rows("d.csv"), csv_rows("d-bad.csv")) == (csv_rows("c.csv"), csv_rows("c-bad.csv"))
    Path("empty.csv").write_text("ship.state\n")
    run(f"{line.replace('in.csv', 'empty.csv')} -o b.csv --overwrite --spark {MASTER}", 3)
    lookup = "terms lookup in.csv --column ship.state --kb geo --domain state --key ship.state"
    run(f"{lookup} -o e.csv")
    run(f"{lookup} -o f.csv --spark {MASTER}")
    assert csv_rows("f.csv") == csv_rows("e.csv")
    with Path("in.csv").open("a") as file:
        file.write("1,2,3,4,5,6\n")
    assert "6 cells" in run(f"{line} -o b.csv --overwrite --spark {MASTER}", 1).stderr
    assert csv_rows("b.csv") == csv_rows("a.csv")
    assert not [name for name in os.listdir() if name.startswith(".")]  # noqa: PTH208


def test_the_summary_is_the_one_of_a_single_machine(spark, geo, run):
    """It has the columns in the source's order, and says which were checked together."""
    dqs.domain.create("geo", "city")
    dqs.composite.create("geo", "place", "city", "state")
    dqs.rule.add("geo", "place", "memphis", "if city equals Memphis then state equals TN")
    pq.write_table(pa.table({"City": ["Memphis"], "State": ["Alberta"]}), "in.parquet")
    line = "cleanse in.parquet --kb geo@draft --map State=state --map City=city"
    alone = run(f"{line} -o a.parquet").stderr
    distributed = run(f"{line} -o b.parquet --spark {MASTER}").stderr
    assert "Checked City, State together" in alone
    assert distributed.replace("b.parquet", "a.parquet") == alone


def test_changes_of_spacing_are_counted_apart(spark, run):
    pq.write_table(pa.table({"State": ["TN ", "TN ", "Tenn.", "TN"]}), "in.parquet")
    line = "cleanse in.parquet --kb reference --map State=us-ca-state -o b.parquet"
    told = run(f"{line} --spark {MASTER}").stderr
    assert "Of 3 Corrected in State, 2 changed in spacing only, and 1 in" in told


def test_a_partitioned_folder_gives_the_same_rows_as_on_one_machine(spark, geo, run):
    for code, columns in ("02108", {"state": ["Alberta"]}), ("37201", {"state": ["TN"], "n": [1]}):
        Path(f"in/zip={code}").mkdir(parents=True)
        pq.write_table(pa.table(columns), f"in/zip={code}/part-0.parquet")
    line = "cleanse in --kb geo --map state=state --data-only --to-delimiter ';'"
    run(f"{line} -o a.csv")
    run(f"{line} -o b.csv --spark {MASTER}")
    assert csv_rows("b.csv") == csv_rows("a.csv")
    assert "AB;;02108" in Path("a.csv").read_text()
    assert "UTF-8" in run(f"{line} -o c.csv --to-encoding cp1252 --spark {MASTER}", 1).stderr


@pytest.fixture
def text_sources():
    """The same notes as a Parquet file and as a folder of files, and a list of terms."""
    pq.write_table(TABLE, "in.parquet")
    Path("notes/sub").mkdir(parents=True)
    for number, note in enumerate(NOTES):
        Path(f"notes/sub/{number}.txt").write_text(note)
    Path("terms.txt").write_text("brake\n")


def assert_last_two_runs_are_recorded_alike():
    on_spark, alone = dqs.runs.list()[:2]
    assert on_spark.options == alone.options | {"spark": True}
    assert on_spark.counts == alone.counts


@pytest.mark.parametrize(
    "line", ["terms extract notes", "terms lookup in.parquet --column note.text --terms terms.txt"]
)
def test_the_commands_on_terms_do_as_on_one_machine(spark, geo, text_sources, run, line):
    run(f"{line} -o alone.parquet")
    run(f"{line} -o spark.parquet --spark {MASTER}")
    assert rows(pq.read_table("spark.parquet")) == rows(pq.read_table("alone.parquet"))
    assert_last_two_runs_are_recorded_alike()


@pytest.mark.parametrize("source", ["notes", "in.parquet --column note.text"])
def test_the_command_for_vectors_does_as_on_one_machine(spark, geo, text_sources, run, source):
    run(f"vectors build {source} -o alone")
    run(f"vectors build {source} -o spark --spark {MASTER}")
    assert vectors("spark") == vectors("alone")
    assert_last_two_runs_are_recorded_alike()


@pytest.mark.parametrize(
    "line",
    [
        "cleanse in.csv --kb geo --map State=state -o {}.csv --rejects {}-bad.csv",
        "terms extract in.csv --column Note -o {}.csv",
        "vectors build in.csv --column Note -o {}",
    ],
)
def test_the_summary_says_once_what_the_reader_skipped(spark, geo, run, line):
    Path("in.csv").write_text("Orders\n\nState,Note\nTN,brake pad\n\nAB,brake pad\nTN,tyre\n")
    alone = run(line.replace("{}", "alone")).stderr
    distributed = run(f"{line.replace('{}', 'on-spark')} --spark {MASTER}").stderr
    assert "above the header.\nSkipped 1 empty row." in distributed
    assert distributed.replace("on-spark", "alone") == alone


def test_the_summary_names_the_encoding_of_a_document(spark, run):
    Path("notes").mkdir()
    Path("notes/a.txt").write_text("The café serves crème brûlée in Montréal.", "cp1252")
    assert "Read as " in run(f"terms extract notes -o terms.csv --spark {MASTER}").stderr


def test_phones_email_postal_codes_and_identifiers_give_their_local_results(spark):
    dqs.kb.create("crm", from_="reference")
    dqs.domain.create("crm", "isbn", type="id", scheme="isbn")
    dqs.kb.publish("crm")
    table = pa.table(
        {
            "us-phone": ["312.424.6200 x12", "424-6200", None],
            "email": ["Ann <ann@Example.org>", "ann@gmial.com", "bob@example.org"],
            "us-zip": [606066306, 2108, 60606],
            "isbn": ["9780471117094", "9780471117095", ""],
        }
    )
    options = {"kb": "crm", "map": {name: name for name in table.column_names}}
    local = dqs.cleanse(table.to_pandas(types_mapper=pd.ArrowDtype), **options)
    assert rows(dqs.spark.cleanse(spark.createDataFrame(table), **options)) == rows(local)
