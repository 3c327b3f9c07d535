"""Naming the edits that turn one text into another, since some slips are likelier than others."""

from itertools import product
from typing import Literal, NamedTuple, get_args

from rapidfuzz.distance import OSA, Prefix

EditType = Literal[
    "swapped",
    "doubled",
    "undoubled",
    "punctuation",
    "other vowel",
    "like sound",
    "neighbouring key",
    "other letter",
    "missing vowel",
    "missing letter",
    "extra vowel",
    "extra key",
    "extra letter",
]
EDIT_TYPES: tuple[EditType, ...] = get_args(EditType)
PlaceInWord = Literal["start", "middle", "end"]

_VOWELS = frozenset("aeiouy")
_SOUND_PAIRS = "cs", "ck", "sz", "cz", "kq", "ct", "st", "gj", "mn", "dt", "bp", "bv", "fv", "vw"
_ALIKE_IN_SOUND = frozenset([*_SOUND_PAIRS, *(pair[::-1] for pair in _SOUND_PAIRS)])
_KEYBOARD_ROWS = "qwertyuiop", "asdfghjkl", "zxcvbnm"
# Both are in widths of a key.
_ROW_INDENT = 1 / 3
_FINGER_REACH = 1.1


def _neighbouring_keys() -> frozenset[str]:
    """List the pairs of letters whose keys touch, such as `qw` and `wq`."""
    places = {}
    for row, letters in enumerate(_KEYBOARD_ROWS):
        for column, letter in enumerate(letters):
            places[letter] = row, column + row * _ROW_INDENT
    pairs = set()
    for first, second in product(places, repeat=2):
        first_row, first_column = places[first]
        second_row, second_column = places[second]
        if abs(first_row - second_row) <= 1 and abs(first_column - second_column) < _FINGER_REACH:
            pairs.add(first + second)
    return frozenset(pairs)


_NEIGHBOURING_KEYS = _neighbouring_keys()


class Edit(NamedTuple):
    """One difference between two texts: what happened, and in which part of a word."""

    type: EditType
    place: PlaceInWord


def name_edits(meant: str, typed: str, distance: int) -> list[Edit]:
    """List the edits that turn the text that was meant into the one that was typed.

    `distance` is their `OSA.distance`, which a caller has usually measured already. Where two edits
    would both do, the likelier slip is named. Vowels, sounds and keys are known in lower case only.
    """
    edits = []
    # Each turn drops what has been explained from the start of both texts.
    previous = ""
    for edits_left in reversed(range(distance)):
        if equal_length := Prefix.similarity(meant, typed):
            previous = meant[equal_length - 1]
            meant = meant[equal_length:]
            typed = typed[equal_length:]
        for edit_type, meant_length, typed_length in _possible_edits(meant, typed, previous):
            meant_after = meant[meant_length:]
            typed_after = typed[typed_length:]
            if OSA.distance(meant_after, typed_after, score_cutoff=edits_left) <= edits_left:
                edits.append(Edit(edit_type, _place_between(previous, meant_after[:1])))
                if meant_length:
                    previous = meant[meant_length - 1]
                meant, typed = meant_after, typed_after
                break
    return edits


def _place_between(previous: str, following: str) -> PlaceInWord:
    if not previous.isalnum():
        return "start"
    return "middle" if following.isalnum() else "end"


def _possible_edits(meant: str, typed: str, previous: str) -> list[tuple[EditType, int, int]]:
    """List what may have happened where two texts differ at their start, the likeliest first.

    Each type comes with the number of characters that it covers in `meant` and in `typed`.
    `previous` is the character that was meant before the difference.
    """
    meant_character, typed_character = meant[:1], typed[:1]
    possible: list[tuple[EditType, int, int]] = []
    if meant and typed and meant[:2] == typed[:2][::-1]:
        possible.append(("swapped", 2, 2))
    if typed and typed_character == previous:
        possible.append(("doubled", 0, 1))
    if meant and meant_character == previous:
        possible.append(("undoubled", 1, 0))
    if meant and typed:
        possible.append((_substitution_type(meant_character, typed_character), 1, 1))
    if meant:
        possible.append((_deletion_type(meant_character), 1, 0))
    if typed:
        possible.append((_insertion_type(typed_character, previous, meant_character), 0, 1))
    return possible


def _substitution_type(meant: str, typed: str) -> EditType:
    if not (meant.isalnum() or typed.isalnum()):
        return "punctuation"
    if meant in _VOWELS and typed in _VOWELS:
        return "other vowel"
    if meant + typed in _ALIKE_IN_SOUND:
        return "like sound"
    return "neighbouring key" if meant + typed in _NEIGHBOURING_KEYS else "other letter"


def _deletion_type(meant: str) -> EditType:
    if not meant.isalnum():
        return "punctuation"
    return "missing vowel" if meant in _VOWELS else "missing letter"


def _insertion_type(typed: str, previous: str, following: str) -> EditType:
    if not typed.isalnum():
        return "punctuation"
    if typed in _VOWELS:
        return "extra vowel"
    if typed + following in _NEIGHBOURING_KEYS or typed + previous in _NEIGHBOURING_KEYS:
        return "extra key"
    return "extra letter"
