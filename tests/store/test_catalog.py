"""Renaming, deleting and locking knowledge bases, on each kind of database."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

import dqs
from dqs.errors import ConflictError
from dqs.store.formats import folder_writer
from tests.knowledge.examples import FULL

pytestmark = pytest.mark.usefixtures("any_store")


def test_a_rename_needs_a_free_name_and_keeps_the_versions(geo):
    dqs.kb.create("other", from_="geo")
    with pytest.raises(dqs.DqsError, match="already"):
        dqs.kb.rename("geo", "OTHER")
    dqs.kb.rename("geo", "places")
    assert dqs.explain("places@1", "state", "Alberta")[0].output == "AB"


def test_a_delete_takes_the_rows_of_every_part():
    """Rows that were left behind would break a foreign key."""
    folder_writer.write(FULL, "full", Path("full"))
    dqs.kb.import_("full")
    dqs.kb.delete("full", yes=True)
    assert [entry.name for entry in dqs.kb.list()] == ["reference"]


def test_a_delete_needs_confirming_and_leaves_copies_whole(geo):
    dqs.kb.create("other", from_="geo")
    with pytest.raises(dqs.DqsError, match="yes=True"):
        dqs.kb.delete("geo")
    dqs.kb.delete("geo", yes=True)
    assert [entry.name for entry in dqs.kb.list()] == ["reference", "other"]
    assert len(dqs.value.list("other", "state")) == 4


def test_people_who_work_at_once_lose_nothing(any_store):
    def work(person):
        dqs.kb.create(f"own {person}")
        with suppress(ConflictError):
            dqs.kb.create("shared", from_="reference")
        for number in range(4):
            dqs.value.add("shared", "country", f"Land {person}-{number}")
            dqs.kb.publish("shared")
        with suppress(ConflictError):
            return dqs.value.add("shared", "country", f"Leader {person}", "Contested").added
        return 0

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(work, range(4))) == [0, 0, 0, 2]
    assert len(dqs.kb.list()) == 6
    numbers = [version.number for version in dqs.kb.versions("shared")]
    assert numbers == list(range(1, len(numbers) + 1))
    published = dqs.value.list(f"shared@{numbers[-1]}", "country")
    assert sum(value.text.startswith("Land ") for value in published) == 16
