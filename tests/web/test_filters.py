"""How the pages write users' texts and counts, and which page of a list they show."""

import html
import re

import pytest

from dqs.web.pages.filters import cell, cell_beside, plural
from dqs.web.pages.paging import Paging


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("New York", []),
        (" New  York ", [" ", "  ", " "]),
        ("<b>\xa0\t\u200b</b>", ["\xa0", "\t", "\u200b"]),
    ],
)
def test_a_cell_keeps_its_text_and_marks_odd_white_space(text, marked):
    markup = str(cell(text))
    assert html.unescape(re.sub("<[^>]*>", "", markup)) == text
    assert re.findall('class="odd"[^>]*>([^<]*)', markup) == marked


def test_a_count_has_the_right_plural():
    counts = [plural(1, "record"), plural(1200, "record"), plural(0, "entry", "entries")]
    assert counts == ["1 record", "1,200 records", "0 entries"]


@pytest.mark.parametrize(("total", "page"), [(0, 1), (50, 1), (51, 2), (500, 3)])
def test_a_page_beyond_the_end_is_the_last_one(total, page):
    assert Paging.nearest(3, total).page == page


def test_a_difference_is_marked_without_the_spaces_around_it():
    shown = cell_beside("restaurant katsu <b>", "katsu <b>")
    assert "<mark>restaurant</mark> katsu &lt;b&gt;" in shown
