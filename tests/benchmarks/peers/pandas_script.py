"""Cleanse the orders as a competent pandas user would, judging each distinct value once.

usage: pandas_script.py KNOWLEDGE_FOLDER SOURCE DESTINATION [--fuzzy]
A SOURCE that is a database URL is read from the table `orders`, and DESTINATION is then a table.
"""

import sys

import pandas as pd
from rapidfuzz import fuzz, process

ORDER = ["Correct", "Corrected", "New"]
folder, source, destination = sys.argv[1:4]


def read(path):
    """Read a CSV file as text."""
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def judge(value, known, keys):
    """Return the output, status, confidence, reason and suggestion for one value."""
    key = " ".join(value.casefold().split())
    if key in known:
        stored, leading = known[key]
        if leading == value:
            return value, "Correct", "1", "Domain value", ""
        reason = "Standardized" if stored == leading else "Corrected to leading value"
        return leading, "Corrected", "1", reason, ""
    if "--fuzzy" in sys.argv and (
        best := process.extractOne(key, keys, scorer=fuzz.ratio, score_cutoff=80)
    ):
        stored, leading = known[best[0]]
        return leading, "Corrected", f"{best[1] / 100:.3f}", f"Similar to '{stored}'", ""
    return value, "New", "0", "New value", ""


cities, states = read(f"{folder}/cities.csv"), read(f"{folder}/states.csv")
domains = {
    "City": {name.casefold(): (name, name) for name in cities["value"]},
    "State": {name.casefold(): (name, leading) for name, leading in states.itertuples(False)},
}
frame = pd.read_sql("SELECT * FROM orders", source) if "://" in source else read(source)
result = {}
worst = 0
for name, column in frame.items():
    if name not in domains:
        result[name] = column
        continue
    keys = list(domains[name])
    verdicts = {value: judge(value, domains[name], keys) for value in column.unique()}
    result[f"{name}_Source"] = column
    for position, part in enumerate(["Output", "Status", "Confidence", "Reason", "Suggestion"]):
        result[f"{name}_{part}"] = column.map(
            {value: verdict[position] for value, verdict in verdicts.items()}
        )
    rank = result[f"{name}_Status"].map({status: i for i, status in enumerate(ORDER)})
    worst = rank.clip(lower=worst)
result["Record Status"] = worst.map(dict(enumerate(ORDER)))
if "://" in source:
    pd.DataFrame(result).to_sql(
        destination, source, index=False, if_exists="replace", chunksize=10_000
    )
else:
    pd.DataFrame(result).to_csv(destination, index=False)
