"""Time profiling the 3 million rows of cleanse_csv against cleansing them.

`--large` adds a file of three times the rows, and tables that are wide or have long cells, to show
that memory stays flat.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from tests.benchmarks import generated, harness
from tests.benchmarks.cleanse_csv import MAP, ROWS


def against_cleansing(folder, cities):
    """Time both jobs on one file."""
    generated.publish_places(folder, cities)
    source = generated.write_orders(folder / "orders.csv", ROWS, cities)
    runs = harness.alternate(
        {
            "profile": lambda: harness.dqs("profile", source),
            "cleanse": lambda: harness.dqs("cleanse", source, *MAP, "-o", folder / "out.csv"),
        }
    )
    harness.ratio("profile / cleanse", runs["profile"].seconds, runs["cleanse"].seconds)


def other_sizes(folder, cities):
    """Profile a longer file, a wide one, and one with long cells. All values differ in the last."""
    source = generated.write_orders(folder / "table.csv", 3 * ROWS, cities)
    harness.report("profile, 9 million rows", harness.dqs("profile", source))
    numbers = np.random.default_rng(0).integers(10**12, size=(40_000, 300))
    pd.DataFrame(numbers).add_prefix("Column ").to_csv(source, index=False)
    harness.report("profile, 300 columns of 40,000 values", harness.dqs("profile", source))
    long_cells = (f"{number} {'word ' * 20_000}" for number in range(3_000))
    generated.write_list(source, long_cells)
    harness.report("profile, 3,000 cells of 100 kB", harness.dqs("profile", source))


if __name__ == "__main__":
    with harness.workspace() as scratch:
        names = generated.place_names(15_000)
        against_cleansing(Path(scratch), names)
        if "--large" in sys.argv:
            other_sizes(Path(scratch), names)
