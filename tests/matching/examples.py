"""Tables of invented people and firms, and short ways to match them."""

import random

import pyarrow as pa

from dqs.matching import MatchStatus, choose_setup, find_duplicates, link_records
from dqs.matching.known_names import sex_by_given_name
from tests.matching.made_up_tables import TRADES, word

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
    chance = random.Random(seed)
    given_names = chance.sample(sorted(sex_by_given_name()), 150)
    towns = [(word(chance), str(chance.randrange(10000, 99999))) for _ in range(40)]
    records = []
    for _ in range(count):
        given, surname = chance.choice(given_names).title(), word(chance)
        city, code = chance.choice(towns)
        year, month, day = chance.randint(1940, 2005), chance.randint(1, 12), chance.randint(1, 28)
        records.append(
            {
                "First Name": given,
                "Last Name": surname,
                "Birth Date": f"{year}-{month:02}-{day:02}",
                "Company": f"{word(chance)} {chance.choice(TRADES)}",
                "Tax ID": f"{chance.randint(10, 99)}-{chance.randrange(10**6, 10**7)}",
                "Street": f"{chance.randint(1, 999)} {word(chance, 2)} Road",
                "City": city,
                "ZIP": code,
                "Phone": f"{chance.randint(200, 999)}-555-{chance.randint(1000, 9999)}",
                "Email": f"{given}.{surname}@example.org".lower(),
            }
        )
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
