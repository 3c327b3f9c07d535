"""A generated table with many clusters and many Possible pairs."""

import io
import random
from pathlib import Path

import pandas as pd

SYLLABLES = [first + second for first in "bdfgklmnprstv" for second in ("a", "e", "or", "in", "ul")]
GIVEN_NAMES = ["Ann", "Bob", "Carla", "Dev", "Eve", "Finn", "Gus", "Hana", "Ivo", "Zoë"]


def doubtful_people(count):
    """Return customers as CSV. Some were entered again, with a slip or after moving house."""
    rng = random.Random(0)

    def word():
        return "".join(rng.choices(SYLLABLES, k=3)).capitalize()

    def home():
        street = f"{rng.randrange(1, 999)} {word()} Street"
        return {"Street": street, "Phone": f"{rng.randrange(201, 990)}555{rng.randrange(10**4):04}"}

    rows = []
    while len(rows) < count - 3:
        person = {"First Name": rng.choice(GIVEN_NAMES), "Last Name": word(), **home()}
        rows.append(person)
        for _ in range(rng.choices(range(4), [55, 25, 10, 10])[0]):
            slip = {"Last Name": person["Last Name"][:-1]}
            changes = [slip, {"Phone": ""}, home(), {"Street": "", "Phone": ""}]
            rows.append(person | rng.choice(changes))
    rows = rows[: count - 3] + [rows[0]] * 3  # the match pairs copies only with the first
    rng.shuffle(rows)
    return pd.DataFrame(rows, pd.RangeIndex(1, count + 1, name="Id")).to_csv()


def people_file(count=400):
    path = Path("people.csv")
    path.write_text(doubtful_people(count), "utf-8")
    return path


def two_tables(count=300):
    """Deal those customers into two CSV tables. The second has other headings for two columns."""
    people = pd.read_csv(io.StringIO(doubtful_people(count)), dtype=str)
    other = people[1::2].rename(columns={"Id": "No", "Phone": "Reach.at"})
    return people[::2].to_csv(index=False).encode(), other.to_csv(index=False).encode()
