"""Small fictional tables of club members, and ways to match them and to fill in their pairs."""

import csv
from pathlib import Path

HEADER = ["Id", "Name", "Street", "Town", "Phone"]
# The first two are one person, and so are the next two.
MEMBERS = [
    ["1", "Marta Quillfeather", "12 Alder Row", "Northwick", "555-201-0141"],
    ["2", "Marta Quilfeather", "12 Alder Row", "Northwick", "555-201-0141"],
    ["3", "Osric Pemberly", "480 Kiln Road", "Eastmere", "555-302-0177"],
    ["4", "Osric Pemberly", "480 Kiln Rd", "Eastmere", "555-302-0177"],
    ["5", "Ines Thornbury", "7 Mill Lane", "Southby", "555-403-0112"],
    ["6", "Dov Larkspur", "93 Quay Street", "Westholm", "555-504-0190"],
]
# The same columns and keys, and the same two duplicates, but other people.
STRANGERS = [
    ["1", "Hugo Brambleton", "66 Fern Close", "Highcliff", "555-611-0120"],
    ["2", "Hugo Brambelton", "66 Fern Close", "Highcliff", "555-611-0120"],
    ["3", "Petra Winslade", "305 Orchard Way", "Lowfield", "555-712-0163"],
    ["4", "Petra Winslade", "305 Orchard Way", "Lowfield", "555-712-0163"],
    ["5", "Caleb Ravenshaw", "21 Moor Drive", "Midvale", "555-813-0155"],
    ["6", "Yara Oakenfold", "850 Bay Court", "Farport", "555-914-0138"],
]


def write(path, rows, header=HEADER):
    with Path(path).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])


def with_keys(rows, keys):
    return [[key, *row[1:]] for key, row in zip(keys, rows, strict=True)]


def clusters(result, key="Id"):
    """List the keys of each cluster that has duplicates."""
    members = {}
    for record in result:
        members.setdefault(record["Cluster Id"], []).append(record[key])
    return sorted(sorted(keys) for keys in members.values() if len(keys) > 1)


def partners(result):
    """Map the key of each Matched record of a link to its partner's."""
    matched = [record for record in result if record["Match Status"] == "Matched"]
    return {record["Id"]: record["Match Key"] for record in matched}


def fill_in(path, decisions, edit=None):
    """Type decisions into a CSV file of pairs. `decisions` is by either key of a pair."""
    with Path(path).open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        row["Decision"] = decisions.get(row["Key 1"]) or decisions.get(row["Key 2"], "")
        row.update(edit(row) if edit else {})
    write(path, [list(row.values()) for row in rows], list(rows[0]))
