"""The commands that edit and show knowledge bases."""

import json

import pytest


@pytest.fixture
def listed(run):
    """Run a command line with `--json`, and return what it printed."""
    return lambda line: json.loads(run(f"{line} --json").stdout)


def test_settings_are_set_kept_and_reset(geo, run, listed):
    run("domain set geo state --no-leading --auto-correct 0.99 --format upper")
    run("domain set geo state --required --reset format")
    shown = listed("domain show geo state")
    expected = {
        "leading": False,
        "auto_correct": 0.99,
        "format": None,
        "required": True,
        "unknown": "invalid",
    }
    assert {name: shown[name] for name in expected} == expected
    assert listed("domain show geo@1 state")["leading"] is True


def test_every_kind_of_value_is_listed_in_its_group(geo, run, listed):
    run("value correct geo state Tenesi Tennessee")
    run("value invalid geo state XX")
    run("value placeholder geo state N/A")
    run("value merge geo state TN Alberta")
    assert run("value remove geo state Alberta").stderr == "Removed 1 value in the draft.\n"
    assert listed("value list geo state") == [
        {"text": "N/A", "kind": "placeholder", "target": None},
        {"text": "TN", "kind": "leading", "target": None},
        {"text": "AB", "kind": "synonym", "target": "TN"},
        {"text": "Tennessee", "kind": "synonym", "target": "TN"},
        {"text": "Tenesi", "kind": "error", "target": "Tennessee"},
        {"text": "XX", "kind": "invalid", "target": None},
    ]


def test_domains_are_copied_renamed_and_deleted(geo, run, listed):
    run("domain copy reference street geo")
    run("domain rename geo street road")
    run("domain delete geo state")
    run("relation remove geo road avenue")
    [domain] = listed("domain list geo")
    assert domain["name"] == "road"
    assert domain["relations"] == len(listed("relation list reference street")) - 1
    assert listed("kb show geo")["unpublished_changes"]


def test_a_folder_is_compared_with_a_version_or_a_draft(geo, run, listed):
    run("kb export geo out")
    assert listed("kb diff geo out") == []
    run("value add geo state OH")
    [change] = listed("kb diff ./out geo@draft")
    assert change["action"] == "added"
    assert change["name"] == "OH"


def test_a_folder_replaces_a_draft_only_on_request(geo, run, listed):
    run("kb export geo out")
    run("value add geo state OH")
    assert "--replace" in run("kb import out", 1).stderr
    run("kb import out --replace")
    assert listed("kb diff geo") == []
    assert [version["number"] for version in listed("kb versions geo")] == [1]


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("value add reference country Narnia", "--from reference"),
        ("kb create Reference", "built-in"),
        ("kb create a@b", "cannot name"),
        ("value add geo@1 state OH", "never changes"),
        ("kb restore geo", "geo@1"),
        ("kb show geo@new", "geo@draft"),
        ("domain create geo STATE", "already has"),
        ("domain set geo state --auto-correct 0.5 --suggest 0.6", "is above"),
        ("value lead geo state Ohio", "No value 'Ohio'"),
        ("relation remove geo state Road", "No term 'Road'"),
        ("kb import nowhere", "no knowledge-base.toml"),
    ],
)
def test_a_mistake_is_explained(geo, run, line, complaint):
    assert complaint in run(line, 1).stderr


@pytest.mark.parametrize(
    "line",
    ["kb list", "kb show geo", "kb diff geo", "value list geo state", "explain geo@draft state tn"],
)
def test_listings_show_control_characters_as_text(geo, run, line):
    run("kb create other --description 'a\x1b[2Jb'")
    run("domain set geo state --description 'a\x1b[2Jb'")
    run("value add geo state TN 'a\x1b[2Jb'")
    run("value lead geo state 'a\x1b[2Jb'")
    output = run(line).stdout
    assert r"a\x1b[2Jb" in output and "\x1b" not in output


@pytest.mark.parametrize(
    ("line", "unloaded"),
    [
        ("--help", "pandas pyarrow sqlalchemy alembic"),
        ("value add geo state OH", "pandas pyarrow alembic"),
        ("explain reference street x", "sqlalchemy"),
    ],
)
def test_a_command_loads_only_what_it_needs(geo, spawn, line, unloaded):
    process = spawn(line, "import atexit, sys; atexit.register(lambda: print(*sys.modules))")
    assert process.returncode == 0
    assert not set(unloaded.split()) & set(process.stdout.split())
