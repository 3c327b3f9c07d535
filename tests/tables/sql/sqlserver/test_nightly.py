"""Merges and marks on SQL Server."""

from tests.tables.sql.sqlserver.drivers import MAP, each_driver, stand_in_only

MERGE = "--table Src --to-table Clean --key id --merge"


def states(db, table="Clean"):
    return db.rows(f"SELECT id, state FROM {table} ORDER BY id")


@each_driver
def test_a_merge_inserts_updates_and_moves_rejects(db, cleanse):
    cleanse(f"{MERGE} --rejects-table Bad")
    db.rows(
        "UPDATE Src SET state = 'Atlantis' WHERE id = 1",
        "UPDATE Src SET state = 'Alberta' WHERE id = 2",
        "INSERT INTO Src VALUES (3, 'Tennessee')",
    )
    assert "Inserted 1 row, updated 1" in cleanse(f"{MERGE} --rejects-table Bad").stderr
    assert (states(db), states(db, "Bad")) == ([(2, "AB"), (3, "TN")], [(1, "Atlantis")])
    db.rows("INSERT INTO Src VALUES (3, 'TN')")
    assert "has the key id = '3'" in cleanse(MERGE, 1).stderr


@each_driver
def test_an_identity_gets_the_keys(db, cleanse):
    db.rows("CREATE TABLE Clean (id int IDENTITY, state nvarchar(20), version rowversion)")
    for _ in range(2):
        cleanse(MERGE)
    assert states(db) == [(1, "AB"), (2, "TN")]


@each_driver
def test_a_text_key_from_a_file_gets_a_type_that_an_index_takes(db, run):
    line = f"cleanse - {MAP} -o '{db.url}' --to-table Clean --key id --merge"
    run(line, input="id,state\na,TN\nA,TN\n")
    run(line, input="id,state\nA,Alberta\n")
    assert sorted(states(db)) == [("A", "AB"), ("a", "TN")]


@each_driver
def test_rows_that_differ_in_the_seventh_digit_of_a_second_are_appended_once(db, cleanse):
    db.rows("CREATE TABLE Log (id int, state nvarchar(20), stamp datetime2(7))")
    for number in 1, 2, 3:
        db.rows(f"INSERT INTO Log VALUES ({number}, 'TN', '2024-01-0{min(number, 2)} 10:00:00')")
        db.rows(f"INSERT INTO Log VALUES ({number}, 'AB', '2024-01-02 10:00:00.000000{number}')")
        cleanse("--table Log --to-table Clean --append --since stamp")
    assert sorted(states(db)) == sorted(states(db, "Log"))


@stand_in_only
def test_the_server_filters_and_the_tables_are_locked(db, cleanse, stand_in):
    cleanse(f"{MERGE} --since id")
    db.rows("INSERT INTO Src VALUES (3, 'Alberta')")
    stand_in.statements.clear()
    assert "Cleansed 1 record " in cleanse(f"{MERGE} --since id").stderr
    sent = [sql for sql, _ in stand_in.statements]
    assert any(sql.endswith("FROM [dbo].[Src] WHERE [id] >= 2 OR [id] IS NULL") for sql in sent)
    locks = [names[0] for sql, names in stand_in.statements if "sp_getapplock" in sql]
    assert locks == ["[dbo].[Clean]", "[dbo].[dqs_marks]"]
    assert states(db) == [(1, "AB"), (2, "TN"), (3, "AB")]


@each_driver
def test_a_record_that_is_committed_late_is_taken(db, cleanse):
    db.rows("CREATE TABLE Log (id int, state nvarchar(20), stamp datetime2(3))")
    for number in 1, 3, 2:
        db.rows(f"INSERT INTO Log VALUES ({number}, 'TN', '2024-01-0{number} 00:00:00')")
        for table, column in ("ById", "id"), ("ByTime", "stamp"):
            cleanse(f"--table Log --to-table {table} --key id --merge --since {column}")
    assert states(db, "ById") == states(db, "ByTime") == [(1, "TN"), (2, "TN"), (3, "TN")]


@stand_in_only
def test_a_check_asks_for_the_rights(db, run, stand_in, tmp_path):
    (tmp_path / "job.toml").write_text(
        f'format = 1\n[cleanse]\nkb = "geo"\nmap.state = "state"\nsource.location = "{db.url}"\n'
        'source.table = "Src"\noutput.to_table = "Clean"\noutput.overwrite = true\n'
    )
    for command in "run --check", "run", "run --check":
        run(f"{command} job.toml")
    assert sum("HAS_PERMS_BY_NAME" in sql for sql, _ in stand_in.statements) == 3
