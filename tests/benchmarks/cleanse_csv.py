"""Time a CSV file of 3 million rows against a pandas script. `--large` adds 30 million rows."""

import sys
from pathlib import Path

from tests.benchmarks import generated, harness

ROWS = 3_000_000
MAP = "--kb", "bench", "--map", "City=city", "--map", "State=us-ca-state", "--overwrite"


def large_file(folder):
    """Time dqs and the pandas script on one file, and compare what they write."""
    cities = generated.place_names(15_000)
    generated.publish_places(folder, cities)
    source = generated.write_orders(folder / "orders.csv", ROWS, cities)
    ours, theirs = folder / "dqs.csv", folder / "pandas.csv"
    runs = harness.alternate(
        {
            "dqs": lambda: harness.dqs("cleanse", source, *MAP, "-o", ours),
            "pandas": lambda: harness.peer("pandas_script", folder, source, theirs),
        }
    )
    harness.ratio("pandas / dqs", runs["pandas"].seconds, runs["dqs"].seconds)
    with ours.open("rb") as first, theirs.open("rb") as second:
        pairs = zip(first, second, strict=True)
        differing = [
            (our_line, their_line) for our_line, their_line in pairs if our_line != their_line
        ]
    harness.report("lines that differ", f"{len(differing):7,}  {differing[:1] or ''}")
    if "--large" in sys.argv:
        generated.write_orders(source, 10 * ROWS, cities)
        harness.report("dqs, 30 million rows", harness.dqs("cleanse", source, *MAP, "-o", ours))


def large_domain(folder):
    """Time importing, publishing and editing a domain of 200,000 values."""
    names = generated.place_names()
    names += generated.typos(names, max(0, 200_000 - len(names)))
    imported, published = generated.publish_places(folder, names, "large")
    harness.report(f"value import, {len(names):,} values", imported)
    harness.report("kb publish", published)
    harness.report("value add", harness.dqs("value", "add", "large", "city", "Gotham Heights"))


if __name__ == "__main__":
    with harness.workspace() as scratch:
        large_file(Path(scratch))
        large_domain(Path(scratch))
