"""Finding the words in which two texts differ, so that a person can see them at a glance."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

_WORDS_AND_GAPS = re.compile(r"\w+|\W")


class Stretch(NamedTuple):
    """A part of a text, and whether the other text lacks it."""

    text: str
    differs: bool


def stretches(text: str, other: str) -> list[Stretch]:
    """Cut a text into what another has too, and what it lacks. A blank differs from nothing."""
    if not text or not other:
        return [Stretch(text, False)]
    words, other_words = _WORDS_AND_GAPS.findall(text), _WORDS_AND_GAPS.findall(other)
    matcher = SequenceMatcher(
        a=[word.casefold() for word in words], b=[word.casefold() for word in other_words]
    )
    return [
        Stretch("".join(words[start:end]), operation != "equal")
        for operation, start, end, _, _ in matcher.get_opcodes()
        if start < end
    ]
