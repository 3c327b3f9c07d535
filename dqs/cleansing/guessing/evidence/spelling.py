"""The evidence that a cell is a stored value with slips of typing or spelling: `Tennesee`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import inf, log

from dqs.cleansing.guessing import model
from dqs.cleansing.guessing.abbreviations import is_abbreviation_pair
from dqs.cleansing.guessing.crowding import Crowding
from dqs.cleansing.guessing.domain_words import DomainWords, WordFamiliarity, is_english
from dqs.cleansing.guessing.evidence.hypotheses import (
    Comparison,
    Evidence,
    EvidenceKind,
    Hypothesis,
    tie_veto,
)
from dqs.cleansing.guessing.letter_runs import LetterRuns
from dqs.cleansing.guessing.parsed_text import (
    ParsedText,
    letter_count,
    unshared_words,
    without_words,
)
from dqs.cleansing.guessing.vetoes import WORD_VETO_FEATURES, are_spelling_variants, word_veto
from dqs.errors import counted, quoted
from dqs.similarity import EDIT_TYPES, Edit, EditType, name_edits

# Rare names are often variants of common ones. With the lists of known names hidden, this is the
# round figure at which no family of people, firms or drugs had over 0.3% of its values changed.
_AUTO_CORRECT_NAMES = 0.99

# This is one word in 7 unknown. Trusting the word list further lowered precision on learners'
# English: a cell is then surely misspelt, but not surely a misspelling of the nearest word.
_MOST_COVERAGE = 2
_MOST_STRANGENESS_PER_LETTER = 5
_MOST_ADDED_STRANGENESS = 12  # for each edit; past this a word is simply impossible
_LEAST_ADDED_STRANGENESS = 1  # a typo is this much stranger than its name; less is chance
_LEAST_LETTERS_PER_EDIT = 3  # with fewer, a word is hardly the same word
_SHORTEST_COMPOUND = 16  # so long a word is built of parts, and one letter can swap a part
# These edits separate names that were once spelt by ear, such as Kowalczyk and Kowalczuk.
_EDITS_BY_EAR: frozenset[EditType] = frozenset(["other vowel", "like sound"])
_DOUBLE_CONSONANT = re.compile(r"(?<=[aeiou])([lnrst])\1(?=[aeiou])")  # Altera and Alterra
# In lower case and between two words these are not codes, as the `OR` of `Salem OR` is.
_LINKING_WORD = re.compile(r"(?<=\w )(?:of|or|at|in|on|to|by|as)(?= \w)")


@dataclass(slots=True)
class _Slips:
    """How a cell differs from a value that is spelt alike."""

    edits: list[Edit]
    typed: list[str]  # the words that only the cell has
    meant: list[str]  # the words that only the value has
    familiarities: list[WordFamiliarity]  # of each typed word
    strangeness: float  # how unlike real words the typed ones look
    added_strangeness: float  # how much stranger they look than the words that were meant


class Spelling(EvidenceKind):
    """Explains a cell by the edits between it and a value, and by how unlike a word it looks."""

    name = "spelling"
    features = (
        # Only spaces or punctuation differ.
        "spacing",
        "spacing: length",
        # The edits.
        *EDIT_TYPES,
        "spelling",
        "several edits",
        "edits past two",
        "at the start",
        "at the end",
        "crowding",
        # The words that they changed.
        "telling length",
        "length of changed words",
        "rarest word changed",
        "words split or joined",
        "ordinary word changed",
        "several edits, in an ordinary word",
        # How real the typed words look.
        "stranger than the value",
        "strangeness per letter",
        "rare word",
        "unknown word, in a known domain",
        "unknown word, for an ordinary one",
        *WORD_VETO_FEATURES,
        "vetoed, with unknown words",
        # The other candidates.
        "a nearer rival, for a word",
        "a nearer rival, for a name",
    )

    def __init__(self, domain_words: DomainWords) -> None:
        super().__init__(domain_words)
        self._letter_runs = LetterRuns(list(domain_words.counts))
        self._crowding = Crowding(domain_words.full_words, domain_words.is_list_of_names)

    def describe(self, comparisons: Sequence[Comparison]) -> list[Evidence | None]:
        """Describe the comparisons in which the two texts are spelt alike."""
        words: set[str] = set()
        for comparison in comparisons:
            if comparison.is_spelt_alike:
                words.update(comparison.cell.words, comparison.value.words)
        strangeness = self._letter_runs.strangeness(list(words))
        return [
            self._describe_slips(comparison, strangeness) if comparison.is_spelt_alike else None
            for comparison in comparisons
        ]

    def threshold(self, comparison: Comparison) -> float:
        """Ask for more confidence in a name than in a word."""
        if self.domain_words.has_name(comparison.value.words):
            return _AUTO_CORRECT_NAMES
        return model.AUTO_CORRECT

    def add_rival_features(self, hypotheses: Sequence[Hypothesis]) -> None:
        """Mark each hypothesis that needs more edits than the nearest real value does."""
        real = [comparison for _, comparison, _ in hypotheses if not comparison.is_known_error]
        fewest_edits = min((comparison.distance for comparison in real), default=inf)
        for _, comparison, evidence in hypotheses:
            if comparison.distance > fewest_edits:
                # A misspelt word is further from what was meant more often than a mistyped name.
                changed = "word" if evidence.features.get("ordinary word changed") else "name"
                evidence.features[f"a nearer rival, for a {changed}"] = 1

    def rival_veto(self, hypothesis: Hypothesis, rival: Hypothesis) -> str | None:
        """Veto a guess if the rival is as few edits away, or is a variant of the guessed value."""
        if rival.comparison.distance <= hypothesis.comparison.distance:
            return tie_veto(rival)
        if are_spelling_variants(hypothesis.comparison.value, rival.comparison.value):
            name = quoted(rival.comparison.value.written)
            return f"{name} is nearly as near, and may be another spelling of the same."
        return None

    def _describe_slips(self, comparison: Comparison, strangeness: Mapping[str, float]) -> Evidence:
        """Give the evidence for one comparison. `strangeness` has every word of both texts."""
        cell, value = comparison.cell, comparison.value
        if "".join(cell.words) == "".join(value.words):
            return self._describe_spacing(cell)
        slips = self._find_slips(comparison, strangeness)
        features = self._features(comparison, slips)
        typed, meant = _without_linking_words(slips.typed, slips.meant, value)
        veto = None
        if objection := word_veto(typed, meant, self.domain_words):
            unknown_count = slips.familiarities.count(WordFamiliarity.UNKNOWN)
            features[objection.feature] = 1
            features["vetoed, with unknown words"] = log(1 + unknown_count)
            veto = objection.sentence
        elif _is_too_different(slips.typed, slips.meant, comparison.distance):
            veto = "So much differs that it may be another word."
        elif _looks_like_variant(comparison, slips) and self._may_be_coined(slips.meant):
            veto = "It looks as much like a real name as the stored value does."
        edit_types = ", ".join(dict.fromkeys([edit.type for edit in slips.edits]))
        summary = f"It differs by {counted(comparison.distance, 'edit')}: {edit_types}."
        return Evidence(features, summary, veto)

    def _describe_spacing(self, cell: ParsedText) -> Evidence:
        """Give the evidence for a cell whose letters are all right, such as `NEWHAVEN`."""
        veto = None
        # Among people, `Annemarie` and `Anne Marie` are two names.
        is_name = self.domain_words.lists.is_name
        if self.domain_words.is_list_of_names and all(map(is_name, cell.words)):
            veto = "It is a real name as it stands, so it may be what was meant."
        features = {"spacing": 1, "spacing: length": log(len(cell.simplified))}
        return Evidence(features, "It differs only in spaces or punctuation.", veto)

    def _find_slips(self, comparison: Comparison, strangeness: Mapping[str, float]) -> _Slips:
        cell, value = comparison.cell, comparison.value
        typed, meant = unshared_words(cell.words, value.words)
        typed_strangeness = sum(strangeness[word] for word in typed)
        return _Slips(
            edits=name_edits(value.simplified, cell.simplified, comparison.distance),
            typed=typed,
            meant=meant,
            familiarities=[self.domain_words.familiarity(word, meant) for word in typed],
            strangeness=typed_strangeness,
            added_strangeness=typed_strangeness - sum(strangeness[word] for word in meant),
        )

    def _features(self, comparison: Comparison, slips: _Slips) -> dict[str, float]:
        distance = comparison.distance
        rarity = self.domain_words.rarity
        telling_length = sum(len(word) * rarity(word) for word in comparison.value.words)
        typed_length = max(letter_count(slips.typed), 1)
        is_ordinary = self.domain_words.lists.ordinary.issuperset(slips.meant)
        added_strangeness = max(slips.added_strangeness, 0)
        # The end of each word counts as a letter.
        letter_strangeness = slips.strangeness / (typed_length + len(slips.typed))
        crowding = sum(self._crowding.of_edit(edit, typed_length) for edit in slips.edits)
        places = [edit.place for edit in slips.edits]
        # Where the word list knows nearly all of a domain, it would know a real new value too.
        sign_of_slip = 0.0
        if WordFamiliarity.UNKNOWN in slips.familiarities:
            sign_of_slip = min(self.domain_words.coverage, _MOST_COVERAGE) / distance
        features = {
            "spelling": 1,
            "telling length": log(1 + telling_length),
            "length of changed words": log(typed_length),
            "several edits": float(distance > 1),
            "several edits, in an ordinary word": float(distance > 1 and is_ordinary),
            "edits past two": max(distance - 2, 0),
            "stranger than the value": min(added_strangeness, _MOST_ADDED_STRANGENESS * distance),
            "strangeness per letter": min(letter_strangeness, _MOST_STRANGENESS_PER_LETTER),
            "crowding": crowding / distance,
            "rarest word changed": max(map(rarity, slips.meant), default=0),
            "words split or joined": float(len(slips.typed) != len(slips.meant)),
            "ordinary word changed": float(is_ordinary),
            "at the start": places.count("start"),
            "at the end": places.count("end"),
            "rare word": float(WordFamiliarity.RARE in slips.familiarities),
            "unknown word, in a known domain": sign_of_slip,
            "unknown word, for an ordinary one": sign_of_slip if is_ordinary else 0,
        }
        for edit in slips.edits:
            features[edit.type] = features.get(edit.type, 0) + 1
        return features

    def _may_be_coined(self, meant: list[str]) -> bool:
        """Tell whether there may be real words near these that no word list holds."""
        if any(len(word) >= _SHORTEST_COMPOUND for word in meant):
            return True
        # The `Plumbing` of many firms is no name.
        are_all_shared = all(map(self.domain_words.is_shared_word, meant))
        return not are_all_shared and self.domain_words.has_name(meant)


def _without_linking_words(
    typed: list[str], meant: list[str], value: ParsedText
) -> tuple[list[str], list[str]]:
    """Leave out a link such as `of`, and the non-word typed for it, which would look like codes."""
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


def _looks_like_variant(comparison: Comparison, slips: _Slips) -> bool:
    """Tell whether the cell differs from the value as one real name differs from another."""
    if slips.added_strangeness < _LEAST_ADDED_STRANGENESS:
        return True
    if all(edit.type in _EDITS_BY_EAR for edit in slips.edits):
        return True
    undoubled_cell = _DOUBLE_CONSONANT.sub(r"\1", comparison.cell.simplified)
    return undoubled_cell == _DOUBLE_CONSONANT.sub(r"\1", comparison.value.simplified)
