"""Write the lists of real words and names that guessing knows.

Run: python -m scripts.build_word_list

Needs SCOWL in /usr/share/dict/scowl (Debian's package `scowl`). Each file holds sorted lists with a
blank line between them, in the order of `WordLists`.
"""

import gzip
import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import pycountry

from dqs.cleansing.guessing.parsed_text import simplify, words_of
from dqs.text import word_lists
from scripts import name_sources

SCOWL = Path("/usr/share/dict/scowl")
LIST_FILE = re.compile(r"(?:english|american|british|canadian)-(?P<kind>[a-z-]+)\.(?P<size>\d+)")
ORDINARY = ["words"]
PROPER = ["upper", "proper-names"]
SHORTEST_NAME = 3
LARGE_CITY = 200_000  # people


def scowl(kinds: list[str], largest_size: int, shortest: int = 1) -> set[str]:
    """Read the words of SCOWL's lists of these kinds, up to a size of list.

    The sizes run from 10, which has the commonest few thousand words, to 95.
    """
    entries = []
    for path in SCOWL.iterdir():
        match = LIST_FILE.fullmatch(path.name)
        if match and match["kind"] in kinds and int(match["size"]) <= largest_size:
            entries += [entry for entry in path.read_text("utf-8").split() if "'" not in entry]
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
    """Write lists of words into one file of the package, the same bytes on every run."""
    text = "\n\n".join("\n".join(sorted(words)) for words in lists.values())
    Path(word_lists.__file__).with_name(file).write_bytes(gzip.compress(text.encode(), mtime=0))
    print(file, {name: len(words) for name, words in lists.items()})


def main() -> None:
    """Write words.txt.gz and names.txt.gz."""
    # A slip seldom lands on a long word, so even a rare one counts as real: `hypotension`.
    ordinary = (
        scowl(ORDINARY, 60) | scowl(ORDINARY, 70, shortest=7) | scowl(ORDINARY, 80, shortest=9)
    )
    proper = (scowl(PROPER, 70) | scowl(PROPER, 80, shortest=9)) - ordinary
    rare = (scowl(ORDINARY, 70) | scowl(PROPER, 80)) - ordinary - proper
    write("words.txt.gz", ordinary=ordinary, proper=proper, rare=rare)
    people = name_words(chain.from_iterable(name_sources.people().values()))
    places = name_words(city["name"] for city in name_sources.cities()) - ordinary - proper
    famous = name_words(famous_places()) - ordinary
    write("names.txt.gz", people=people, places=places, famous=famous)


if __name__ == "__main__":
    main()
