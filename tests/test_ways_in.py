"""Every way into cleansing gives the same result: DataFrame, file, the API and Spark.

Each way is compared with the DataFrame's, on random records that have composite domains, typed
cells and missing fields.
"""

import json
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest
import requests
from hypothesis import example, given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import dqs
from dqs.cli.main import app
from dqs.columnar.cells import render
from tests import servers

PLACES = pd.DataFrame(
    [
        ("Boston", "MA", "02108"),
        ("Boston", "VA", "22713"),
        ("Marion", "MA", "02738"),
        ("Los Angeles", "CA", "90001"),
        ("Reno", "NV", "89501"),
    ],
    columns=["city", "state", "zip"],
)
# City, State and Zip are checked together, and Place holds all three in one cell.
MAP = {
    "Amount": "amount",
    "city": "city",
    "State": "state",
    "Zip": "zip",
    "Place": "place",
    "Day": "day",
}
TEXTS = {
    "Note": ["a", "=1", ""],
    "City": ["Boston", "Bostn", "LA", "Maron", " reno", "Gotham", "Boston VA", ""],
    "State": ["MA", "Mass.", "NV", "MX", "N/A"],
    "Zip": ["02108", "02738", "8950l", "90001-0001", ""],
    "Place": ["Boston MA 02108", "LA Nevada", "Bostn, Mass.", "Gotham", ""],
    "Day": ["2024-01-31", "4 Mar 2024", "04/03/2024", "soon", "c. 20240131"],
    "Amount": ["1.234", "1,5", "999", "-1", "many"],
}
NUMBERS = {
    "Zip": [[2108, 89501]],
    "Day": [[45322, 7]],
    "Amount": [[1234, 999, -1], [1.234, 2.5, 999.0, -1.0]],
}


@dataclass(frozen=True)
class Case:
    """Records, some of which lack fields, and the job to run on them."""

    records: list
    columns: list
    data_only: bool
    fill: bool

    @property
    def map(self):
        names = {name.lower() for name in self.columns}
        return {column: domain for column, domain in MAP.items() if column.lower() in names}

    def as_columns(self):
        return {name: [record.get(name) for record in self.records] for name in self.columns}


@st.composite
def cases(draw, mixed_types):
    """The first record has every field, so that all ways see the columns in one order."""
    columns = draw(st.lists(st.sampled_from(list(TEXTS)), min_size=2, unique=True))
    cells = {}
    for name in columns:
        pools = [TEXTS[name], *NUMBERS.get(name, [])]
        if mixed_types:
            pools.append([cell for pool in pools for cell in pool])
        cells[name] = st.sampled_from([*draw(st.sampled_from(pools)), None])
    first = {name: draw(cell) for name, cell in cells.items()}
    others = draw(st.lists(st.fixed_dictionaries({}, optional=cells), min_size=1, max_size=5))
    return Case([first, *others], columns, data_only=draw(st.booleans()), fill=draw(st.booleans()))


def with_every_feature(data_only):
    first = {name: texts[0] for name, texts in TEXTS.items()} | {"Amount": 1234}
    ragged = [{"State": "NV", "City": "LA", "Amount": 999}, {"Place": "LA Nevada", "Amount": -1}]
    to_fill = [
        {"Zip": "89501", "Place": "Marion 02738"},
        {"City": "Boston VA", "Day": "c. 20240131"},
    ]
    return Case([first, *ragged, *to_fill], list(TEXTS), data_only, fill=not data_only)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """A store whose knowledge base `shop` has a composite domain, numbers and dates."""
    store = str(tmp_path_factory.mktemp("ways") / "store.db")
    dqs.kb.create("shop", store=store)
    dqs.domain.create("shop", "city", store=store)
    dqs.domain.copy("reference", "us-ca-state", "shop", name="state", store=store)
    dqs.domain.copy("reference", "us-zip", "shop", name="zip", store=store)
    dqs.composite.create("shop", "place", "city", "state", "zip", store=store)
    dqs.composite.import_("shop", "place", PLACES, store=store)
    dqs.value.add("shop", "city", "Los Angeles", "LA", store=store)
    dqs.rule.add("shop", "place", "la", "if city equals LA then state equals CA", store=store)
    dqs.domain.create("shop", "day", type="date", store=store)
    dqs.rewrite.add("shop", "day", "circa", r"^c\. ", "", store=store)
    layout = {"type": "decimal", "locale": "de_DE", "format": "#,##0.000", "unknown": "correct"}
    dqs.domain.create("shop", "amount", **layout, store=store)
    dqs.value.correct("shop", "amount", "999", "9", store=store)
    dqs.value.placeholder("shop", "amount", "-1", store=store)
    dqs.kb.publish("shop", store=store)
    return store


def through_a_dataframe(case, store):
    frame = pd.DataFrame(case.as_columns(), dtype=object)
    result = dqs.cleanse(
        frame, "shop", case.map, data_only=case.data_only, fill=case.fill, store=store
    )
    return result.astype(object).where(result.notna(), None).to_dict("records")


@pytest.fixture
def file(store):
    def cleanse(case):
        Path("in.jsonl").write_text("".join(f"{json.dumps(record)}\n" for record in case.records))
        line = ["cleanse", "in.jsonl", "--kb=shop", "-oout.jsonl", "--overwrite", "--store", store]
        line += [f"--map={column}={domain}" for column, domain in case.map.items()]
        if case.data_only:
            line.append("--data-only")
        if case.fill:
            line.append("--fill")
        assert CliRunner().invoke(app, line, catch_exceptions=False).exit_code == 0
        return [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]

    return cleanse


@pytest.fixture(scope="module")
def post(store):
    with servers.service(DQS_STORE=store) as service, requests.Session() as client:
        client.trust_env = False
        client.headers["Authorization"] = f"Bearer {service.read}"

        def post(case, records):
            body = {
                "map": case.map,
                "records": records,
                "data_only": case.data_only,
                "fill": case.fill,
            }
            response = client.post(f"{service.url}/api/v1/kbs/shop/cleanse", json=body)
            assert response.ok, response.text
            return response.json()["records"]

        yield post


@pytest.fixture
def many_records(post):
    return lambda case: post(case, case.records)


@pytest.fixture
def one_record(post):
    """A record alone must have all mapped fields, so those that it lacks are sent as null."""

    def cleanse(case):
        blank = dict.fromkeys(case.columns)
        return [post(case, [blank | record])[0] for record in case.records]

    return cleanse


@pytest.fixture
def spark(store):
    with servers.spark("local[1]") as session:
        from dqs.spark import cleanse as cleanse_on_spark

        def cleanse(case):
            columns = {name: pa.array(cells) for name, cells in case.as_columns().items()}
            for name, cells in columns.items():
                if cells.type == pa.null():
                    columns[name] = cells.cast(pa.string())
            frame = session.createDataFrame(pa.table(columns)).coalesce(1)
            result = cleanse_on_spark(
                frame, "shop", case.map, data_only=case.data_only, fill=case.fill, store=store
            )
            return [row.asDict() for row in result.collect()]

        yield cleanse


def comparable(case, row):
    """Leave out the two differences that the docs state, both of them for the API's records.

    An unmapped field that a record lacks stays out of its result. And with `data_only`, a number
    stays one in any domain, while in a column it does so only in a domain of numbers.
    """
    row = {"Note": None} | row
    if case.data_only:
        row = {name.lower(): cell for name, cell in row.items()}  # as mapped, if it was lacking
        for name, cell in row.items():
            if name in ("zip", "day"):
                row[name] = render(cell)
            elif isinstance(cell, int | float):
                row[name] = Decimal(str(cell))
    return row


SPARK_MARKS = [pytest.mark.xdist_group("spark"), *servers.IGNORING_SPARK_WARNINGS]


@pytest.mark.parametrize(
    "way", ["file", "one_record", "many_records", pytest.param("spark", marks=SPARK_MARKS)]
)
def test_each_way_in_gives_the_result_of_a_dataframe(way, store, request):
    cleanse = request.getfixturevalue(way)
    # A column of Spark has one type, and each of its jobs takes about a second.
    on_spark = way == "spark"

    @settings(max_examples=3 if on_spark else settings().max_examples // 3)
    @example(with_every_feature(data_only=False))
    @example(with_every_feature(data_only=True))
    @given(cases(mixed_types=not on_spark))
    def check(case):
        expected = through_a_dataframe(case, store)
        actual = cleanse(case)
        assert list(actual[0]) == list(expected[0]), "the columns, in their order"
        assert [comparable(case, row) for row in actual] == [
            comparable(case, row) for row in expected
        ]

    check()
