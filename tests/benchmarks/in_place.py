"""Time a million PostgreSQL rows cleansed in place and reverted, against writing a new table.

A number as the argument sets the rows.
"""

import sys
from pathlib import Path

from tests import servers
from tests.benchmarks import generated, harness
from tests.benchmarks.cleanse_csv import MAP
from tests.benchmarks.cleanse_sql import ROWS, fill

CHECKSUM = "SELECT sum(hashtext(CAST(orders AS text))) FROM orders"


def main(folder, database, rows):
    """Run each job once, since each changes what the next one finds."""
    cities = generated.place_names(15_000)
    generated.publish_places(folder, cities)
    fill(database, rows, cities)
    database.rows('ALTER TABLE orders ADD PRIMARY KEY ("Id")')
    before = database.rows(CHECKSUM)
    cleanse = ["cleanse", database.url, "--table", "orders", *MAP]
    runs = {
        "a new table": harness.dqs(*cleanse, "--data-only", "--to-table", "clean"),
        "in place": harness.dqs(*cleanse, "--in-place", "--key", "Id"),
        "revert": harness.dqs("revert", database.url),
    }
    for name, run in runs.items():
        harness.report(name, run)
    harness.ratio("in place / a new table", runs["in place"].seconds, runs["a new table"].seconds)
    [(cells,)] = database.rows("SELECT count(*) FROM dqs_changes")
    harness.report("cells changed", f"{cells:7,}")
    harness.report("restored exactly", database.rows(CHECKSUM) == before)


if __name__ == "__main__":
    with harness.workspace() as scratch, servers.postgresql(durable=True) as server:
        main(Path(scratch), server.new_database(), int(sys.argv[1]) if sys.argv[1:] else ROWS)
