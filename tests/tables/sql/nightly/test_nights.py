"""Many nights, in which runs are killed or overlap, end with the table that one full run gives."""

import random
import signal
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import pytest
import sqlalchemy as sa

from tests.tables.sql.nightly.tables import MAP, MERGE, states

MODES = {"merge": f"{MERGE} --since stamp", "append": "--append --since stamp"}
CELLS = "'TN'", "'Tennessee'", "'Alberta'", "'Atlantis'", "NULL"
# Each of these is run in a process before its command.
KILL = """
import os, signal, sqlalchemy as sa
from dqs.tables.sql.nightly.delivery import Delivery
kill = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
"""
AT_A_STATEMENT = """
sent = []
@sa.event.listens_for(sa.Engine, "after_cursor_execute")
def count(connection, *_):
    if "store" not in connection.engine.url.database:
        sent.append(1)
        if len(sent) == {}:
            kill()
"""
BEFORE_THE_COMMIT = "Delivery.commit = kill"
AFTER_THE_COMMIT = "commit = Delivery.commit; Delivery.commit = lambda self: kill(commit(self))"


@pytest.fixture
def statements():
    """The statements that this process has sent to any database but the store."""
    sent = []

    def count(connection, cursor, statement, *_):
        if "store" not in connection.engine.url.database:
            sent.append(statement)

    sa.event.listen(sa.Engine, "after_cursor_execute", count)
    yield sent
    sa.event.remove(sa.Engine, "after_cursor_execute", count)


def change_source(db, chance, day, *, updating):
    """Insert and update rows. Some share the last stamp of the day before, and some have none."""
    start = datetime(2024, 2, 1) + timedelta(days=day)
    stamps = [f"'{start + timedelta(hours=hours)}'" for hours in (0, 5, 24)]
    ids = [id for id, _ in states(db, "src")]
    rows = [
        f"({max(ids) + n}, {chance.choice(CELLS)}, {chance.choice([*stamps, 'NULL'])})"
        for n in range(1, 13)
    ]
    updates = [
        f"UPDATE src SET state = {chance.choice(CELLS)}, stamp = {chance.choice(stamps)}"
        f" WHERE id = {id}"
        for id in (chance.sample(ids, len(ids) // 3) if updating else ())
    ]
    db.rows(f"INSERT INTO src VALUES {', '.join(rows)}", *updates)


def assert_equal_to_one_full_run(db, run):
    run(f"cleanse '{db.url}' --table src {MAP} --to-table whole --rejects-table whole_bad")
    for nightly, whole in ("clean", "whole"), ("bad", "whole_bad"):
        rows = db.rows(f"SELECT * FROM {nightly} ORDER BY id")
        assert rows and rows == db.rows(f"SELECT * FROM {whole} ORDER BY id")


@pytest.mark.parametrize("mode", MODES)
def test_nights_with_kills_end_as_one_full_run(db, night, run, spawn, statements, mode):
    chance = random.Random(f"{db.kind} {mode}")
    options = f"{MODES[mode]} --rejects-table bad"
    line = f"cleanse '{db.url}' --table src {MAP} --to-table clean {options}"
    kills = {0: BEFORE_THE_COMMIT, 2: AT_A_STATEMENT, 3: AFTER_THE_COMMIT, 5: AT_A_STATEMENT}
    statement_count = 2
    for day in range(7):
        change_source(db, chance, day, updating=mode == "merge")
        if day in kills:
            # Rows change in the last statements of a run.
            point = chance.randrange(statement_count * 3 // 4, statement_count * 9 // 10 + 1)
            assert spawn(line, KILL + kills[day].format(point)).returncode == -signal.SIGKILL
        else:
            statements.clear()
            night(options)
            statement_count = len(statements)
    assert_equal_to_one_full_run(db, run)


@pytest.mark.parametrize("mode", [MERGE, MODES["append"]])
def test_two_first_runs_at_once_write_each_row_once(db, run, spawn, mode):
    change_source(db, random.Random(1), 0, updating=False)
    line = f"cleanse '{db.url}' --table src {MAP} --to-table clean {mode} --rejects-table bad"
    # Each waits until the other has read its rows too.
    together = """
import os, pathlib, time
from dqs.tables.sql.nightly.delivery import Delivery
def finish(self, finish=Delivery.finish):
    pathlib.Path(f"{os.getpid()}.ready").touch()
    while len(list(pathlib.Path().glob("*.ready"))) < 2:
        time.sleep(0.01)
    return finish(self)
Delivery.finish = finish
"""
    with ThreadPoolExecutor(2) as pool:
        runs = list(pool.map(lambda _: spawn(line, together, timeout=120), range(2)))
    assert sorted(done.returncode for done in runs) == ([0, 0] if mode == MERGE else [0, 1])
    assert_equal_to_one_full_run(db, run)
