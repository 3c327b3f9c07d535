"""Comparing given names, which may be nicknames or initials, or a relative's similar name."""

import re
from collections import defaultdict

import numpy as np
import pyarrow as pa
from rapidfuzz import process
from rapidfuzz.distance import OSA, LCSseq, Prefix

from dqs.matching.arrays import Flags, Ints, Levels, Pairs, are_among, pairs_of
from dqs.matching.comparing.levels import Level
from dqs.matching.comparing.spelling import Part, SpellingComparer, Texts
from dqs.matching.known_names import nickname_pairs, sex_by_given_name
from dqs.matching.preparing.person_names import INITIAL
from dqs.matching.preparing.words import extracted, replaced
from dqs.text.word_lists import word_lists

_SHORTEST_CLIPPED_NAME = 3
_SHORTEST_RHYMING_NAME = 5  # most slips in a shorter one make somebody's name
_NAMES_AT_ONCE = 10_000
# Spellings that sound the same, as in Stephen and Steven, Carl and Karl, or Deborah and Debra.
_SOUNDS = {
    "ph|v": "f",
    "ck|c|q": "k",
    "z": "s",
    "h": "",
    "([bdfgkpt])[aeo]r": r"\1r",
    "(ey|ie|ee|y)$": "i",
    "e$": "",
    "y": "i",
    **{f"{letter}{letter}": letter for letter in "abdfgklmnprst"},
}
# The last vowel is often spelt in two ways, as in Kristen and Kristin.
_LOOSE_SOUNDS = {**_SOUNDS, "(..)[aeiou]([^aeiou])$": r"\1\2"}


class GivenNameComparer:
    """Grades given names, which may have middle names or initials after them."""

    def __init__(self, values: pa.Array) -> None:
        self._spelling = SpellingComparer(values)
        self._first_names = Part(replaced(values, " .*", ""))
        self._middle_initials = Part(extracted(values, " (?P<part>.)"))
        self._third_initials = Part(extracted(values, r" \S+ (?P<part>.)"))
        self._middle_names = Part(extracted(values, r"^\S{3,} (?P<part>\S{3,})"))
        self._middle_spelling = SpellingComparer(self._middle_names.values)

        names = self._first_names.values
        self._name_spelling = SpellingComparer(names)
        self._names = Texts(names)
        self._initials = Part(extracted(names, f"^(?P<part>{INITIAL})"))
        self._rhymes = Part(replaced(names, "^.", ""))
        self._sounds = Part(_sounds(names))
        sexes = sex_by_given_name()
        self._is_known = np.array([name in sexes for name in self._names.strings])
        self._sexes = Part(pa.array([sexes.get(name, "") for name in self._names.strings]))
        self._nickname_pairs, self._mistyped_nickname_pairs = _nickname_pairs(
            self._names.strings, self._is_known
        )

    def levels(self, pairs: Pairs) -> Levels:
        """Return the `Level` of each pair."""
        levels = self._first_name_levels(pairs.through(self._first_names.codes))
        levels[self._differ_in_the_middle(pairs) & (levels < Level.LOOKALIKE)] = Level.LOOKALIKE

        # A space that was typed by mistake cuts the first name short.
        unlike = np.flatnonzero((levels == Level.DIFFERENT) | (levels == Level.ALIKE))
        whole_levels = self._spelling.levels(pairs.take(unlike))
        is_mistyped = whole_levels <= Level.TYPO
        levels[unlike[is_mistyped]] = Level.TYPO
        return levels

    def _differ_in_the_middle(self, pairs: Pairs) -> Flags:
        """Tell `John A` from `John B`, and `Jean-Pierre` from `Jean-Paul`."""
        differ = self._middle_names.conflicts(pairs)
        middle_names = pairs.take(differ).through(self._middle_names.codes)
        differ[differ] = self._middle_spelling.levels(middle_names) == Level.DIFFERENT
        return (
            differ | self._middle_initials.conflicts(pairs) | self._third_initials.conflicts(pairs)
        )

    def _first_name_levels(self, names: Pairs) -> Levels:
        levels = self._name_spelling.levels(names)
        shorter_lengths = self._names.shorter_lengths(names)
        is_clipped = self._names.scores(names, Prefix.similarity) == shorter_lengths
        is_long_enough = shorter_lengths >= _SHORTEST_CLIPPED_NAME
        are_far_apart = np.isin(levels, [Level.CLOSE, Level.ALIKE]) & ~is_clipped
        # A slip is seldom in the first letter of a rare name: Jayden and Kayden are two people.
        rhyme = (levels == Level.TYPO) & self._rhymes.agrees(names)
        rhyme &= ~np.logical_or(*names.through(self._is_known))
        are_far_apart |= rhyme & (shorter_lengths >= _SHORTEST_RHYMING_NAME)
        levels[self._are_both_borne(names, are_far_apart)] = Level.LOOKALIKE
        is_shortened = is_clipped & is_long_enough
        is_shortened |= are_among(names.packed(), self._mistyped_nickname_pairs)
        levels[is_shortened & (levels > Level.CLOSE)] = Level.CLOSE
        levels[self._are_contractions(names, levels == Level.DIFFERENT)] = Level.ALIKE
        levels[self._are_two_names(names) & (levels < Level.LOOKALIKE)] = Level.LOOKALIKE
        levels[are_among(names.packed(), self._nickname_pairs)] = Level.VARIANT
        levels[self._initials.agrees(names) & (shorter_lengths == 1)] = Level.INITIAL
        return levels

    def _are_both_borne(self, names: Pairs, is_tried: Flags) -> Flags:
        """Tell where people bear both names. Two slips seldom make Madison of Mason."""
        is_tried = is_tried & self._sounds.conflicts(names)
        tried = names.take(is_tried)
        codes = np.unique(np.concatenate(tried))
        is_borne = np.zeros(len(self._is_known), bool)
        is_borne[codes] = [word_lists().is_person(name) for name in self._names.strings[codes]]
        is_tried[is_tried] = is_borne[tried.first] & is_borne[tried.second]
        return is_tried

    def _are_contractions(self, names: Pairs, is_tried: Flags) -> Flags:
        """Tell where one name is the other with letters left out, as `Wm` and `Robt` are."""
        is_tried = is_tried & self._initials.agrees(names)
        lengths = names.through(self._names.lengths)
        is_tried &= ~self._is_known[np.where(lengths.first < lengths.second, *names)]
        tried = names.take(is_tried)
        in_common = self._names.scores(tried, LCSseq.similarity)
        is_tried[is_tried] = in_common == self._names.shorter_lengths(tried)
        return is_tried

    def _are_two_names(self, names: Pairs) -> Flags:
        """Tell where both are well-known names, and not two spellings of one."""
        are_known = self._is_known[names.first] & self._is_known[names.second]
        return np.asarray(
            are_known & (self._sounds.conflicts(names) | self._sexes.conflicts(names))
        )


def are_spellings_of_one_name(name: str, other_name: str) -> bool:
    """Tell `Brian` and `Bryan` from `Amir` and `Amin`, which are one edit apart too.

    In a name as short as `Mia` or `Mya`, another letter is another sound.
    """
    if sorted(name) == sorted(other_name):
        return True
    sex, other_sex = map(sex_by_given_name().get, (name, other_name))
    if sex is not None and other_sex is not None:
        return sex == other_sex  # the comparer has set apart those that sound different
    if name[0] != other_name[0] or max(len(name), len(other_name)) <= _SHORTEST_CLIPPED_NAME:
        return False
    for spelling, sound in _SOUNDS.items():
        name, other_name = (re.sub(spelling, sound, text) for text in (name, other_name))
    return name == other_name


def _nickname_pairs(names: np.ndarray, is_known: Flags) -> tuple[Ints, Ints]:
    """Return the packed pairs of a name and its nickname, and then those with a typo as well."""
    code_by_name = {name: code for code, name in enumerate(names)}
    partners: dict[str, list[int]] = defaultdict(list)
    for name, other in sorted(nickname_pairs()):
        if other in code_by_name:
            partners[name].append(code_by_name[other])
    listed = list(partners)
    exact = [
        (code_by_name[name], partner)
        for name in listed
        if name in code_by_name
        for partner in partners[name]
    ]

    mistyped = []
    unknown = np.flatnonzero(~is_known)
    for start in range(0, len(unknown), _NAMES_AT_ONCE):
        codes = unknown[start : start + _NAMES_AT_ONCE]
        edits = process.cdist(
            listed, names[codes].tolist(), scorer=OSA.distance, score_cutoff=1, dtype=np.uint8
        )
        for row, column in np.argwhere(edits == 1).tolist():
            for partner in partners[listed[row]]:
                mistyped += [(codes[column], partner), (partner, codes[column])]
    return pairs_of(exact).packed(), pairs_of(mistyped).packed()


def _sounds(names: pa.Array) -> pa.Array:
    for spelling, sound in _LOOSE_SOUNDS.items():
        names = replaced(names, spelling, sound)
    return names
