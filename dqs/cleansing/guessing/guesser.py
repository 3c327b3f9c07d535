"""Guessing, for the cells of one domain, which stored values they mean."""

from collections.abc import Mapping, Sequence
from itertools import chain
from math import inf
from operator import attrgetter, itemgetter
from typing import NamedTuple

from rapidfuzz.distance import OSA

from dqs.cleansing.guessing import model
from dqs.cleansing.guessing.abbreviations import whole_word_differs
from dqs.cleansing.guessing.candidates import CandidateFinder, Candidates, nearest_candidates
from dqs.cleansing.guessing.domain_words import DomainWords
from dqs.cleansing.guessing.evidence import EVIDENCE_KINDS
from dqs.cleansing.guessing.evidence.every_kind import with_general_checks
from dqs.cleansing.guessing.evidence.hypotheses import Comparison, EvidenceKind, Hypothesis
from dqs.cleansing.guessing.parsed_text import ParsedText, parse, simplify
from dqs.cleansing.values.lexicon import Lexicon
from dqs.knowledge.records import Kind, Value
from dqs.similarity import MAX_EDITS
from dqs.text.word_lists import WordLists, word_lists

LONGEST_GUESSED = 500  # characters

_CELLS_AT_ONCE = 4096
_CHARACTERS_PER_EDIT = 3  # a long cell may have one edit for this many, and still be spelt alike


class Guess(NamedTuple):
    """A stored value that a cell may mean."""

    value: Value
    confidence: float  # the chance that it is right
    summary: str  # a sentence on how the cell differs from the value
    veto: str | None  # a sentence on why it may only be suggested
    threshold: float  # the confidence at which it is applied, unless the user has set another
    score: float  # the log odds against the cell being a real value, before rivals take their share


class _Shortlist(NamedTuple):
    """One cell's comparisons, and the number of groups that have a real value near the cell."""

    comparisons: list[Comparison]
    group_count: int


class Guesser:
    """Guesses which of a domain's stored values a cell means.

    `complete` says that the domain is meant to list every valid value, which makes guesses bolder.

    Known errors are kept apart from the real values, and say nothing of what those look like.
    Otherwise, teaching one misspelling would change the guesses at all the others.
    """

    def __init__(self, lexicon: Lexicon, complete: bool, lists: WordLists | None = None) -> None:
        self._complete = complete
        stored = sorted(lexicon.values, key=attrgetter("text"))
        real = [value for value in stored if value.kind is not Kind.ERROR]
        errors = [value for value in stored if value.kind is Kind.ERROR]
        self._values = real + errors
        self._first_error_position = len(real)
        self._groups = [lexicon.group(value) for value in self._values]
        self._real_finder = CandidateFinder([value.text for value in real])
        self._error_finder = CandidateFinder([value.text for value in errors]) if errors else None
        self.domain_words = DomainWords(self._real_finder.simplified, lists or word_lists())
        self._kinds = [kind(self.domain_words) for kind in EVIDENCE_KINDS]

    def guess(
        self, texts: Sequence[str], most: int = 1, nearest_only: bool = False
    ) -> list[list[Guess]]:
        """Make up to `most` guesses for each text, each from another group, the likeliest first.

        `nearest_only` saves the time of weighing values that are more edits away than another.
        """
        guesses = []
        for start in range(0, len(texts), _CELLS_AT_ONCE):
            for hypotheses in self.hypotheses(texts[start : start + _CELLS_AT_ONCE], nearest_only):
                guesses.append(self.rank(hypotheses, most))
        return guesses

    def hypotheses(
        self, texts: Sequence[str], nearest_only: bool = False
    ) -> list[list[Hypothesis]]:
        """For each text, list the ways in which stored values could have become it.

        No weight is used here, so the fit can collect the features of a new kind of evidence.
        """
        shortlists = self._shortlists([_parse_cell(text) for text in texts], nearest_only)
        all_hypotheses: list[list[Hypothesis]] = [[] for _ in texts]
        for kind in self._kinds:
            of_kind = _hypotheses_of_kind(kind, shortlists)
            for hypotheses, more in zip(all_hypotheses, of_kind, strict=True):
                hypotheses.extend(more)
        if self._error_finder:
            return [_without_vetoed_errors(hypotheses) for hypotheses in all_hypotheses]
        return all_hypotheses

    def rank(
        self, hypotheses: list[Hypothesis], most: int, weights: Mapping[str, float] = model.WEIGHTS
    ) -> list[Guess]:
        """Turn one cell's hypotheses into guesses, taking the best one of each likely group."""
        scored = [
            (model.score(hypothesis.evidence.features, weights), hypothesis)
            for hypothesis in hypotheses
        ]
        best_of_group: dict[str, tuple[float, Hypothesis]] = {}
        for score, hypothesis in sorted(scored, key=itemgetter(0), reverse=True):
            best_of_group.setdefault(hypothesis.comparison.group, (score, hypothesis))
        chances = model.chances([score for score, _ in best_of_group.values()], self._complete)
        guesses = []
        for chance, (score, best) in zip(chances[:most], best_of_group.values(), strict=False):
            guess = Guess(
                value=self._values[best.comparison.position],
                confidence=chance,
                summary=best.evidence.summary,
                veto=best.evidence.veto or _rival_veto(best, hypotheses),
                threshold=best.kind.threshold(best.comparison),
                score=score,
            )
            guesses.append(guess)
        return guesses

    def _shortlists(self, cells: list[ParsedText], nearest_only: bool) -> list[_Shortlist]:
        """Find each cell's candidates, and set the cell beside each of them."""
        all_real = self._real_finder.find(cells)
        all_errors = self._error_finder.find(cells) if self._error_finder else [{} for _ in cells]
        shortlists = []
        for cell, candidates, errors in zip(cells, all_real, all_errors, strict=True):
            group_count = len({self._groups[position] for position in candidates})
            if errors:
                candidates |= self._nearer_errors(cell, candidates, errors)
            if nearest_only:
                candidates = nearest_candidates(cell, candidates)
            shortlists.append(_Shortlist(self._compare(cell, candidates), group_count))
        return shortlists

    def _nearer_errors(self, cell: ParsedText, real: Candidates, errors: Candidates) -> Candidates:
        """Pick the known errors that are nearer to the cell than any real value."""
        distances = [OSA.distance(cell.simplified, value.simplified) for value in real.values()]
        fewest_edits = min(distances, default=inf)
        return {
            self._first_error_position + position: error
            for position, error in errors.items()
            if OSA.distance(cell.simplified, error.simplified) < fewest_edits
        }

    def _compare(self, cell: ParsedText, candidates: Candidates) -> list[Comparison]:
        most_edits = max(MAX_EDITS, len(cell.simplified) // _CHARACTERS_PER_EDIT)
        comparisons = []
        for position, value in candidates.items():
            distance = OSA.distance(cell.simplified, value.simplified, score_cutoff=most_edits)
            length = max(len(cell.simplified), len(value.simplified))
            has_few_edits = distance <= most_edits and distance < length / 2
            comparison = Comparison(
                cell=cell,
                value=value,
                position=position,
                group=self._groups[position],
                is_known_error=position >= self._first_error_position,
                distance=distance,
                is_spelt_alike=has_few_edits and not whole_word_differs(cell, value),
            )
            comparisons.append(comparison)
        return comparisons


def _parse_cell(text: str) -> ParsedText:
    """Parse a cell. One that is too long is treated as empty, and so has no candidates."""
    return parse(simplify(text), text) if len(text) <= LONGEST_GUESSED else parse("")


def _hypotheses_of_kind(kind: EvidenceKind, shortlists: list[_Shortlist]) -> list[list[Hypothesis]]:
    """Ask one kind of evidence about all the comparisons, and sort its answers by cell."""
    all_comparisons = list(chain.from_iterable(shortlist.comparisons for shortlist in shortlists))
    descriptions = iter(kind.describe(all_comparisons))
    all_hypotheses = []
    for comparisons, group_count in shortlists:
        hypotheses = []
        for comparison in comparisons:
            if evidence := next(descriptions):
                evidence = with_general_checks(evidence, kind.name, comparison, group_count)
                hypotheses.append(Hypothesis(kind, comparison, evidence))
        if len(hypotheses) > 1:
            kind.add_rival_features(hypotheses)
        all_hypotheses.append(hypotheses)
    return all_hypotheses


def _without_vetoed_errors(hypotheses: list[Hypothesis]) -> list[Hypothesis]:
    """Drop a vetoed hypothesis about a known error if a real value of its group has one too.

    An error can strengthen the case for its group, but teaching it must never undo a correction.
    """
    groups_with_real_value = {
        comparison.group for _, comparison, _ in hypotheses if not comparison.is_known_error
    }
    kept = []
    for hypothesis in hypotheses:
        is_vetoed_error = hypothesis.comparison.is_known_error and hypothesis.evidence.veto
        if not (is_vetoed_error and hypothesis.comparison.group in groups_with_real_value):
            kept.append(hypothesis)
    return kept


def _rival_veto(best: Hypothesis, hypotheses: list[Hypothesis]) -> str | None:
    """Veto a guess if, by the same kind of evidence, another group's claim is nearly as good."""
    for rival in hypotheses:
        is_rival = rival.kind is best.kind and rival.comparison.group != best.comparison.group
        if is_rival and (veto := best.kind.rival_veto(best, rival)):
            return veto
    return None
