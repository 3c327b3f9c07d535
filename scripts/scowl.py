"""Reading SCOWL's lists of English words, which Debian's package `scowl` installs."""

import re
from collections.abc import Collection
from pathlib import Path

FOLDER = Path("/usr/share/dict/scowl")
LIST_FILE = re.compile(r"(?P<spelling>[a-z]+)-(?P<kind>[a-z-]+)\.(?P<size>\d+)")
# `english` has the words that are spelt alike everywhere.
US_AND_UK = ("english", "american", "british")


def entries(
    kinds: Collection[str], largest_size: int, spellings: Collection[str] = US_AND_UK
) -> set[str]:
    """Read the lists of these kinds, such as `words` and `upper`, up to a size of list.

    The sizes run from 10, which has the commonest few thousand words, to 95.
    """
    words = set()
    for path in FOLDER.iterdir():
        match = LIST_FILE.fullmatch(path.name)
        is_wanted = match and match["spelling"] in spellings and match["kind"] in kinds
        if is_wanted and int(match["size"]) <= largest_size:
            words.update(path.read_text("utf-8").split())
    return words
