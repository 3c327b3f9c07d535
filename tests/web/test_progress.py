"""What a page says of work that is under way."""

from types import SimpleNamespace

import pytest

from dqs.jobs.projects.work.kinds import KINDS
from dqs.jobs.projects.work.queue import Headway
from dqs.web.pages.rendering import templates


@pytest.mark.parametrize(
    ("kind", "headway", "words"),
    [
        ("cleanse", Headway(2000, 0.5), "2,000 records read, 50% of the file."),
        ("match", Headway(2000, None), "2,000 records read."),
        ("match", Headway(2000, 0.5), "Comparing 2,000 records: 50% done."),
    ],
)
def test_progress_says_what_its_share_is_of(kind, headway, words):
    queue = SimpleNamespace(headway_of=lambda work: headway)
    macros = templates.get_template("projects/work.html").make_module(
        {"kinds": KINDS, "queue": queue, "here": "/projects/1"}
    )
    assert words in macros.standing(SimpleNamespace(kind=kind, is_active=True, ahead=0))
