"""Time a million rows from table to table in PostgreSQL, against pandas.

`--large` adds ten million rows.
"""

import sys
from pathlib import Path

from dqs.tables.sql.vendors.psycopg_driver import copy
from tests import servers
from tests.benchmarks import generated, harness
from tests.benchmarks.cleanse_csv import MAP

ROWS = 1_000_000


def fill(database, rows, cities):
    """Replace the table `orders` with generated rows."""
    database.rows(
        "DROP TABLE IF EXISTS orders",
        'CREATE TABLE orders ("Id" bigint, "Customer" text, "City" text, "State" text, "Zip" text)',
    )
    with database.engine.connect() as connection:
        for table in generated.orders(rows, cities):
            columns = [column.combine_chunks() for column in table.columns]
            copy(connection.connection.driver_connection, ["orders"], table.column_names, [columns])
    database.rows("VACUUM ANALYZE orders")


def main(folder, database):
    """Time dqs and the pandas script on one table, and count the rows on which they agree."""
    cities = generated.place_names(15_000)
    generated.publish_places(folder, cities)
    fill(database, ROWS, cities)

    def ours():
        database.rows("DROP TABLE IF EXISTS ours")
        return harness.dqs("cleanse", database.url, "--table", "orders", *MAP, "--to-table", "ours")

    def theirs():
        database.rows("DROP TABLE IF EXISTS theirs")
        url = database.engine.url.render_as_string(hide_password=False)
        return harness.peer("pandas_script", folder, url, "theirs")

    runs = harness.alternate({"dqs": ours, "pandas": theirs})
    harness.ratio("pandas / dqs", runs["pandas"].seconds, runs["dqs"].seconds)
    columns = '"Id", "City_Output", "State_Output", "Record Status"'
    [(same,)] = database.rows(f"SELECT count(*) FROM ours JOIN theirs USING ({columns})")
    harness.report("rows that agree", f"{same:7,}")
    if "--large" in sys.argv:
        fill(database, 10 * ROWS, cities)
        harness.report("dqs, ten million rows", ours())


if __name__ == "__main__":
    with harness.workspace() as scratch, servers.postgresql(durable=True) as server:
        main(Path(scratch), server.new_database())
