"""A populated store of each release reaches the newest revision whole, however often it is cut."""

import signal

import pytest
import sqlalchemy as sa

import dqs
from dqs.store import schema
from tests.store import old_stores

HASHES = {
    "0001": "b166087107a2d8f2cee6f53683350642c27281c8e2af7b60432b002e040fc6ca",
    "0006": "0ed7d09189866d7f72090edf2cd50aa9abe9d1bdefb8b1479f33589a3f354fdc",
}
# Among the first changes of tables, between a table and its indexes, and at the very end.
LAST_STATEMENTS = "(ALTER|CREATE) TABLE", "CREATE TABLE dqs_edits", "INSERT INTO dqs_edits"
REBUILT = {"value_counts", "sort_key", "search_key"}  # derived, so a release may write them anew
KILLING = """
import os, re, signal, sqlalchemy as sa

@sa.event.listens_for(sa.Engine, "after_cursor_execute")
def kill(connection, cursor, statement, *rest):
    if re.match({pattern!r}, statement.strip()):
        os.kill(os.getpid(), signal.SIGKILL)
"""


def all_rows(database, columns):
    with database.engine.connect() as connection:
        return {
            table.name: set(
                connection.execute(sa.select(*table.c[tuple(sorted({*names} - REBUILT))]))
            )
            for table, names in columns.items()
        }


@pytest.mark.parametrize("revision", HASHES)
def test_a_store_is_whole_after_upgrades_that_were_killed(any_store, spawn, run, revision):
    columns = old_stores.fill(any_store, revision)
    before = all_rows(any_store, columns)
    assert all(before[f"dqs_{name}"] for name in ("versions", "candidates", "decisions", "runs"))
    for pattern in LAST_STATEMENTS:
        killed = spawn("store upgrade", before=KILLING.format(pattern=pattern))
        assert killed.returncode == -signal.SIGKILL, killed.stderr
    run("store upgrade")

    assert any_store.rows(f"SELECT * FROM {schema.REVISION_TABLE}") == [(schema.REVISION,)]
    assert all_rows(any_store, columns) == before
    assert dqs.kb.show("shop@2").content_hash == HASHES[revision]
    assert dqs.explain("shop@2", "city", "Kebek")[0].output == "Québec"
    assert "Reno" in [candidate.value for candidate in dqs.review.list("shop")]

    (earlier,) = dqs.kb.log("shop")
    assert [(change.name, change.edited_by) for change in dqs.kb.changes("shop")] == [
        ("Draft only", "unknown")
    ]
    dqs.kb.undo("shop", earlier.id)
    assert dqs.kb.show("shop").content_hash == HASHES[revision]
    assert dqs.review.undo("shop", by="steward") == 1
