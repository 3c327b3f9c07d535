"""Every part of a knowledge base is described, and is kept on every way that it can travel."""

from dataclasses import fields, replace
from pathlib import Path

import pytest

import dqs
from dqs.knowledge.diff import diff
from dqs.knowledge.parts.table import BASE_PARTS, COLLECTIONS
from dqs.knowledge.records import KnowledgeBase, Settings
from dqs.store.formats import folder_reader, folder_writer, snapshot
from tests.knowledge.examples import FULL, without_each_part

WITHOUT_A_PART = without_each_part()


def field_names(record):
    """The fields that hold content. A label and a hash take no part in comparisons."""
    return {field.name for field in fields(record) if field.compare}


def through_a_snapshot(kb):
    data, content_hash = snapshot.encode(kb)
    return snapshot.decode(data, snapshot.FORMAT, content_hash, "kb@1")


def through_a_folder(kb):
    folder_writer.write(kb, "kb", Path("out"))
    return folder_reader.read(Path("out"))


def through_a_draft(kb):
    folder_writer.write(kb, "kb", Path("out"))
    dqs.kb.import_("out")
    dqs.kb.export("kb@draft", "again")
    return folder_reader.read(Path("again"))


def test_every_field_of_a_knowledge_base_is_described():
    described = {entry.field for entry in (*BASE_PARTS, *COLLECTIONS)}
    assert described == field_names(KnowledgeBase)


@pytest.mark.parametrize("collection", COLLECTIONS, ids=lambda collection: collection.field)
def test_every_field_of_a_named_record_is_described(collection):
    described = {part.field for part in collection.parts}
    assert described == field_names(collection.blank) - {"name"}


def test_the_example_changes_every_setting():
    changed = set()
    for domain in FULL.domains:
        changed.update(domain.settings.chosen())
    assert changed == field_names(Settings)


@pytest.mark.parametrize("part", WITHOUT_A_PART)
def test_every_part_counts_in_the_hash(part):
    assert snapshot.content_hash(WITHOUT_A_PART[part]) != snapshot.content_hash(FULL)


@pytest.mark.parametrize("part", WITHOUT_A_PART)
def test_every_part_shows_in_the_diff(part):
    assert diff(WITHOUT_A_PART[part], FULL)


@pytest.mark.parametrize("travel", [through_a_snapshot, through_a_folder, through_a_draft])
def test_every_part_survives(travel):
    copy = travel(FULL)
    # A folder lists exclusions in any letter case together, and their order has no meaning.
    assert replace(copy, exclusions=tuple(sorted(copy.exclusions))) == FULL
