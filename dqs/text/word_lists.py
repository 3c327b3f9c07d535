"""The words and names that dqs knows to be real, as scripts/build_word_list.py writes them."""

import gzip
from bisect import bisect_left
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class WordLists:
    """Real words and names, each in lower case and without accents.

    The names are many and seldom asked for, so they stay in sorted lists and not in sets.
    """

    ordinary: frozenset[str]  # English words that are written in lower case
    proper: frozenset[str]  # the names that an English dictionary has
    rare: frozenset[str]  # too obscure to rule out a slip
    people: list[str]
    places: list[str]
    famous: frozenset[str]  # the words in the names of countries, states and large cities
    sample: list[str]  # enough of all these to show what words look like

    def is_english(self, word: str) -> bool:
        """Tell whether an English dictionary has the word, in lower case or as a name."""
        return word in self.ordinary or word in self.proper

    def is_person(self, word: str) -> bool:
        """Tell whether the word is a given name or a surname."""
        return _holds(self.people, word)

    def is_place(self, word: str) -> bool:
        """Tell whether the word is in the name of a place. English words are not listed."""
        return _holds(self.places, word)

    def is_name(self, word: str) -> bool:
        """Tell whether the word is in the name of a person or a place."""
        return self.is_person(word) or self.is_place(word)


@cache
def word_lists() -> WordLists:
    """Load the lists that ship with dqs."""
    ordinary, proper, rare = _read_lists("words.txt.gz")
    people, places, famous = _read_lists("names.txt.gz")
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


def _read_lists(file: str) -> list[list[str]]:
    """Read a file that holds several lists of words, with a blank line between them."""
    text = gzip.decompress((files(__package__) / file).read_bytes()).decode()
    return [part.split() for part in text.split("\n\n")]


def _holds(ordered: list[str], word: str) -> bool:
    position = bisect_left(ordered, word)
    return position < len(ordered) and ordered[position] == word
