"""Time `dqs match` on 300,000 generated people, beside Splink, and score both against the truth.

It also times linking, and tables that are awkward to match. `--large` adds ten times the records.
"""

import random
import sys
from pathlib import Path

import pandas as pd

from tests.benchmarks import generated_people, harness

RECORDS = 300_000
AWKWARD_RECORDS = 10_000


def write_records(table, path):
    """Write a generated table without the truth about it."""
    table.drop(columns="entity", errors="ignore").to_csv(path, index=False)
    return path


def match(source, *options):
    """Match a file with no set-up, into `result.csv` beside it."""
    result = source.with_name("result.csv")
    return harness.dqs("match", source, "--key", "id", "-o", result, "--overwrite", *options)


def pair_count(table, *columns):
    sizes = table.groupby(list(columns)).size()
    return (sizes * (sizes - 1) // 2).sum()


def report_accuracy(name, truth, result, cluster_column="Cluster Id"):
    """Print the precision, recall and F1 of a result's clusters, over pairs of records."""
    clusters = pd.read_csv(result, usecols=["id", cluster_column])
    table = truth[["id", "entity"]].merge(clusters, on="id", validate="one_to_one")
    right_count = pair_count(table, "entity", cluster_column)
    precision = right_count / pair_count(table, cluster_column)
    recall = right_count / pair_count(table, "entity")
    f1 = 2 * precision * recall / (precision + recall)
    harness.report(name, f"precision {precision:.4f}, recall {recall:.4f}, F1 {f1:.4f}")


def against_splink(folder, customers):
    """Find the duplicates with both, and return the run of dqs."""
    source = write_records(customers, folder / "customers.csv")
    jobs = {
        "dqs": lambda: match(source),
        "Splink": lambda: harness.peer("splink_script", source, folder / "splink.csv"),
    }
    ours, theirs = harness.alternate(jobs).values()
    harness.ratio("Splink / dqs", theirs.seconds, ours.seconds)
    report_accuracy("dqs", customers, folder / "result.csv")
    report_accuracy("Splink", customers, folder / "splink.csv", "cluster_id")
    return ours


def duplicates(folder, name, table):
    """Find the duplicates of a generated table, and return the run."""
    run = match(write_records(table, folder / "records.csv"))
    harness.report(name, run)
    report_accuracy(name, table, folder / "result.csv")
    return run


def link(folder, count, other_count):
    """Link one part of a customer table to the rest of it."""
    customers = generated_people.customers(count + other_count)
    source = write_records(customers[:count], folder / "records.csv")
    other = write_records(customers[count:], folder / "other.csv")
    harness.report(f"linking {count:,} to {other_count:,}", match(source, "--with", other))


def awkward_tables(people):
    """Yield the name of each table that could make matching slow, and the table."""
    rng = random.Random(0)
    words = generated_people.census_names("last", 3000).things
    copies = people.iloc[[0] * len(people)].assign(id=people["id"].to_numpy())
    texts = ["first_name", "surname", "street", "email"]

    def at_times_mistyped(cell):
        return generated_people.mistyped(cell, rng) if rng.random() < 0.5 else cell

    yield "identical records", copies
    yield "nearly identical records", copies.assign(**copies[texts].map(at_times_mistyped))
    yield "records with one surname and town", people.assign(surname="Smith", city="Ames")
    yield "blank records", people.assign(**dict.fromkeys(people.columns.drop("id"), ""))
    notes = [" ".join(rng.choices(words, k=1500)) for _ in range(len(people))]
    yield "records with a cell of 10 kB", people.assign(notes=notes)
    answers = {f"Q{n}": rng.choices(words[: 15 * n], k=len(people)) for n in range(1, 192)}
    yield "records of 200 columns", pd.concat([people, pd.DataFrame(answers)], axis=1)


def main(folder):
    customers = generated_people.customers(RECORDS)
    usual = against_splink(folder, customers)
    duplicates(folder, f"{RECORDS:,} patients", generated_people.patients(RECORDS))
    link(folder, 100_000, RECORDS)
    for name, table in awkward_tables(customers[:AWKWARD_RECORDS]):
        run = match(write_records(table, folder / "records.csv"))
        harness.report(f"{AWKWARD_RECORDS:,} {name}", run)
    if "--large" in sys.argv:
        link(folder, 10, 1_000_000)
        many_customers = generated_people.customers(10 * RECORDS)
        large = duplicates(folder, f"{10 * RECORDS:,} customers", many_customers)
        harness.ratio("ten times the records", large.seconds, usual.seconds)


if __name__ == "__main__":
    with harness.workspace() as workspace:
        main(Path(workspace))
