"""Naming the edits that turn one text into another, since some slips are likelier than others."""

from typing import NamedTuple

from rapidfuzz.distance import OSA, Prefix

_VOWELS = frozenset("aeiouy")
_ALIKE_IN_SOUND = frozenset(
    order
    for pair in ["cs", "ck", "sz", "cz", "kq", "ct", "st", "gj", "mn", "dt", "bp", "bv", "fv", "vw"]
    for order in (pair, pair[::-1])
)
_KEYS = {
    letter: (row, column + row / 3)
    for row, letters in enumerate(["qwertyuiop", "asdfghjkl", "zxcvbnm"])
    for column, letter in enumerate(letters)
}
_NEIGHBOURS = frozenset(
    a + b
    for a, (row, column) in _KEYS.items()
    for b, (other_row, other_column) in _KEYS.items()
    if abs(row - other_row) <= 1 and abs(column - other_column) < 1.1
)


class Edit(NamedTuple):
    kind: str
    place: str  # start, middle or end of a word


def edits(value: str, cell: str, distance: int) -> list[Edit]:
    """One shortest way from the value to the cell, taking the likelier slip where two would do."""
    found = []
    i = j = 0
    for left in range(distance - 1, -1, -1):
        same = Prefix.similarity(value[i:], cell[j:])
        i, j = i + same, j + same
        for kind, taken, typed in _slips(value, cell, i, j):
            if OSA.distance(value[i + taken :], cell[j + typed :], score_cutoff=left) <= left:
                start = not value[i - 1 : i].isalnum() if i else True
                end = not value[i + taken : i + taken + 1].isalnum()
                found.append(Edit(kind, "start" if start else "end" if end else "middle"))
                i, j = i + taken, j + typed
                break
    return found


def _slips(value: str, cell: str, i: int, j: int) -> list[tuple[str, int, int]]:
    """What may have happened at a difference, with the characters it covers in each text."""
    meant, typed, previous = value[i : i + 1], cell[j : j + 1], value[i - 1] if i else ""
    slips = []
    if meant and typed and value[i : i + 2] == cell[j : j + 2][::-1]:
        slips.append(("swapped", 2, 2))
    if typed and typed == previous:
        slips.append(("doubled", 0, 1))
    if meant and meant == previous:
        slips.append(("undoubled", 1, 0))
    if meant and typed:
        if not (meant.isalnum() or typed.isalnum()):
            kind = "punctuation"
        elif meant in _VOWELS and typed in _VOWELS:
            kind = "other vowel"
        elif meant + typed in _ALIKE_IN_SOUND:
            kind = "like sound"
        else:
            kind = "neighbouring key" if meant + typed in _NEIGHBOURS else "other letter"
        slips.append((kind, 1, 1))
    if meant:
        kind = "missing vowel" if meant in _VOWELS else "missing letter"
        slips.append((kind if meant.isalnum() else "punctuation", 1, 0))
    if typed:
        brushed = typed + meant in _NEIGHBOURS or typed + previous in _NEIGHBOURS
        kind = "extra vowel" if typed in _VOWELS else "extra key" if brushed else "extra letter"
        slips.append((kind if typed.isalnum() else "punctuation", 0, 1))
    return slips
