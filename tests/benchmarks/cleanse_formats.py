"""Time a cleanse of JSON Lines, Parquet and CSV, each against a mere copy by Polars."""

import json
import random
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from tests.benchmarks import generated, harness
from tests.benchmarks.cleanse_csv import MAP, ROWS

JSON_ROWS = 1_000_000
NOTES = ["Call first", 'Said "no"\nthen yes', "Zoë, 東京", "C:\\orders", None]


def with_every_kind(order, rng):
    """Add the cells that make JSON hard to read exactly, and now and then leave a key out."""
    order |= {
        "Amount": rng.choice([round(rng.uniform(0, 1000), 2)] * 8 + [5, None]),
        "Latitude": rng.uniform(-90, 90),
        "Paid": rng.random() < 0.5,
        "Day": f"2024-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
        "Note": rng.choice(NOTES),
    }
    if rng.random() < 0.1:
        del order["Zip"]
    return order


def write_lines(path, records):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{json.dumps(record)}\n" for record in records)
    return path


def compare(name, source, *options):
    """Time dqs and Polars from a file to another of the same format."""
    ours, theirs = source.with_stem("dqs"), source.with_stem("polars")
    runs = harness.alternate(
        {
            f"{name}: dqs": lambda: harness.dqs("cleanse", source, *MAP, *options, "-o", ours),
            f"{name}: Polars": lambda: harness.peer("polars_copy", source, theirs),
        }
    )
    dqs_run, polars_run = runs.values()
    harness.ratio(f"{name}: dqs / Polars", dqs_run.seconds, polars_run.seconds)


def main(folder):
    cities = generated.place_names(15_000)
    generated.publish_places(folder, cities)
    orders = pa.concat_tables(generated.orders(ROWS, cities))

    records = orders.slice(0, JSON_ROWS).to_pylist()
    compare("JSON Lines", write_lines(folder / "orders.jsonl", records), "--data-only")
    rng = random.Random(0)
    varied = write_lines(folder / "varied.jsonl", (with_every_kind(row, rng) for row in records))
    compare("JSON Lines, every kind of cell", varied, "--data-only")

    pq.write_table(orders, folder / "orders.parquet")
    compare("Parquet", folder / "orders.parquet")
    compare("CSV", generated.write_orders(folder / "orders.csv", ROWS, cities))


if __name__ == "__main__":
    with harness.workspace() as scratch:
        main(Path(scratch))
