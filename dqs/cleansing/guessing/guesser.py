"""Guessing, for the cells of one domain, which stored values they mean."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from operator import attrgetter
from typing import NamedTuple

from dqs.cleansing.guessing import model
from dqs.cleansing.guessing.comparisons import Comparer, real_values_and_errors
from dqs.cleansing.guessing.domain_words import DomainWords
from dqs.cleansing.guessing.evidence import EVIDENCE_KINDS
from dqs.cleansing.guessing.evidence.every_kind import measure_general_features, veto_of
from dqs.cleansing.guessing.evidence.hypotheses import Hypothesis
from dqs.cleansing.values.lexicon import Lexicon
from dqs.knowledge.records import Value
from dqs.text.word_lists import WordLists, word_lists

_SCORE = attrgetter("score")


class Guess(NamedTuple):
    """A stored value that a cell may mean."""

    value: Value
    confidence: float  # the chance that it is right
    summary: str  # a sentence on how the cell differs from the value
    veto: str | None  # a sentence on why it may only be suggested
    threshold: float  # the confidence at which it is applied, unless the user has set another
    score: float  # the log odds against the cell being a real value, before rivals take their share


class Guesser:
    """Guesses which of a domain's stored values a cell means.

    `complete` says that the domain is meant to list every valid value, which makes guesses bolder.

    Known errors are kept apart from the real values, and say nothing of what those look like.
    Otherwise, teaching one misspelling would change the guesses at all the others.
    """

    def __init__(self, lexicon: Lexicon, complete: bool, lists: WordLists | None = None) -> None:
        self._complete = complete
        real, errors = real_values_and_errors(lexicon)
        self._has_errors = bool(errors.values)
        # Indexing is mostly NumPy's work, which can go on while Python counts the words.
        with ThreadPoolExecutor(1) as other_thread:
            indexing = other_thread.submit(Comparer, lexicon, real, errors)
            self.domain_words = DomainWords(real.simplified, lists or word_lists())
            self._kinds = [kind(self.domain_words) for kind in EVIDENCE_KINDS]
        self._comparer = indexing.result()

    def guess(
        self, texts: Sequence[str], most: int = 1, nearest_only: bool = False
    ) -> list[list[Guess]]:
        """Make up to `most` guesses for each text, each from another group, the likeliest first.

        `nearest_only` saves the time of weighing values that are more edits away than another.
        """
        # In alphabetical order, one text needs much the same parts of large lists as the last did.
        ordered = sorted(set(texts))
        guesses = [self.rank(of_text, most) for of_text in self.hypotheses(ordered, nearest_only)]
        guesses_by_text = dict(zip(ordered, guesses, strict=True))
        return [guesses_by_text[text] for text in texts]

    def hypotheses(
        self,
        texts: Sequence[str],
        nearest_only: bool = False,
        weights: Mapping[str, float] = model.WEIGHTS,
    ) -> Iterator[list[Hypothesis]]:
        """For each text, list the ways in which stored values could have become it, with scores."""
        for batch in self._comparer.batches(texts, nearest_only):
            by_cell: list[list[Hypothesis]] = [[] for _ in range(batch.cell_count)]
            for kind in self._kinds:
                if hypotheses := kind.propose(batch.comparisons):
                    columns = kind.measure(hypotheses)
                    columns |= measure_general_features(kind.name, hypotheses)
                    scores = model.scores(columns, weights)
                    for row, hypothesis in enumerate(hypotheses):
                        hypothesis.columns = columns
                        hypothesis.row = row
                        hypothesis.score = scores[row]
                        by_cell[hypothesis.comparison.cell_number].append(hypothesis)
            yield from map(_without_vetoed_errors, by_cell) if self._has_errors else by_cell

    def rank(self, hypotheses: list[Hypothesis], most: int) -> list[Guess]:
        """Turn one cell's hypotheses into guesses, taking the best one of each likely group."""
        best_of_group: dict[str, Hypothesis] = {}
        for hypothesis in sorted(hypotheses, key=_SCORE, reverse=True):
            best_of_group.setdefault(hypothesis.comparison.group, hypothesis)
        contenders = list(best_of_group.values())
        chances = model.chances(list(map(_SCORE, contenders)), self._complete)
        guesses = []
        for best in contenders[:most]:
            guess = Guess(
                value=best.comparison.stored,
                confidence=next(chances),
                summary=best.kind.summary(best),
                veto=veto_of(best) or _rival_veto(best, hypotheses),
                threshold=best.kind.threshold(best),
                score=best.score,
            )
            guesses.append(guess)
        return guesses


def _without_vetoed_errors(hypotheses: list[Hypothesis]) -> list[Hypothesis]:
    """Drop a vetoed hypothesis about a known error if a real value of its group has one too.

    An error can strengthen the case for its group, but teaching it must never undo a correction.
    """
    comparisons = [hypothesis.comparison for hypothesis in hypotheses]
    groups_with_real_value = {each.group for each in comparisons if not each.is_known_error}
    kept = []
    for hypothesis, comparison in zip(hypotheses, comparisons, strict=True):
        is_spare_error = comparison.is_known_error and comparison.group in groups_with_real_value
        if not (is_spare_error and veto_of(hypothesis)):
            kept.append(hypothesis)
    return kept


def _rival_veto(best: Hypothesis, hypotheses: list[Hypothesis]) -> str | None:
    """Veto a guess if, by the same kind of evidence, another group's claim is nearly as good."""
    for rival in hypotheses:
        is_rival = rival.kind is best.kind and rival.comparison.group != best.comparison.group
        if is_rival and (veto := best.kind.rival_veto(best, rival)):
            return veto
    return None
