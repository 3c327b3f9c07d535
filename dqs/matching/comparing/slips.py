"""Telling a mistyped word from another word that is spelt alike.

`Arzona` is a slip for `Arizona`, but `Iran` is none for `Iraq`, nor `Alverine` for `Anserine`. The
count of edits does not tell them apart. What does is whether the words are real, and what kind of
edit lies between them. The lengths here were chosen on lists of states, towns, firms and drugs.
"""

import re
from enum import Enum, auto

from rapidfuzz.distance import OSA

from dqs.similarity import Edit, name_edits
from dqs.text.word_lists import word_lists

_SHORTEST_WORD = 3
# A shorter word that no list has may be an acronym, in which each letter counts.
_SHORTEST_UNKNOWN_WORD = 5
_SHORTEST_WITH_TWO_SLIPS = 7
_SHORTEST_RESPELT_NAME = 6
# These edits bring in no new letter, so they seldom make another name.
_FUMBLES = ("swapped", "doubled", "undoubled")
_BY_EAR = ("other vowel", "missing vowel", "extra vowel", "like sound")


class Spelling(Enum):
    """What a word is to another word."""

    SLIP = auto()
    SHORTENED = auto()  # as `Auto` is of `Automobile`
    LOOKALIKE = auto()  # perhaps a slip, and perhaps another word
    UNLIKE = auto()


def spelling_of(typed: str, meant: str) -> Spelling:
    """Say whether a word is a slip for the word that may have been meant."""
    distance = OSA.distance(typed, meant, score_cutoff=2)
    shorter, longer = sorted((typed, meant), key=len)
    if not (typed + meant).isalpha() or len(longer) < _SHORTEST_WORD:
        return Spelling.UNLIKE
    if distance == 1:
        return Spelling.SLIP if _is_one_slip(typed, meant) else Spelling.LOOKALIKE
    if len(shorter) >= _SHORTEST_WORD and longer.startswith(shorter):
        return Spelling.SHORTENED
    if distance == 2 and len(longer) >= _SHORTEST_WITH_TWO_SLIPS:
        return Spelling.SLIP if _are_two_slips(typed, meant) else Spelling.LOOKALIKE
    return Spelling.UNLIKE


def is_real(word: str) -> bool:
    """Tell whether a word is English, or is in the name of a person or a place."""
    lists = word_lists()
    return lists.is_english(word) or lists.is_name(word)


def is_a_slip_in_context(typed: str, meant: str) -> bool:
    """Tell whether the other words of a name show that even a real word in it is a slip.

    They do for a plural (`Tire Tubes`), for a swap in a long word (`Untied States`), and for a
    letter that is missing from a well-known place (`Rode Island`).
    """
    words, meant_words = typed.split(), meant.split()
    if len(words) < 2 or len(words) != len(meant_words) or OSA.distance(typed, meant) != 1:
        return False
    word, meant_word = next(
        pair for pair in zip(words, meant_words, strict=True) if pair[0] != pair[1]
    )
    shorter, longer = sorted((word, meant_word), key=len)
    ordinary = word_lists().ordinary
    if longer == f"{shorter}s" and shorter in ordinary and longer in ordinary:
        return True
    if sorted(word) == sorted(meant_word):
        return len(word) >= _SHORTEST_RESPELT_NAME and meant_word in ordinary
    is_shorter = len(word) < len(meant_word)
    return is_shorter and may_be_a_famous_place(meant) and not may_be_a_famous_place(typed)


def may_be_a_famous_place(name: str) -> bool:
    """Tell whether a name's proper words are those of countries, states or large cities."""
    lists = word_lists()
    proper_words = {word for word in name.split() if word not in lists.ordinary}
    return bool(proper_words) and proper_words <= lists.famous


def _is_one_slip(typed: str, meant: str) -> bool:
    lists = word_lists()
    if typed in lists.ordinary or typed in lists.famous:
        return False
    (edit,) = name_edits(meant, typed, 1)
    if is_real(typed):
        return _is_a_respelt_name(typed, meant, edit)
    if is_real(meant):
        return len(typed) >= _SHORTEST_WORD
    has_another_start = edit.place == "start" and edit.type == "other letter"
    return len(meant) >= _SHORTEST_UNKNOWN_WORD and not has_another_start


def _is_a_respelt_name(typed: str, meant: str, edit: Edit) -> bool:
    """Recognise a rare name that is far likelier a well-known one misspelt, as `Huston` is."""
    lists = word_lists()
    if len(meant) < _SHORTEST_RESPELT_NAME or typed[0] != meant[0]:
        return False
    sounds_the_same = edit.type in _FUMBLES or _without_silent_h(typed) == _without_silent_h(meant)
    if sounds_the_same:
        return meant in lists.famous or lists.is_english(meant)
    if meant in lists.ordinary and not lists.is_english(typed):
        return True
    is_slight = len(typed) < len(meant) or edit.type == "like sound"
    return meant in lists.famous and edit.place == "middle" and is_slight


def _without_silent_h(word: str) -> str:
    return re.sub(r"(?<=[aeiougr])h(?![aeiouy])|(?<=r)h", "", word)


def _are_two_slips(typed: str, meant: str) -> bool:
    """Tell whether two edits are both slips. Most often they make another name."""
    if is_real(typed):
        return False
    lists = word_lists()
    edit_types = [edit.type for edit in name_edits(meant, typed, 2)]
    if all(edit_type in _FUMBLES for edit_type in edit_types):
        return True
    if typed[0] != meant[0]:
        return False
    if meant in lists.famous or any(edit_type in _FUMBLES for edit_type in edit_types):
        return True
    return lists.is_english(meant) and all(edit_type in _BY_EAR for edit_type in edit_types)
