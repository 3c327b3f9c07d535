"""Write the list of real words that guessing knows. Run: python -m scripts.build_word_list

Needs SCOWL in /usr/share/dict/scowl (Debian's package `scowl`). The file holds the words that
veto a guess, a blank line, and the rarer words that only count against one.
"""

import gzip
import pkgutil
import re
from importlib import import_module
from pathlib import Path

from faker.providers import person

from dqs.cleansing.guessing import language
from dqs.cleansing.guessing.forms import folded, words_of
from scripts.guess_tasks import PEOPLE

SCOWL = Path("/usr/share/dict/scowl")
LISTS = re.compile(r"(?:english|american|british|canadian)-(words|upper|proper-names)\.(\d+)")
# SCOWL's sizes run from 10, the commonest thousands, to 95.
LARGEST_REAL = {"words": 60, "upper": 70, "proper-names": 70}
LARGEST_RARE = {"words": 70, "upper": 80, "proper-names": 80}
SHORTEST_NAME = 5
# A slip seldom lands on a long word, so even a rare one vetoes: `hypotension`.
SHORTEST_REAL = {70: 7, 80: 9}


def scowl(largest: dict[str, int]) -> set[str]:
    words = set()
    for path in SCOWL.iterdir():
        if (found := LISTS.fullmatch(path.name)) and int(found[2]) <= largest[found[1]]:
            entries = path.read_text("utf-8").split()
            words.update(
                w for entry in entries if "'" not in entry for w in words_of(folded(entry))
            )
    return words


def personal_names() -> set[str]:
    """From Faker, but for the locales whose names the fit needs to be unknown."""
    names = set()
    for locale in pkgutil.iter_modules(person.__path__):
        if locale.name not in PEOPLE:
            provider = import_module(f"{person.__name__}.{locale.name}").Provider
            lists = (getattr(provider, part, ()) for part in ("first_names", "last_names"))
            listed = (name for each in lists if not isinstance(each, property) for name in each)
            names.update(word for name in listed for word in words_of(folded(name)))
    return {name for name in names if name.isascii() and len(name) >= SHORTEST_NAME}


if __name__ == "__main__":
    real = scowl(LARGEST_REAL)
    for size, letters in SHORTEST_REAL.items():
        real |= {word for word in scowl(dict.fromkeys(LARGEST_REAL, size)) if len(word) >= letters}
    real |= personal_names()
    rare = scowl(LARGEST_RARE) - real
    text = "\n\n".join("\n".join(sorted(words)) for words in (real, rare))
    target = Path(language.__file__).with_name("words.txt.gz")
    target.write_bytes(gzip.compress(text.encode(), mtime=0))
    print(f"{len(real):,} real and {len(rare):,} rare words")
