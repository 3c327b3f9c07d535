"""Time guessing in large domains and in a large file, against rapidfuzz's `extractOne`."""

import csv
import time
from pathlib import Path

from rapidfuzz import fuzz, process

from tests.benchmarks import generated, harness
from tests.benchmarks.cleanse_csv import MAP, ROWS

TYPO_COUNT = 20_000
PEER_SAMPLE_SIZE = 300


def cleanse_list(folder, kb, values):
    """Cleanse a file of one column against the domain `city`, and measure that."""
    source = generated.write_list(folder / "list.csv", values)
    options = "--kb", kb, "--map", "value=city", "-o", folder / "out.csv", "--overwrite"
    return harness.dqs("cleanse", source, *options)


def loop_seconds(typos, names):
    """Estimate, from a sample, how long `extractOne` would take for all the typos."""
    keys = [name.casefold() for name in names]
    start = time.perf_counter()
    for typo in typos[:PEER_SAMPLE_SIZE]:
        process.extractOne(typo.casefold(), keys, scorer=fuzz.ratio, score_cutoff=80)
    return (time.perf_counter() - start) * len(typos) / PEER_SAMPLE_SIZE


def large_domain(folder):
    """Time typos against 199,000 place names."""
    names = generated.place_names()
    generated.publish_places(folder, names, "places")
    answers = generated.typos(names, 10 * TYPO_COUNT)
    typos = list(answers)
    name = f"{TYPO_COUNT:,} typos, {len(names):,} names"
    [ours] = harness.alternate(
        {name: lambda: cleanse_list(folder, "places", typos[:TYPO_COUNT])}
    ).values()
    with (folder / "out.csv").open(encoding="utf-8", newline="") as file:
        changed = [row for row in csv.DictReader(file) if row["value_Status"] == "Corrected"]
    right = sum(answers[row["value_Source"]] == row["value_Output"] for row in changed)
    harness.report("corrected, and of those right", f"{len(changed):7,} {right:7,}")
    theirs = loop_seconds(typos[:TYPO_COUNT], names)
    harness.report(f"extractOne loop, scaled from {PEER_SAMPLE_SIZE}", f"{theirs:7.2f} s")
    harness.ratio("loop / dqs", theirs, ours.seconds)
    tenfold = cleanse_list(folder, "places", typos)
    harness.report("ten times the typos", tenfold)
    harness.ratio("ten times / once", tenfold.seconds, ours.seconds)


def awkward_domains(folder):
    """Time the hard cases: values that are much alike, huge cells, and unlisted real names."""
    names = generated.place_names()
    domains = {
        "SKU-0000123": [f"SKU-{number:07}" for number in range(len(names))],
        "University of ...": [f"University of {name}" for name in names],
        "The ... Medical Center": [f"The Royal {name} Medical Center" for name in names],
    }
    for number, (name, values) in enumerate(domains.items()):
        generated.publish_places(folder, values, f"kb{number}")
        typos = generated.typos(values, TYPO_COUNT)
        harness.report(f"{TYPO_COUNT:,} typos, {name}", cleanse_list(folder, f"kb{number}", typos))
    cells = [f"{number} " + "Springfield " * 90_000 for number in range(20)]
    harness.report("20 cells of a megabyte", cleanse_list(folder, "places", cells))
    generated.publish_places(folder, names[TYPO_COUNT:], "rest")
    harness.report(
        f"{TYPO_COUNT:,} real names not listed", cleanse_list(folder, "rest", names[:TYPO_COUNT])
    )


def large_file(folder):
    """Time the job of the CSV benchmark with typos in it."""
    cities = generated.place_names(15_000)
    generated.publish_places(folder, cities)
    typos = list(generated.typos(cities, TYPO_COUNT))
    source = generated.write_orders(folder / "in.csv", ROWS, cities, typos)
    out = folder / "out.csv"
    runs = harness.alternate(
        {
            "3 million rows": lambda: harness.dqs("cleanse", source, *MAP, "-o", out),
            "pandas, extractOne": lambda: harness.peer(
                "pandas_script", folder, source, out, "--fuzzy"
            ),
        }
    )
    ours, theirs = runs.values()
    harness.ratio("pandas / dqs", theirs.seconds, ours.seconds)


if __name__ == "__main__":
    with harness.workspace() as scratch:
        for part in large_domain, large_file, awkward_domains:
            part(Path(scratch))
