"""What the tests of merges and marks share."""

MAP = "--kb geo --map state=state --data-only"
MERGE = "--key id --merge"
TIMESTAMP = {
    "sqlite": "timestamp",
    "postgresql": "timestamp",
    "mariadb": "datetime(6)",
    "mssql": "datetime2(7)",
}
FIRST_NIGHT = [(1, "AB"), (2, "TN"), (3, "TN")]


def states(db, table="clean"):
    return db.rows(f"SELECT id, state FROM {table} ORDER BY id, state")
