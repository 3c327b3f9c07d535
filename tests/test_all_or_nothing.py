"""Each test stops a process at its worst moment, and finds the old state or the whole new one."""

import signal
from hashlib import sha256
from pathlib import Path

import pytest

import dqs
from dqs.store.formats import folder_reader, snapshot
from dqs.system.databases import parse_url
from dqs.tables.sql.connecting import connect

CLEANSE = "cleanse in.csv --kb geo --map state=state --data-only"
FULL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))"


def stop_after(owner, function, stop="SIGKILL"):
    """Python that makes the process signal itself once that function has returned."""
    module = owner.partition(":")[0]
    return f"""
import os, pkgutil, signal, time, {module}
owner = pkgutil.resolve_name({owner!r})
real = getattr(owner, {function!r})
def stopping(*args, **options):
    real(*args, **options)
    os.kill(os.getpid(), signal.{stop})
    time.sleep(0.2)
setattr(owner, {function!r}, stopping)
signal.signal(signal.SIGINT, signal.default_int_handler)
"""


def visible_files():
    """The files in the working folder, but for the journal that SQLite may leave."""
    return sorted(path.name for path in Path().iterdir() if path.name != "store.db-journal")


@pytest.fixture(autouse=True)
def source(workspace):
    rows = (f"{sha256(bytes(n)).hexdigest()},Alberta\n" for n in range(6000))
    Path("in.csv").write_text("value,state\n" + "".join(rows))


@pytest.mark.parametrize("stop", ["SIGKILL", "SIGTERM", "SIGINT"])
def test_a_file_survives_a_stopped_cleanse(geo, spawn, stop):
    Path("out.csv").write_text("old")
    before = stop_after("dqs.tables.formats.csv.writer:CsvWriter", "write", stop)
    process = spawn(f"{CLEANSE} -o out.csv --overwrite", before)
    assert process.returncode in (-signal.SIGKILL, 128 + signal.Signals[stop])
    assert Path("out.csv").read_text() == "old" and "Traceback" not in process.stderr
    assert stop == "SIGKILL" or visible_files() == ["in.csv", "out.csv", "store.db"]


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl.gz", "out.xlsx", "out.parquet"])
def test_a_file_survives_a_full_disk(geo, spawn, name):
    Path(name).write_text("old")
    process = spawn(f"{CLEANSE} -o {name} --overwrite", FULL_DISK)
    assert (process.returncode, process.stderr) == (
        1,
        f"Error: Cannot write {name}: File too large.\n",
    )
    assert Path(name).read_text() == "old"
    assert visible_files() == ["in.csv", name, "store.db"]


def test_a_table_survives_a_killed_cleanse(geo, database, spawn):
    database.rows("CREATE TABLE old (value TEXT, state TEXT)", "INSERT INTO old VALUES ('a', 'b')")
    with connect(parse_url(database.url)) as connected:
        kind = type(connected)
    for table in "old --overwrite", "new":
        process = spawn(
            f"{CLEANSE} -o {database.url} --to-table {table}",
            stop_after(f"{kind.__module__}:{kind.__name__}", "load"),
        )
        assert process.returncode == -signal.SIGKILL
    assert database.rows("SELECT * FROM old") == [("a", "b")]
    assert "new" not in database.tables()


@pytest.mark.parametrize(
    ("line", "owner", "function"),
    [
        ("value import geo state in.csv --leading value", "dqs.store.drafts.values", "insert"),
        ("kb import out --replace", "dqs.store.drafts:Draft", "delete_domain"),
        ("kb publish geo", "dqs.store.versions", "publish"),
    ],
)
def test_the_store_survives_a_killed_edit(any_store, geo, spawn, line, owner, function):
    dqs.kb.export("geo", "out")
    dqs.value.add("geo", "state", "OH")
    before = dqs.kb.show("geo")
    assert spawn(line, stop_after(owner, function)).returncode == -signal.SIGKILL
    assert dqs.kb.show("geo") == before
    assert dqs.kb.publish("geo").version == 2


def test_a_killed_migration_can_be_run_again(any_store, spawn):
    process = spawn("store upgrade", stop_after("alembic.op", "create_index"))
    assert process.returncode == -signal.SIGKILL
    assert any_store.kind == "mariadb" or any_store.tables() == []
    dqs.kb.create("mine", from_="reference")
    assert dqs.kb.publish("mine").version == 1


def test_the_store_survives_a_full_disk(geo, spawn):
    before = dqs.kb.show("geo")
    process = spawn("value import geo state in.csv --leading value", FULL_DISK)
    assert process.returncode == 1 and process.stderr.startswith("Error: Cannot write the store")
    assert dqs.kb.show("geo") == before


@pytest.mark.parametrize(
    ("stop", "version"),
    [(FULL_DISK, "geo@1"), (stop_after("pathlib:Path", "replace"), "geo@2")],
    ids=["full", "killed"],
)
def test_an_export_is_read_as_the_old_or_the_new(geo, spawn, stop, version):
    dqs.kb.export("geo", "out")
    dqs.value.import_("geo", "state", "in.csv", leading="value")
    dqs.domain.set("geo", "state", required=True)
    dqs.kb.publish("geo")
    assert spawn("kb export geo out --overwrite", stop).returncode
    assert (
        snapshot.content_hash(folder_reader.read(Path("out"))) == dqs.kb.show(version).content_hash
    )
