"""Write the list of real words that guessing knows. Run: python -m scripts.build_word_list

Needs SCOWL in /usr/share/dict/scowl (Debian's package `scowl`). The file holds the words that
veto a guess, a blank line, and the rarer words that only count against one.
"""

import gzip
import re
from pathlib import Path

from dqs.cleansing.guessing import language
from dqs.cleansing.guessing.forms import folded, words_of

SCOWL = Path("/usr/share/dict/scowl")
LISTS = re.compile(r"(?:english|american|british|canadian)-(words|upper|proper-names)\.(\d+)")
# SCOWL's sizes run from 10, the commonest thousands, to 95.
LARGEST_REAL = {"words": 60, "upper": 70, "proper-names": 70}
LARGEST_RARE = {"words": 70, "upper": 80, "proper-names": 80}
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


if __name__ == "__main__":
    real = scowl(LARGEST_REAL)
    for size, letters in SHORTEST_REAL.items():
        real |= {word for word in scowl(dict.fromkeys(LARGEST_REAL, size)) if len(word) >= letters}
    rare = scowl(LARGEST_RARE) - real
    text = "\n\n".join("\n".join(sorted(words)) for words in (real, rare))
    target = Path(language.__file__).with_name("words.txt.gz")
    target.write_bytes(gzip.compress(text.encode(), mtime=0))
    print(f"{len(real):,} real and {len(rare):,} rare words")
