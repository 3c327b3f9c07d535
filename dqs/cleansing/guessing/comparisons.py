"""Setting each cell beside the stored values that it may mean."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from math import inf
from operator import attrgetter

from rapidfuzz.distance import OSA

from dqs.cleansing.guessing.abbreviations import whole_word_differs
from dqs.cleansing.guessing.candidates import CandidateFinder, Candidates, nearest_candidates
from dqs.cleansing.guessing.parsed_text import ParsedText, parse, simplify
from dqs.cleansing.values.lexicon import Lexicon
from dqs.knowledge.records import Kind, Value
from dqs.similarity import MAX_EDITS

LONGEST_GUESSED = 500  # characters

_CELLS_AT_ONCE = 1024  # enough to repay the calls of NumPy, yet their objects take little memory
_CHARACTERS_PER_EDIT = 3  # a long cell may have one edit for this many, and still be spelt alike


@dataclass(slots=True)  # not frozen, which would slow the making of one for every candidate
class Comparison:
    """A cell beside one of its candidates, with what any kind of evidence may need to know."""

    cell: ParsedText
    value: ParsedText
    cell_number: int  # in its batch
    stored: Value
    group: str  # the leading value of the value's group
    group_count: int  # the groups that have a real value among the cell's candidates
    is_known_error: bool  # whether the value is stored as an error
    distance: int  # in edits; counting stops once there are too many for a misspelling
    is_spelt_alike: bool  # whether the edits are few, and no whole word differs


@dataclass(frozen=True)
class Batch:
    """The comparisons of several cells, in the order of the cells. A cell may have none."""

    cell_count: int
    comparisons: list[Comparison]


class StoredTexts:
    """Some stored values in alphabetical order, with their texts as written and as simplified."""

    def __init__(self, values: Sequence[Value]) -> None:
        self.values = sorted(values, key=attrgetter("text"))
        self.written = [value.text for value in self.values]
        self.simplified = list(map(simplify, self.written))


def real_values_and_errors(lexicon: Lexicon) -> tuple[StoredTexts, StoredTexts]:
    """Set a domain's known errors apart from its other values."""
    by_kind: defaultdict[Kind, list[Value]] = defaultdict(list)
    for value in lexicon.values:
        by_kind[value.kind].append(value)
    errors = by_kind.pop(Kind.ERROR, [])
    return StoredTexts(list(chain.from_iterable(by_kind.values()))), StoredTexts(errors)


class Comparer:
    """Finds each cell's candidates among real values and known errors, and compares them."""

    def __init__(self, lexicon: Lexicon, real: StoredTexts, errors: StoredTexts) -> None:
        # A position counts through the real values, and then on through the errors.
        self._values = real.values + errors.values
        self._first_error_position = len(real.values)
        self._group_of = lexicon.group
        self._real_finder = CandidateFinder(real.written, real.simplified)
        self._error_finder = CandidateFinder(errors.written, errors.simplified)

    def batches(self, texts: Sequence[str], nearest_only: bool) -> Iterator[Batch]:
        """Compare the texts with their candidates, a batch at a time."""
        # A text that is too long is treated as empty, and so has no candidates.
        simplified = [simplify(text) if len(text) <= LONGEST_GUESSED else "" for text in texts]
        real_neighbours = self._real_finder.neighbours(simplified)
        error_neighbours = self._error_finder.neighbours(simplified)
        for start in range(0, len(texts), _CELLS_AT_ONCE):
            end = start + _CELLS_AT_ONCE
            cells = list(map(parse, simplified[start:end], texts[start:end]))
            all_real = self._real_finder.candidates(cells, islice(real_neighbours, len(cells)))
            all_errors = self._error_finder.candidates(cells, islice(error_neighbours, len(cells)))
            comparisons = []
            for number, cell in enumerate(cells):
                candidates, errors = all_real[number], all_errors[number]
                group_count = self._count_groups(candidates)
                if errors:
                    candidates |= self._nearer_errors(cell, candidates, errors)
                if nearest_only:
                    candidates = nearest_candidates(cell, candidates)
                comparisons += self._compare(cell, number, candidates, group_count)
            yield Batch(len(cells), comparisons)

    def _count_groups(self, candidates: Candidates) -> int:
        if len(candidates) < 2:
            return len(candidates)
        return len({self._group_of(self._values[position]) for position in candidates})

    def _nearer_errors(self, cell: ParsedText, real: Candidates, errors: Candidates) -> Candidates:
        """Pick the known errors that are nearer to the cell than any real value."""
        distances = [OSA.distance(cell.simplified, value.simplified) for value in real.values()]
        fewest_edits = min(distances, default=inf)
        return {
            self._first_error_position + position: error
            for position, error in errors.items()
            if OSA.distance(cell.simplified, error.simplified) < fewest_edits
        }

    def _compare(
        self, cell: ParsedText, cell_number: int, candidates: Candidates, group_count: int
    ) -> list[Comparison]:
        cell_length = len(cell.simplified)
        most_edits = max(MAX_EDITS, cell_length // _CHARACTERS_PER_EDIT)
        comparisons = []
        for position, value in candidates.items():
            distance = OSA.distance(cell.simplified, value.simplified, score_cutoff=most_edits)
            is_mostly_same = 2 * distance < cell_length or 2 * distance < len(value.simplified)
            has_few_edits = distance <= most_edits and is_mostly_same
            is_spelt_alike = has_few_edits and not whole_word_differs(cell, value)
            stored = self._values[position]
            group = self._group_of(stored)
            is_known_error = position >= self._first_error_position
            # Keywords would be plainer, but are slower.
            comparison = Comparison(
                cell,
                value,
                cell_number,
                stored,
                group,
                group_count,
                is_known_error,
                distance,
                is_spelt_alike,
            )
            comparisons.append(comparison)
        return comparisons
