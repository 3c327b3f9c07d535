"""Measuring misspellings: the features of `Spelling`, worked out for many hypotheses at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dqs.cleansing.guessing.crowding import Crowding
from dqs.cleansing.guessing.domain_words import DomainWords, WordFamiliarity
from dqs.cleansing.guessing.evidence.hypotheses import Hypothesis
from dqs.cleansing.guessing.evidence.lists import Lists
from dqs.cleansing.guessing.letter_runs import LetterRuns
from dqs.cleansing.guessing.model import Features
from dqs.cleansing.guessing.vetoes import WORD_VETO_FEATURES, WordVeto
from dqs.similarity import EDIT_TYPES, Edit

# This is one word in 7 unknown. Trusting the word list further lowered precision on learners'
# English: a cell is then surely misspelt, but not surely a misspelling of the nearest word.
_MOST_COVERAGE = 2
_MOST_STRANGENESS_PER_LETTER = 5
_MOST_ADDED_STRANGENESS = 12  # for each edit; past this a word is simply impossible
_NUMBER_OF_TYPE = {name: number for number, name in enumerate(EDIT_TYPES)}  # quicker to compare

FEATURES = (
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


@dataclass(slots=True)
class Slips(Hypothesis):
    """How a cell differs from a value that is spelt alike.

    If only spaces or punctuation differ, the lists are empty.
    """

    edits: list[Edit]
    typed: list[str]  # the words that only the cell has
    meant: list[str]  # the words that only the value has
    familiarities: list[WordFamiliarity]  # of each typed word
    word_veto: WordVeto | None


class SlipFeatures:
    """Measures slips against the words of one domain."""

    def __init__(self, domain_words: DomainWords) -> None:
        self._domain_words = domain_words
        self._letter_runs = LetterRuns(list(domain_words.counts))
        self._crowding = Crowding(domain_words.full_words, domain_words.is_list_of_names)

    def measure(self, all_slips: Sequence[Slips]) -> Features:
        """Give each of `FEATURES` as a column."""
        distances = np.array([slips.comparison.distance for slips in all_slips])
        is_spacing = np.array([not slips.edits for slips in all_slips])
        features = self._of_letters(all_slips, np.maximum(distances, 1))
        if is_spacing.any():
            features = {name: np.where(is_spacing, 0, column) for name, column in features.items()}
            lengths = [len(slips.comparison.cell.simplified) for slips in all_slips]
            features["spacing"] = is_spacing
            features["spacing: length"] = np.where(is_spacing, np.log(lengths), 0)
        # A misspelt word is further from what was meant more often than a mistyped name.
        has_nearer_rival = distances > _fewest_edits_of_cell(all_slips, distances)
        is_ordinary = features["ordinary word changed"] == 1
        features["a nearer rival, for a word"] = has_nearer_rival & is_ordinary
        features["a nearer rival, for a name"] = has_nearer_rival & ~is_ordinary
        return features

    def _of_letters(self, all_slips: Sequence[Slips], distances: np.ndarray) -> Features:
        """Measure the edits, and the words that they changed."""
        typed = Lists([slips.typed for slips in all_slips])
        meant = Lists([slips.meant for slips in all_slips])
        stored = Lists([slips.comparison.value.words for slips in all_slips])
        rarities = self._domain_words.rarities
        typed_lengths = np.maximum(typed.sum(typed.amounts(len)), 1)
        ordinary_words = self._domain_words.lists.ordinary
        is_ordinary = np.array([ordinary_words.issuperset(slips.meant) for slips in all_slips])
        return {
            "spelling": np.ones(len(all_slips)),
            "telling length": np.log(1 + stored.sum(stored.amounts(len) * rarities(stored.items))),
            "length of changed words": np.log(typed_lengths),
            "rarest word changed": meant.max(rarities(meant.items)),
            "words split or joined": typed.lengths != meant.lengths,
            "ordinary word changed": is_ordinary,
            "several edits": distances > 1,
            "several edits, in an ordinary word": (distances > 1) & is_ordinary,
            "edits past two": np.maximum(distances - 2, 0),
            **self._of_edits(all_slips, typed_lengths, distances),
            **self._of_strangeness(typed, meant, typed_lengths, distances),
            **self._of_familiarity(all_slips, is_ordinary, distances),
        }

    def _of_edits(
        self, all_slips: Sequence[Slips], typed_lengths: np.ndarray, distances: np.ndarray
    ) -> Features:
        edits = Lists([slips.edits for slips in all_slips])
        lengths = typed_lengths[edits.list_of_item].astype(int).tolist()
        crowding = edits.sum(list(map(self._crowding.of_edit, edits.items, lengths)))
        types = np.array([_NUMBER_OF_TYPE[edit.type] for edit in edits.items])
        places = np.array([edit.place for edit in edits.items], object)
        return {
            "crowding": crowding / distances,
            "at the start": edits.sum(places == "start"),
            "at the end": edits.sum(places == "end"),
            **{name: edits.sum(types == number) for name, number in _NUMBER_OF_TYPE.items()},
        }

    def _of_strangeness(
        self, typed: Lists[str], meant: Lists[str], typed_lengths: np.ndarray, distances: np.ndarray
    ) -> Features:
        strangeness = self._letter_runs.strangeness(list({*typed.items, *meant.items}))
        of_typed = typed.sum(typed.amounts(strangeness.__getitem__))
        added = of_typed - meant.sum(meant.amounts(strangeness.__getitem__))
        per_letter = of_typed / (typed_lengths + typed.lengths)  # a word's end counts as a letter
        return {
            "stranger than the value": np.clip(added, 0, _MOST_ADDED_STRANGENESS * distances),
            "strangeness per letter": np.minimum(per_letter, _MOST_STRANGENESS_PER_LETTER),
        }

    def _of_familiarity(
        self, all_slips: Sequence[Slips], is_ordinary: np.ndarray, distances: np.ndarray
    ) -> Features:
        typed = Lists([slips.familiarities for slips in all_slips])
        familiarities = np.fromiter(typed.items, object, len(typed.items))
        unknown_counts = typed.sum(familiarities == WordFamiliarity.UNKNOWN)
        # Where the word list knows nearly all of a domain, it would know a real new value too.
        coverage = min(self._domain_words.coverage, _MOST_COVERAGE)
        sign_of_slip = np.where(unknown_counts, coverage / distances, 0)
        vetoes = np.array(
            [slips.word_veto and slips.word_veto.feature for slips in all_slips], object
        )
        return {
            "rare word": typed.sum(familiarities == WordFamiliarity.RARE) > 0,
            "unknown word, in a known domain": sign_of_slip,
            "unknown word, for an ordinary one": sign_of_slip * is_ordinary,
            **{feature: vetoes == feature for feature in WORD_VETO_FEATURES},
            "vetoed, with unknown words": vetoes.astype(bool) * np.log(1 + unknown_counts),
        }


def _fewest_edits_of_cell(all_slips: Sequence[Slips], distances: np.ndarray) -> np.ndarray:
    """For each hypothesis, return the distance from its cell to the nearest real value."""
    cell_numbers = np.array([slips.comparison.cell_number for slips in all_slips])
    is_known_error = np.array([slips.comparison.is_known_error for slips in all_slips])
    fewest_edits = np.full(cell_numbers.max() + 1, np.inf)
    np.minimum.at(fewest_edits, cell_numbers, np.where(is_known_error, np.inf, distances))
    return np.asarray(fewest_edits[cell_numbers])
