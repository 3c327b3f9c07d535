"""The unpublished changes are added up from the history. They must equal a diff of the states."""

import random

import pytest

import dqs
from dqs.jobs.history import unpublished
from dqs.jobs.knowledge import values
from dqs.store.history import pieces


def import_parts(numbers):
    dqs.value.import_("geo", "state", [f"Part {number:04}" for number in numbers])


@pytest.mark.parametrize("seed", range(4))
def test_each_page_is_a_slice_of_the_diff(ann, monkeypatch, seed):
    monkeypatch.setattr(pieces, "ITEMS_PER_PIECE", 3)
    chance = random.Random(seed)
    for _ in range(8):
        stored = [change.name for change in dqs.kb.changes("geo")]
        size = chance.choice([1, 2, 30])
        action = chance.choice(["import", "import", "remove", "undo"])
        if action == "import" or not stored:
            import_parts(chance.sample(range(60), size))
        elif action == "remove":
            dqs.value.remove("geo", "state", *chance.sample(stored, min(size, len(stored), 9)))
        else:
            dqs.kb.undo("geo", dqs.kb.log("geo", limit=1)[0].id)
        expected = dqs.kb.diff("geo")
        for offset in range(0, len(expected) + 3, 3):
            page = unpublished.page(ann, "geo", offset=offset, limit=4)
            assert page.total == len(expected)
            assert [change[:-1] for change in page.changes] == expected[offset : offset + 4]


def test_a_page_and_a_revert_unpack_little_of_a_large_import(ann, bob, monkeypatch):
    monkeypatch.setattr(pieces, "ITEMS_PER_PIECE", 10)
    import_parts(range(2000))
    dqs.kb.undo("geo", dqs.kb.undo("geo").id)
    values.add(bob, "geo", "state", "Part 1000", "Part 1000 b")
    values.remove(bob, "geo", "state", "Part 0007")
    unpacked = []
    unpack = pieces.delta_of
    monkeypatch.setattr(pieces, "delta_of", lambda piece: unpacked.append(piece) or unpack(piece))

    page = unpublished.page(ann, "geo", offset=1000, limit=1)
    assert page.total == 2000
    assert [(change.name, change.edited_by) for change in page.changes] == [("Part 1000 b", "bob")]
    assert dqs.kb.revert("geo", "value", "part 1000", domain="state") == 2
    assert len(unpacked) < 60  # of 600


def test_reverting_leaves_a_value_that_differs_only_in_case_where_case_counts(geo):
    dqs.domain.create("geo", "unit", case_sensitive=True)
    dqs.value.add("geo", "unit", "mW", "milliwatt")
    dqs.value.add("geo", "unit", "MW", "megawatt")
    assert dqs.kb.revert("geo", "value", "mW", domain="unit") == 2
    left = [change.name for change in dqs.kb.changes("geo") if change.part == "value"]
    assert left == ["MW", "megawatt"]


def test_a_restore_leaves_no_change_of_a_domain_that_had_been_renamed(geo):
    dqs.domain.rename("geo", "state", "region")
    dqs.value.add("geo", "region", "KY")
    dqs.kb.restore("geo@1")
    assert dqs.kb.changes("geo") == []
    dqs.value.remove("geo", "state", "Alberta")
    assert [change[:-1] for change in dqs.kb.changes("geo")] == dqs.kb.diff("geo")
