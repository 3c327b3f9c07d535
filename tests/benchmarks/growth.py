"""Jobs whose cost could outgrow their input, each at one and ten times the size.

Growth is linear where the ratio is 10 or less. Name some cases to run only those.
"""

import itertools
import sqlite3
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

import dqs
from dqs.jobs.review import proposing
from dqs.jobs.session import Session
from dqs.knowledge.candidates import Proposal
from dqs.knowledge.records import Domain, Kind, KnowledgeBase, Value
from dqs.store.formats import folder_writer as folder_format
from tests.benchmarks import harness

SHORT_ROWS = 2_000
LONG_CELL_BYTES = 40_000
CITIES = Value("Nashville", Kind.LEADING), Value("Chattanooga", Kind.LEADING)


def undo(folder, decisions):
    kb = folder.name
    dqs.kb.create(kb)
    dqs.domain.create(kb, "part")
    proposals = [Proposal("part", f"Part {number}", 1) for number in range(decisions)]
    proposing.propose(Session(), kb, proposals, "discover parts")
    dqs.review.approve(kb, all=True)
    run = harness.dqs("review", "undo", kb)
    assert not dqs.value.list(kb, "part")
    return run


def import_domains(folder, count):
    domains = tuple(Domain(f"city{number}", values=CITIES) for number in range(count))
    folder_format.write(KnowledgeBase(domains=domains), folder.name, folder / "export")
    return harness.dqs("kb", "import", folder / "export")


def guessing_domains(folder, count):
    import_domains(folder, count)
    names = [f"city{number}" for number in range(count)]
    (folder / "in.csv").write_text(f"{','.join(names)}\n{','.join(['Chatanooga'] * count)}\n")
    mapping = [f"--map={name}={name}" for name in names]
    run = cleanse(folder, folder / "in.csv", "--kb", f"{folder.name}@draft", *mapping)
    assert (folder / "out.csv").read_text().count("Similar to") == count
    return run


def notes(long_rows):
    """Short rows, which make a reader choose large batches, and then long ones."""
    long_notes = (f"{number:08}" * (LONG_CELL_BYTES // 8) for number in range(long_rows))
    return itertools.chain(["short"] * SHORT_ROWS, long_notes)


def long_rows_from_sqlite(folder, long_rows):
    with closing(sqlite3.connect(folder / "in.db")) as connection, connection:
        connection.execute("CREATE TABLE orders (State text, Note text)")
        connection.executemany("INSERT INTO orders VALUES ('Tenn.', ?)", zip(notes(long_rows)))
    return cleanse_states(folder, f"sqlite:///{folder}/in.db", "--table", "orders")


def long_rows_from_parquet(folder, long_rows):
    table = pa.table({"State": ["Tenn."] * (SHORT_ROWS + long_rows), "Note": [*notes(long_rows)]})
    pq.write_table(table, folder / "in.parquet")
    return cleanse_states(folder, folder / "in.parquet")


def long_street(folder, kilobytes):
    (folder / "in.csv").write_text("Address\n" + "Street " * (kilobytes * 1000 // 7) + "\n")
    return cleanse(folder, folder / "in.csv", "--kb", "reference", "--map", "Address=street")


def cleanse_states(folder, *source):
    return cleanse(folder, *source, "--kb", "reference", "--map", "State=us-ca-state")


def cleanse(folder, *arguments):
    return harness.dqs("cleanse", *arguments, "-o", folder / "out.csv")


CASES = {
    "undo": (undo, "review undo of {:,} decisions", 10_000),
    "import": (import_domains, "kb import of {:,} domains", 500),
    "guessing": (guessing_domains, "cleanse with {:,} domains that guess", 5),
    "sqlite": (long_rows_from_sqlite, "{:,} rows of 40 kB from SQLite", 600),
    "parquet": (long_rows_from_parquet, "{:,} rows of 40 kB from Parquet", 600),
    "street": (long_street, "a cell of {:,} kB of `Street`", 1_000),
}


def measure(job, title, size):
    with harness.workspace() as scratch:
        folder = Path(scratch, "case")
        folder.mkdir()
        run = job(folder, size)
    harness.report(title.format(size), run)
    return run


def main(names):
    for name in names:
        job, title, size = CASES[name]
        small, large = map(partial(measure, job, title), [size, 10 * size])
        harness.ratio("  growth of time", large.seconds, small.seconds)
        harness.ratio("  growth of memory", large.megabytes, small.megabytes)


if __name__ == "__main__":
    main(sys.argv[1:] or CASES)
