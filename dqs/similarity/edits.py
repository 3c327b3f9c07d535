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


# Looking an edit up is quicker than making it.
_EDITS = {pair: Edit(*pair) for pair in product(EDIT_TYPES, get_args(PlaceInWord))}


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
        edit_type, meant_length, typed_length = _first_edit(meant, typed, previous, edits_left)
        place: PlaceInWord = "start"
        if previous.isalnum():
            place = "middle" if meant[meant_length : meant_length + 1].isalnum() else "end"
        edits.append(_EDITS[edit_type, place])
        if not edits_left:
            break
        if meant_length:
            previous = meant[meant_length - 1]
        meant, typed = meant[meant_length:], typed[typed_length:]
    return edits


def _first_edit(
    meant: str, typed: str, previous: str, edits_left: int
) -> tuple[EditType, int, int]:
    """Name the likeliest edit at the start of two texts that leaves them `edits_left` apart.

    Its type comes with the number of characters that it covers in `meant` and in `typed`.
    `previous` is the character that was meant before the difference.
    """
    meant_character, typed_character = meant[:1], typed[:1]
    is_swap = meant_character == typed[1:2] and typed_character == meant[1:2]
    if is_swap and _are_within(meant[2:], typed[2:], edits_left):
        return "swapped", 2, 2
    if typed and typed_character == previous and _are_within(meant, typed[1:], edits_left):
        return "doubled", 0, 1
    if meant and meant_character == previous and _are_within(meant[1:], typed, edits_left):
        return "undoubled", 1, 0
    if meant and typed and _are_within(meant[1:], typed[1:], edits_left):
        return _substitution_type(meant_character, typed_character), 1, 1
    if meant and _are_within(meant[1:], typed, edits_left):
        return _deletion_type(meant_character), 1, 0
    return _insertion_type(typed_character, previous, meant_character), 0, 1


def _are_within(first: str, second: str, edits: int) -> bool:
    return OSA.distance(first, second) <= edits if edits else first == second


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
