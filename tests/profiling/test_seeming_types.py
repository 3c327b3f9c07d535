"""The type that a column seems to have."""

import pyarrow as pa
import pytest

from dqs.profiling.counts import Counts
from dqs.profiling.records import SeemingType
from dqs.profiling.seeming_types import seeming_type


def type_of(heading, cells):
    return seeming_type(heading, Counts.of(pa.array(cells.split("|"))))


@pytest.mark.parametrize(
    ("cells", "name"),
    [
        ("0|-12|1,200|٣٤", "integer"),
        ("60614|60623|10001", "integer"),
        ("1|2.5|1e-3|$4.00|12%", "decimal"),
        ("1.234,50|0,5|7", "decimal"),
        ("02108|60614|10001", "identifier"),
        ("000123|000124|100000", "identifier"),
        ("4111111111111111|5500005555555559", "identifier"),
        ("INV-0001|r641668|123-45-6789", "identifier"),
        ("123e4567-e89b-12d3-a456-426614174000", "identifier"),
        ("2024-01-31|31.01.2024|1/31/24|Jan 31, 2024|31 janvier 2024|2024年1月31日", "date"),
        ("2024-01-31 10:00:00|2024-01-31T10:00:00+01:00|2024-02-01", "timestamp"),
        ("10:30|9:05:59 pm", "time"),
        ("(312) 424-6200|312.424.6200 x12|+44 20 7946 0958|3124246200", "phone"),
        ("a@example.org|Ann <ann@example.org>|用户@例子.广告", "email"),
        ("https://example.org/a?b|www.example.de|example.com", "url"),
        ("60606-6306|60614|02108", "postal code"),
        ("K1A 0B1|SW1A 1AA", "postal code"),
        ("1 Main St.|PO Box 4|1040 N Keeler|Hauptstraße 5", "address"),
        ("Yes|no|TRUE", "boolean"),
        ("F|F|M", "text"),
        ("10.0.0.1|192.168.1.20", "text"),
        ("1.2.10|2.0.1", "text"),
        ("12 oz|16 oz|3 apples", "text"),
    ],
)
def test_the_cells_decide_the_type(cells, name):
    assert type_of("Column", cells) == SeemingType(name, share=1)


@pytest.mark.parametrize(
    ("heading", "cells", "name"),
    [
        ("ShipZipCode", "60614|02108|606066306", "postal code"),
        ("postcode", "6567|4860", "postal code"),
        ("Phone1", "3124246200|4246200", "phone"),
        ("date_of_birth", "19730806|19850523", "date"),
        ("Address", "12 Broadmead|Kirkegata 4", "address"),
        ("Phone calls", "1|12|3", "integer"),
        ("Phone", "2024-01-31|2023-12-01", "date"),
        ("Zip", "a@example.org", "email"),
        ("Email", "Ann|Bob", "text"),
        ("Update", "19730806|19850523", "integer"),
    ],
)
def test_a_heading_settles_only_what_the_cells_leave_open(heading, cells, name):
    assert type_of(heading, cells).name == name


def test_the_share_that_fits_is_given_with_the_cells_that_do_not():
    assert type_of("Age", "1|2|2|many") == SeemingType("integer", share=0.75, misfits=("many",))
