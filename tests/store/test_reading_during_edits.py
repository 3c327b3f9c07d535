"""A long edit of a SQLite store does not keep others from reading it."""

from dataclasses import replace

from dqs.store import connection, schema
from dqs.store.connection import Store


def test_an_edit_larger_than_the_cache_locks_no_reader_out(run, monkeypatch):
    monkeypatch.setattr(connection, "_SQLITE_CACHE_KILOBYTES", 100)
    run("kb create geo")
    store = Store.at(None)
    bases = schema.knowledge_bases
    with store.transaction(writing=True) as writer:
        writer.execute(bases.update().values(description="x" * 2_000_000))
        with replace(store, lock_wait=0).transaction() as reader:
            assert reader.scalar(bases.select().with_only_columns(bases.c.description)) == ""
