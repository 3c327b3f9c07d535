"""Long lists of combinations and relations, of which an edit stores only the difference."""

import pandas as pd

import dqs
from dqs.jobs.knowledge import part_lists
from dqs.jobs.knowledge.library import Library
from dqs.jobs.session import Session


def paged_through(list_page, name):
    library = Library(Session())
    pages = [list_page(library, "geo", name, "", offset, 100) for offset in (0, 100, 200)]
    assert {page.total for page in pages} == {300}
    return [entry for page in pages for entry in page.entries]


def test_long_lists_are_edited_paged_through_and_taken_back(any_store):
    dqs.kb.create("geo")
    for domain in "city", "state":
        dqs.domain.create("geo", domain, unknown="correct")
    dqs.composite.create("geo", "place", "city", "state")
    rows = [(f"Town {number:03}", "NV") for number in range(300)]
    dqs.composite.import_("geo", "place", pd.DataFrame(rows, columns=["city", "state"]))
    dqs.relation.import_("geo", "city", rows)
    dqs.kb.publish("geo")

    dqs.composite.remove("geo", "place", *rows[5])
    dqs.composite.add("geo", "place", "Reno", "NV")
    dqs.relation.add("geo", "city", "vegas", "LV", replacing="town 005")
    kept = [*rows[:5], *rows[6:]]
    assert paged_through(part_lists.combinations, "place") == [*kept, ("Reno", "NV")]
    relations = paged_through(part_lists.relations, "city")
    assert [relation[:2] for relation in relations] == [*kept, ("vegas", "LV")]
    assert len(dqs.kb.changes("geo")) == len(dqs.kb.diff("geo")) == 4

    for _ in range(3):
        dqs.kb.undo("geo")
    assert dqs.kb.diff("geo") == []
