"""Write the lists of real words and names that guessing knows.

Run: python -m scripts.build_word_list

Needs SCOWL in /usr/share/dict/scowl (Debian's package `scowl`). Each file holds sorted lists with a
blank line between them, in the order of `WordLists`.
"""

from collections.abc import Iterable
from itertools import chain

import pycountry

from dqs.cleansing.guessing.parsed_text import simplify, words_of
from scripts import name_sources, scowl
from scripts.package_data import write_lines

SPELLINGS = [*scowl.US_AND_UK, "canadian"]
ORDINARY = ["words"]
PROPER = ["upper", "proper-names"]
SHORTEST_NAME = 3
LARGE_CITY = 200_000  # people


def english(kinds: list[str], largest_size: int, shortest: int = 1) -> set[str]:
    """Simplify the words of SCOWL's lists, leaving out those with an apostrophe."""
    entries = [entry for entry in scowl.entries(kinds, largest_size, SPELLINGS) if "'" not in entry]
    return {word for word in words_of(simplify(" ".join(entries))) if len(word) >= shortest}


def name_words(names: Iterable[str]) -> set[str]:
    """Split names into their words, leaving out numbers and very short words."""
    words = words_of(simplify(" ".join(names)))
    return {word for word in words if len(word) >= SHORTEST_NAME and not word.isdigit()}


def famous_places() -> list[str]:
    """List all countries, the states of three of them, and the large cities."""
    states = [part for part in pycountry.subdivisions if part.country_code in ("AU", "CA", "US")]
    cities = [city["name"] for city in name_sources.cities() if city["population"] >= LARGE_CITY]
    return [place.name for place in [*pycountry.countries, *states]] + cities


def write(file: str, **lists: set[str]) -> None:
    """Write lists of words into one file, with a blank line between them."""
    text = "\n\n".join("\n".join(sorted(words)) for words in lists.values())
    write_lines(f"text/{file}", text.split("\n"))
    print(file, {name: len(words) for name, words in lists.items()})


def main() -> None:
    """Write words.txt.gz and names.txt.gz."""
    # A slip seldom lands on a long word, so even a rare one counts as real: `hypotension`.
    ordinary = (
        english(ORDINARY, 60)
        | english(ORDINARY, 70, shortest=7)
        | english(ORDINARY, 80, shortest=9)
    )
    proper = (english(PROPER, 70) | english(PROPER, 80, shortest=9)) - ordinary
    rare = (english(ORDINARY, 70) | english(PROPER, 80)) - ordinary - proper
    write("words.txt.gz", ordinary=ordinary, proper=proper, rare=rare)
    people = name_words(chain.from_iterable(name_sources.people().values()))
    places = name_words(city["name"] for city in name_sources.cities()) - ordinary - proper
    famous = name_words(famous_places()) - ordinary
    write("names.txt.gz", people=people, places=places, famous=famous)


if __name__ == "__main__":
    main()
