"""The words and names that dqs knows to be real, as scripts/build_word_list.py writes them."""

import gzip
from bisect import bisect_left
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class WordLists:
    """All are folded. The names are many and seldom asked for, so they stay in sorted lists."""

    ordinary: frozenset[str]  # English words that are written in lower case
    proper: frozenset[str]  # the names that an English dictionary has
    rare: frozenset[str]  # too obscure to rule out a slip
    people: list[str]
    places: list[str]
    famous: frozenset[str]  # the words in the names of countries, states and large cities
    sample: list[str]  # enough of all these to show what words look like

    def is_english(self, word: str) -> bool:
        return word in self.ordinary or word in self.proper

    def is_person(self, word: str) -> bool:
        return _holds(self.people, word)

    def is_place(self, word: str) -> bool:
        return _holds(self.places, word)

    def is_name(self, word: str) -> bool:
        return self.is_person(word) or self.is_place(word)


@cache
def word_lists() -> WordLists:
    """Load the lists that ship with dqs."""
    ordinary, proper, rare = _parts("words.txt.gz")
    people, places, famous = _parts("names.txt.gz")
    sample = ordinary[::3] + proper[::3] + people[::5] + places[::10]
    return WordLists(
        ordinary=frozenset(ordinary),
        proper=frozenset(proper),
        rare=frozenset(rare),
        people=people,
        places=places,
        famous=frozenset(famous),
        sample=sample,
    )


def _parts(file: str) -> list[list[str]]:
    text = gzip.decompress((files(__package__) / file).read_bytes()).decode()
    return [part.split() for part in text.split("\n\n")]


def _holds(ordered: list[str], word: str) -> bool:
    position = bisect_left(ordered, word)
    return position < len(ordered) and ordered[position] == word
