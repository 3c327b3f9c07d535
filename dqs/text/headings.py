"""Reading the words of a column's heading, however they are joined."""

import re
from functools import lru_cache

from dqs.text.keys import key, without_accents

# A word starts inside `shipZip`, and inside `ZIPCode`, but not inside `URLs`.
_START_OF_A_WORD = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")


@lru_cache(maxsize=4096)
def heading_words(heading: str, *, numbers: bool = False) -> tuple[str, ...]:
    """Split a heading such as `ShipZip_2` into its words, in lower case and without accents.

    With `numbers`, each run of digits is a word too.
    """
    spaced = without_accents(key(_START_OF_A_WORD.sub(" ", heading)))
    return tuple(re.findall(r"[^\W\d_]+|\d+" if numbers else r"[^\W\d_]+", spaced))
