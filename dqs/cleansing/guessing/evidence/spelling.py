"""The evidence that a cell is a stored value with slips of typing or spelling: `Tennesee`."""

import re
from collections.abc import Sequence
from functools import lru_cache

from dqs.cleansing.guessing import model
from dqs.cleansing.guessing.abbreviations import is_abbreviation_pair
from dqs.cleansing.guessing.comparisons import Comparison
from dqs.cleansing.guessing.domain_words import DomainWords, is_english
from dqs.cleansing.guessing.evidence.hypotheses import EvidenceKind, tie_veto
from dqs.cleansing.guessing.evidence.slip_features import FEATURES, SlipFeatures, Slips
from dqs.cleansing.guessing.parsed_text import (
    ParsedText,
    letter_count,
    unshared_words,
    without_words,
)
from dqs.cleansing.guessing.vetoes import are_spelling_variants, word_veto
from dqs.errors import counted, quoted
from dqs.similarity import Edit, EditType, name_edits

# Rare names are often variants of common ones. With the lists of known names hidden, this is the
# round figure at which no family of people, firms or drugs had over 0.3% of its values changed.
_AUTO_CORRECT_NAMES = 0.99

_REMEMBERED_SUMMARIES = 1000
_LEAST_ADDED_STRANGENESS = 1  # a typo is this much stranger than its name; less is chance
_LEAST_LETTERS_PER_EDIT = 3  # with fewer, a word is hardly the same word
_SHORTEST_COMPOUND = 16  # so long a word is built of parts, and one letter can swap a part
# These edits separate names that were once spelt by ear, such as Kowalczyk and Kowalczuk.
_EDITS_BY_EAR: frozenset[EditType] = frozenset(["other vowel", "like sound"])
# The first `r` of `Alterra`, which is all that tells it from `Altera`.
_DOUBLED_CONSONANT = re.compile(r"([lnrst])(?<=[aeiou].)(?=\1[aeiou])")
# In lower case and between two words these are not codes, as the `OR` of `Salem OR` is.
_LINKING_WORD = re.compile(r"(?<=\w )(?:of|or|at|in|on|to|by|as)(?= \w)")


class Spelling(EvidenceKind[Slips]):
    """Explains a cell by the edits between it and a value, and by how unlike a word it looks."""

    name = "spelling"
    features = FEATURES

    def __init__(self, domain_words: DomainWords) -> None:
        super().__init__(domain_words)
        self._slip_features = SlipFeatures(domain_words)

    def propose(self, comparisons: Sequence[Comparison]) -> list[Slips]:
        """Explain the comparisons in which the two texts are spelt alike."""
        return [self._slips(comparison) for comparison in comparisons if comparison.is_spelt_alike]

    def measure(self, hypotheses: Sequence[Slips]) -> model.Features:
        """Measure the edits, and how real the words look that they made."""
        return self._slip_features.measure(hypotheses)

    def summary(self, hypothesis: Slips) -> str:
        """Name the edits."""
        return _summary(tuple(hypothesis.edits))

    def veto(self, hypothesis: Slips) -> str | None:
        """Say why the cell may be no misspelling of the value, if it may."""
        if not hypothesis.edits:
            return self._spacing_veto(hypothesis.comparison.cell)
        if hypothesis.word_veto:
            return hypothesis.word_veto.sentence
        if _is_too_different(hypothesis.typed, hypothesis.meant, len(hypothesis.edits)):
            return "So much differs that it may be another word."
        if _looks_like_variant(hypothesis) and self._may_be_coined(hypothesis.meant):
            return "It looks as much like a real name as the stored value does."
        return None

    def threshold(self, hypothesis: Slips) -> float:
        """Ask for more confidence in a name than in a word."""
        if self.domain_words.has_name(hypothesis.comparison.value.words):
            return _AUTO_CORRECT_NAMES
        return model.AUTO_CORRECT

    def rival_veto(self, hypothesis: Slips, rival: Slips) -> str | None:
        """Veto a guess if the rival is as few edits away, or is a variant of the guessed value."""
        if rival.comparison.distance <= hypothesis.comparison.distance:
            return tie_veto(rival)
        if are_spelling_variants(hypothesis.comparison.value, rival.comparison.value):
            name = quoted(rival.comparison.value.written)
            return f"{name} is nearly as near, and may be another spelling of the same."
        return None

    def _slips(self, comparison: Comparison) -> Slips:
        cell, value = comparison.cell, comparison.value
        if cell.letters == value.letters:  # as in `NEWHAVEN`
            return Slips(
                self, comparison, edits=[], typed=[], meant=[], familiarities=[], word_veto=None
            )
        edits = name_edits(value.simplified, cell.simplified, comparison.distance)
        typed, meant = unshared_words(cell.words, value.words)
        familiarities = [self.domain_words.familiarity(word, meant) for word in typed]
        veto = word_veto(*_without_linking_words(typed, meant, value), self.domain_words)
        return Slips(self, comparison, edits, typed, meant, familiarities, veto)

    def _spacing_veto(self, cell: ParsedText) -> str | None:
        """Among people, `Annemarie` and `Anne Marie` are two names."""
        is_name = self.domain_words.lists.is_name
        if self.domain_words.is_list_of_names and all(map(is_name, cell.words)):
            return "It is a real name as it stands, so it may be what was meant."
        return None

    def _may_be_coined(self, meant: list[str]) -> bool:
        """Tell whether there may be real words near these that no word list holds."""
        if any(len(word) >= _SHORTEST_COMPOUND for word in meant):
            return True
        # The `Plumbing` of many firms is no name.
        are_all_shared = all(map(self.domain_words.is_shared_word, meant))
        return not are_all_shared and self.domain_words.has_name(meant)


@lru_cache(_REMEMBERED_SUMMARIES)
def _summary(edits: tuple[Edit, ...]) -> str:
    if not edits:
        return "It differs only in spaces or punctuation."
    edit_types = ", ".join(dict.fromkeys([edit.type for edit in edits]))
    return f"It differs by {counted(len(edits), 'edit')}: {edit_types}."


def _without_linking_words(
    typed: list[str], meant: list[str], value: ParsedText
) -> tuple[list[str], list[str]]:
    """Leave out a link such as `of`, and the non-word typed for it, which would look like codes."""
    if " " not in value.written:
        return typed, meant
    links = [
        word for word in meant if len(word) == 2 and word in _LINKING_WORD.findall(value.written)
    ]
    mistyped = [word for word in typed if len(word) == 2 and not is_english(word)]
    if not links or len(mistyped) > len(links):
        return typed, meant
    return without_words(typed, mistyped), without_words(meant, links)


def _is_too_different(typed: list[str], meant: list[str], distance: int) -> bool:
    """Tell whether the edits are too many for the words they are in: `Yazoo Crk`, `Yazoo City`."""
    is_one_shorter_word = len(typed) == len(meant) == 1 and len(typed[0]) < len(meant[0])
    if is_one_shorter_word and is_abbreviation_pair(typed[0], meant[0]):
        return False
    if len(typed) > len(meant) and distance > 2:
        return True  # a short word may have been added beside a slip
    return distance > max(letter_count(meant) // _LEAST_LETTERS_PER_EDIT, 1)


def _looks_like_variant(slips: Slips) -> bool:
    """Tell whether the cell differs from the value as one real name differs from another."""
    if slips.columns["stranger than the value"][slips.row] < _LEAST_ADDED_STRANGENESS:
        return True
    if all(edit.type in _EDITS_BY_EAR for edit in slips.edits):
        return True
    cell, value = slips.comparison.cell.simplified, slips.comparison.value.simplified
    return _DOUBLED_CONSONANT.sub("", cell) == _DOUBLED_CONSONANT.sub("", value)
