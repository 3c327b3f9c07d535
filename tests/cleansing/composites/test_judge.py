"""Which columns a composite domain judges together, in batches and one record at a time."""

from itertools import product
from unittest.mock import patch

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dqs
from dqs.jobs.cleanse.dictionaries import cleanse_records
from dqs.jobs.knowledge.library import Library
from dqs.jobs.session import Session
from tests.cleansing.composites.records import MAP, summaries

cells = st.tuples(
    st.sampled_from(["Boston", "Bostn", "LA", "Maron", "Reno", "Gotham", "", None]),
    st.sampled_from(["MA", "Mass.", "NV", "MX", "N/A", None]),
    st.sampled_from(["02108", "02738", "8950l", "90001-0001", ""]),
)


@settings(max_examples=25)
@given(st.lists(cells, min_size=1, max_size=12), st.integers(1, 5))
def test_batches_give_each_record_the_verdict_that_it_gets_alone(kb, records, batch_rows):
    frame = pd.DataFrame(records, columns=list(MAP), dtype=object)
    frame["whole"] = [" ".join(filter(None, record)) for record in records]
    mapping = MAP | {"whole": "place"}
    with patch("dqs.jobs.cleanse.frames._BATCH_ROWS", batch_rows):
        result = dqs.cleanse(frame, kb, mapping).astype(object)
    loaded, rows = Library(Session()).get(kb), result.where(result.notna(), None).to_dict("records")
    records = frame.to_dict("records")
    assert [cleanse_records(Session(), loaded, [record], mapping)[0] for record in records] == rows
    assert cleanse_records(Session(), loaded, records, mapping) == rows
    for row, name in product(rows, mapping):
        changed = row[f"{name}_Output"] != row[f"{name}_Source"]
        assert changed == (row[f"{name}_Status"] == "Corrected")


def test_several_columns_for_a_member_pair_up_in_order(kb):
    mapping = {"city1": "city", "state1": "state", "city2": "city", "state2": "state"}
    cells = summaries(kb, "LA,NV,Reno,NV", mapping)
    assert (cells["state1"], cells["state2"]) == ("CA Corrected", "NV Correct")


def test_a_column_without_a_partner_is_refused(kb):
    with pytest.raises(dqs.DqsError, match="city:alone"):
        summaries(kb, "LA,NV,Reno", {"city1": "city", "state1": "state", "city2": "city"})


def test_a_column_that_is_mapped_alone_needs_no_partner(kb):
    mapping = {"city1": "city", "state1": "state", "city2": "city:alone"}
    assert summaries(kb, "LA,NV,Reno", mapping)["city2"] == "Reno Correct"
