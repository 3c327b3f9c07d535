"""Time merges and nights with few changes against a plain write, on a million PostgreSQL rows.

The source has no index. `--large` adds five million rows, and `--small` tries a tenth.
"""

import sys
from pathlib import Path

from tests import servers
from tests.benchmarks import cleanse_sql, generated, harness
from tests.benchmarks.cleanse_csv import MAP

ROWS = cleanse_sql.ROWS // 10 if "--small" in sys.argv else cleanse_sql.ROWS
MERGE = "--key", "Id", "--merge"
SINCE = *MERGE, "--since", "Updated"


def fill(database, rows, cities):
    """Replace the table `orders`, and stamp its rows a second apart."""
    cleanse_sql.fill(database, rows, cities)
    database.rows(
        'ALTER TABLE orders ADD "Updated" timestamptz',
        'ALTER TABLE orders ALTER "Updated" TYPE timestamptz USING to_timestamp(1.7e9 + "Id")',
        "VACUUM ANALYZE orders",
    )


def main(folder, database):
    """Time each way of writing the table, and print the ratios."""
    cities = generated.place_names(15_000)
    generated.publish_places(folder, cities)
    fill(database, ROWS, cities)

    def cleanse(options, *before):
        """Make a job that is timed after some statements, and after the server has settled."""

        def job():
            database.rows(*before, "VACUUM ANALYZE", "CHECKPOINT")
            source = database.url, "--table", "orders"
            return harness.dqs("cleanse", *source, *MAP, "--to-table", "clean", *options)

        return job

    drop = "DROP TABLE IF EXISTS clean"
    newest = 'SELECT max("Id") FROM orders'
    add_rows = f"""
        INSERT INTO orders
        SELECT "Id" + {ROWS // 100}, "Customer", "City", "State", "Zip",
            to_timestamp(1.7e9 + "Id" + {ROWS // 100})
        FROM orders WHERE "Id" > ({newest}) - {ROWS // 100}"""
    merges = {
        "merge into a new table": cleanse(MERGE, drop),
        "merge, no row differs": cleanse(MERGE),
        "merge, every row differs": cleanse(MERGE, """UPDATE clean SET "Customer" = ''"""),
    }
    # A hundredth of the rows are updated, spread over the table. Their stamps stay below the next.
    update_rows = f"""
        UPDATE orders SET "Updated" = to_timestamp(1.7e9 + ({newest}) + 0.5)
        WHERE "Id" % 100 = (({newest}) / {ROWS // 100}) % 100"""
    add_late_row = f"""
        INSERT INTO orders SELECT -({newest}), 'Late', '', 'TX', '', to_timestamp(1.7e9 + 9)"""
    nights = {
        "full night": cleanse([*SINCE, "--full"]),
        "night with one late row": cleanse(SINCE, add_late_row),
        "night with 1% updated": cleanse(SINCE, update_rows),
        "1% night": cleanse(SINCE, add_rows),
    }
    runs = harness.alternate({"plain write": cleanse([], drop), **merges, **nights})
    for name in merges:
        harness.ratio(f"{name} / plain write", runs[name].seconds, runs["plain write"].seconds)
    harness.ratio("full night / 1% night", runs["full night"].seconds, runs["1% night"].seconds)
    [(missing,)] = database.rows("SELECT (SELECT count(*) FROM orders) - count(*) FROM clean")
    harness.report("rows that the nights have missed", f"{missing:7,}")
    if "--large" in sys.argv:
        fill(database, 5 * ROWS, cities)
        harness.report("full night, five times the rows", cleanse(SINCE, drop)())


if __name__ == "__main__":
    with harness.workspace() as scratch, servers.postgresql(durable=True) as server:
        main(Path(scratch), server.new_database())
