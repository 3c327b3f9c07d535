import tempfile
from pathlib import Path

import pytest
from babel.core import get_global
from hypothesis import given

import dqs
from dqs.knowledge.parts import sections
from dqs.knowledge.records import KnowledgeBase
from dqs.store.bundled import reference
from dqs.store.formats import folder_reader, folder_writer, snapshot
from scripts import build_reference, reference_lists
from tests import strategies

MANIFEST = Path("out", sections.MANIFEST)


def contents(path):
    return {file.name: file.read_bytes() for file in Path(path).iterdir()}


@given(strategies.domains("a/b"), strategies.domains("A b"))
def test_export_and_snapshot_lose_nothing(first, second):
    kb = KnowledgeBase(description="é\n", domains=(first, second))
    with tempfile.TemporaryDirectory() as scratch:
        folder_writer.write(kb, "kb", Path(scratch))
        imported = folder_reader.read(Path(scratch))
    data, content_hash = snapshot.encode(kb)
    for copy in imported, snapshot.decode(data, snapshot.FORMAT, content_hash, "kb"):
        assert snapshot.content_hash(copy) == content_hash
        for domain in kb.domains:
            copied = copy.domain(domain.name)
            assert copied.settings == domain.settings
            assert set(copied.values) == set(domain.values)
            assert set(copied.relations) == set(domain.relations)


def test_the_hash_survives_the_trip_to_another_store():
    dqs.kb.create("dev", from_="reference")
    published = dqs.kb.publish("dev")
    dqs.kb.export("dev", "out")
    dqs.kb.import_("out", store="production.db")
    assert dqs.kb.publish("dev", store="production.db").content_hash == published.content_hash
    dqs.kb.export("dev", "again", store="production.db")
    assert contents("again") == contents("out")


def test_an_export_is_replaced_only_when_told(geo):
    dqs.kb.export("geo", "out")
    with pytest.raises(dqs.DqsError, match="overwrite=True"):
        dqs.kb.export("geo@draft", "out")


def test_an_export_replaces_only_its_own_files(geo):
    dqs.kb.export("geo", "out")
    Path("out/notes.csv").write_text("mine")
    dqs.domain.rename("geo", "state", "region")
    dqs.kb.export("geo@draft", "out", overwrite=True)
    assert set(contents("out")) == {sections.MANIFEST, "region.csv", "notes.csv"}


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("format = 1", "format = 2", "newer dqs"),
        ("format = 1", "format = 1\nowner = 'x'", "unknown key 'owner'"),
        ("[[domains]]", "[[later]]\n[[domains]]", "unknown key 'later'"),
        ('"invalid"', '"invalid"\n[[domains.later]]', "No setting 'later'"),
        ('"invalid"', '"invalid"\nlocale = []', "A locale is text"),
        ("unknown =", "unknwon =", "Did you mean 'unknown'"),
        ('"invalid"', '"wrong"', "one of new, invalid, correct"),
        ('"state.csv"', '"../store.db"', "a file in the folder"),
        ("[[domains]]", "[[domains]", "line"),
        ('"state.csv"', r'"a\u0000"', "a file in the folder"),
        pytest.param('"invalid"', "[" * 200 + "]" * 200, "too deeply", id="lists"),
        pytest.param('"invalid"', "{a=" * 2000 + "1" + "}" * 2000, "too deeply", id="tables"),
        pytest.param("unknown =", "unknown" + ".a" * 2000 + " =", "too deeply", id="keys"),
        pytest.param('"invalid"', "0x" + "f" * 5000, "too large", id="hexadecimal"),
        pytest.param('"invalid"', "9" * 5000, "5000 digits", id="digits"),
    ],
)
def test_a_wrong_manifest_is_refused(geo, old, new, complaint):
    dqs.kb.export("geo", "out")
    MANIFEST.write_text(MANIFEST.read_text().replace(old, new))
    with pytest.raises(dqs.DqsError, match=complaint):
        dqs.kb.import_("out", name="copy")


def test_an_export_with_a_layout_that_can_no_longer_be_chosen_is_imported(geo):
    dqs.domain.create("geo", "amount", type="decimal", format="0.00")
    dqs.kb.export("geo@draft", "out")
    MANIFEST.write_text(MANIFEST.read_text().replace('"0.00"', '"# ##0,00"'))
    dqs.kb.import_("out", name="copy")
    assert dqs.domain.show("copy", "amount")["format"] == "# ##0,00"


def test_all_bad_lines_are_listed(geo):
    dqs.kb.export("geo", "out")
    with Path("out/state.csv").open("a") as file:
        file.write("tn,leading,\nOhio,synonym,OH\nUtah,leader,\n")
    with pytest.raises(dqs.DqsError) as error:
        dqs.kb.import_("out", name="copy")
    places = [problem.split(":")[0] for problem in error.value.problems]
    assert places == [f"state.csv, line {line}" for line in (6, 7, 8)]


@pytest.mark.skipif(
    get_global("cldr").get("version") != reference_lists.CLDR_RELEASE,
    reason="This Babel has the names of another release of CLDR.",
)
def test_the_built_in_knowledge_base_is_what_its_script_builds():
    assert snapshot.content_hash(reference()) == snapshot.content_hash(build_reference.build())
