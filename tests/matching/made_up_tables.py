"""Seeded tables of made-up people, firms and titles, with mistyped duplicates among them."""

import random
import string

import pyarrow as pa

from dqs.matching.known_names import sex_by_given_name

SYLLABLES = [
    first + second for first in "bdfgklmnprstvw" for second in ("a", "en", "il", "or", "u")
]
GIVEN_NAMES = sorted(sex_by_given_name())[::20]
TRADES = ["Bakery", "Motors", "Dental Clinic", "Roofing", "Logistics", "Foods"]


def word(rng, syllable_count=3):
    return "".join(rng.choices(SYLLABLES, k=syllable_count)).title()


def common_word(rng, variety):
    """Draw one of so many words, the first of them far more often than the last."""
    return word(random.Random(int(variety ** rng.random())))


def place(rng):
    town_number = rng.randrange(30)
    return {
        "Street": f"{rng.randint(1, 300)} {common_word(rng, 200)} Road",
        "City": word(random.Random(f"town {town_number}")),
        "ZIP": str(20_000 + 37 * town_number),
    }


def person(rng):
    return {
        "First Name": rng.choice(GIVEN_NAMES).title(),
        "Last Name": common_word(rng, 500),
        "Birth Date": f"{rng.randint(1940, 2005)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
        **place(rng),
    }


def firm(rng):
    return {
        "Company": f"{common_word(rng, 2000)} {rng.choice(TRADES)} {rng.choice(['Inc', 'LLC'])}",
        "Phone": f"555-{rng.randint(200, 999)}-{rng.randint(1000, 9999)}",
        **place(rng),
    }


def title(rng):
    return {"Title": f"{word(rng)} {common_word(rng, 300)} {common_word(rng, 30)}"}


def mistyped(cell, rng):
    position = rng.randrange(len(cell))
    characters = string.digits if cell[position].isdigit() else string.ascii_lowercase
    return cell[:position] + rng.choice(characters) + cell[position + 1 :]


def entered_again(record, rng):
    """Copy a record with a slip in one or two cells, and at times with another cell left out."""
    copy = dict(record)
    columns = rng.sample(list(record), len(record))
    for column in columns[: rng.randint(1, 2)]:
        copy[column] = mistyped(copy[column], rng)
    if len(columns) > 2 and rng.random() < 0.3:
        copy[columns[-1]] = ""
    return copy


def table_of(make_record, row_count, seed, copy_counts=(0, 0, 0, 1, 1, 2, 5)):
    """Make a shuffled table, in which each record has one of the `copy_counts` of duplicates."""
    rng = random.Random(seed)
    rows = []
    while len(rows) < row_count:
        record = make_record(rng)
        rows += [record, *(entered_again(record, rng) for _ in range(rng.choice(copy_counts)))]
    rng.shuffle(rows)
    return pa.Table.from_pylist(rows[:row_count])
