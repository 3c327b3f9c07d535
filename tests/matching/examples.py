"""Tables of invented people and firms, and short ways to match them."""

import random

import pyarrow as pa

from dqs.matching import MatchStatus, choose_setup, find_duplicates, link_records
from tests.matching.made_up_tables import TRADES, firm, person, word

PERSON = {
    "First Name": "Robert",
    "Last Name": "Exampleton",
    "Birth Date": "1958-07-02",
    "Street": "12 Sample Street",
    "City": "Springfield",
    "ZIP": "62701",
    "Phone": "217-555-0101",
    "Email": "exampletons@example.com",
}
FIRM = {
    "Company": "Mockwell Coffee",
    "Tax ID": "12-3450987",
    "Street": "12 Sample Street",
    "City": "Springfield",
    "ZIP": "62701",
    "Phone": "217-555-0101",
}
ELSEWHERE = {"Street": "880 Myth Boulevard", "City": "Reno", "ZIP": "89501"}


def strangers(count, seed=0):
    """Invent records that have nothing to do with each other, with all the columns above."""
    rng = random.Random(seed)
    records = []
    for _ in range(count):
        record = firm(rng) | person(rng) | {"Last Name": word(rng)}
        record["Company"] = f"{word(rng)} {rng.choice(TRADES)}"
        record["Tax ID"] = f"{rng.randint(10, 99)}-{rng.randrange(10**6, 10**7)}"
        record["Email"] = f"{record['First Name']}.{record['Last Name']}@example.org".lower()
        records.append({name: record[name] for name in PERSON | FIRM})
    return records


def crowd(count, seed=0):
    """Invent strangers, and a copy with one typo of every fourth of them."""
    chance = random.Random(seed)
    records = strangers(count, seed)
    for original in records[::4]:
        column = chance.choice(["Last Name", "Company", "Street", "City"])
        records.append(original | {column: original[column][:-3] + original[column][-2:]})
    return records


def table_of(records, columns=None):
    """Make a table of the columns that are named, or else of those of the first record."""
    return pa.table(
        {name: [record.get(name, "") for record in records] for name in columns or records[0]}
    )


def without(record, *columns):
    return {name: cell for name, cell in record.items() if name not in columns}


def duplicates_in(records, decisions=None, **options):
    table = table_of(records)
    return find_duplicates(table, choose_setup(table, **options), decisions=decisions)


def links_of(records, other_records, **options):
    table, other = table_of(records), table_of(other_records)
    return link_records(table, other, choose_setup(table, other), **options)


def matched_partners(links):
    """List each row's partner, or None if it is not Matched."""
    return [
        partner if status == MatchStatus.MATCHED else None
        for partner, status in zip(links.partner.tolist(), links.status, strict=True)
    ]


def clusters_of(duplicates, labels=None):
    """List the clusters of several rows, each as its sorted rows or their labels."""
    members = {}
    for row, cluster in enumerate(duplicates.cluster.tolist()):
        members.setdefault(cluster, []).append(labels[row] if labels else row)
    return sorted(sorted(rows) for rows in members.values() if len(rows) > 1)
