"""When a short code is the same with periods or accents: `N.Y.` is `NY`, but `L.A.` is not `LA`."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property

from dqs.knowledge.records import Kind, Value
from dqs.text.keys import key, loose_key

_DOTTED = re.compile(r"(?:[^\W\d_]\. ?)+[^\W\d_]\.?")
_CODE = re.compile("[A-Z]{2,3}")
_WORD = re.compile(r"[^\W\d_]+(?:'s\b)?")
_LONGEST_CODE = 3
_MINOR_WORDS = frozenset(["and", "of", "the", "de", "du", "des", "et", "la", "und"])
# What forms have in place of a value, in English and the larger languages of Europe: not
# applicable, no data, not known, not reported, not stated, keine Angabe, sans objet, and so on.
_NOTE_FOR_NO_VALUE = re.compile("n[abcdefgikmnprsv]|[ko]a|s[dino]|bd|tb[acd]|nvt")
_EVERYDAY_INITIALS = frozenset(["am", "cv", "pm", "ps", "ss"])


def closed_up(text: str) -> str:
    """Initials without the spaces between them, `U. S.` as `U.S.`; any other text as it is."""
    return text.replace(" ", "") if ". " in text and _DOTTED.fullmatch(text) else text


class Codes:
    def __init__(self, values: Sequence[Value], head_of: Callable[[Value], str]) -> None:
        self._values, self._head_of = values, head_of

    def is_doubtful(self, text: str, value: Value) -> bool:
        """Whether a text that is this value but for periods and accents may mean something else."""
        if value.kind in (Kind.INVALID, Kind.PLACEHOLDER) or _DOTTED.fullmatch(value.text):
            return False
        if _DOTTED.fullmatch(text):
            return not self._are_initials_of(text, self._head_of(value))
        # No code has accents, so `Åre` is a word and not `ARE`.
        return bool(_CODE.fullmatch(value.text)) and not text.isascii()

    def _are_initials_of(self, dotted: str, head: str) -> bool:
        """Periods say that each letter stands for a word, so a name of the group must have them.

        No other group's may: `S.A.` is South Africa as well as Saudi Arabia.
        """
        letters = loose_key(key(closed_up(dotted)))
        heads_by_initials, named_heads = self._names
        heads = heads_by_initials.get(letters, set())
        if heads - {head} or letters in _EVERYDAY_INITIALS:
            return False
        if heads:
            return not (dotted.islower() and _NOTE_FOR_NO_VALUE.fullmatch(letters))
        return head not in named_heads and not _NOTE_FOR_NO_VALUE.fullmatch(letters)

    @cached_property
    def _names(self) -> tuple[dict[str, set[str]], set[str]]:
        """The groups that have a name with each run of initials, and all that have a name."""
        heads_by_initials: dict[str, set[str]] = defaultdict(set)
        named_heads = set()
        for value in self._values:
            words = _WORD.findall(loose_key(key(value.text)))
            if value.kind not in (Kind.LEADING, Kind.SYNONYM) or not _is_name(value.text, words):
                continue
            head = self._head_of(value)
            named_heads.add(head)
            for counted in words, [word for word in words if word not in _MINOR_WORDS]:
                heads_by_initials["".join(word[0] for word in counted)].add(head)
            if len(words) > 1 and _CODE.fullmatch(acronym := value.text.split()[0]):
                heads_by_initials[acronym.lower()].add(head)  # `IBM Corp.` vouches for `I.B.M.`
        return heads_by_initials, named_heads


def _is_name(text: str, words: list[str]) -> bool:
    """As against a code or an acronym, such as `NY` or `NATO`."""
    if len(words) != 1:
        return bool(words)
    return len(words[0]) > (2 * _LONGEST_CODE if text.isupper() else _LONGEST_CODE)
