"""Choosing the few stored values that a cell is worth comparing with."""

from collections.abc import Iterable, Iterator, Sequence

from rapidfuzz.distance import OSA

from dqs.cleansing.guessing.abbreviations import whole_word_differs, written_as_abbreviations
from dqs.cleansing.guessing.parsed_text import ParsedText, figures_differ, parse
from dqs.cleansing.guessing.vetoes import are_spelling_variants
from dqs.similarity import MAX_EDITS, EditIndex, Neighbours, TrigramIndex

# The candidates for one cell, by their position in the list of stored values.
Candidates = dict[int, ParsedText]

_MOST_BY_EDITS = 8
_MOST_BY_TRIGRAMS = 5
_SHORTEST_FOR_TRIGRAMS = 5
_SHARE_OF_BEST_LIKENESS = 0.6


class CandidateFinder:
    """Finds the candidates for cells in one list of stored values."""

    def __init__(self, written: Sequence[str], simplified: Sequence[str]) -> None:
        self._written = written
        self._simplified = simplified
        self._edit_index = EditIndex(simplified)
        self._trigram_index = TrigramIndex(simplified)

    def neighbours(self, simplified_cells: Sequence[str]) -> Iterator[Neighbours]:
        """For each cell, find the nearest values that are within two edits."""
        if not self._simplified:  # as with the errors of most domains; `candidates` needs none
            return iter(())
        return self._edit_index.search(simplified_cells, _MOST_BY_EDITS)

    def candidates(
        self, cells: Sequence[ParsedText], all_neighbours: Iterable[Neighbours]
    ) -> list[Candidates]:
        """Choose each cell's candidates, starting from its neighbours.

        When a value is one slip away, more distant candidates with different numbers are discarded.
        When none is, values that share rare trigrams with the cell are added.
        """
        if not self._simplified:
            return [{} for _ in cells]
        all_candidates = []
        needing_more = []
        for cell, neighbours in zip(cells, all_neighbours, strict=True):
            if not cell.words:
                neighbours = []
            candidates = {position: self._parsed(position) for _, position in neighbours}
            if _is_one_slip_from_any(cell, neighbours, candidates):
                for distance, position in neighbours:
                    if distance > 1 and figures_differ(cell, candidates[position]):
                        del candidates[position]
            elif len(cell.simplified) >= _SHORTEST_FOR_TRIGRAMS:
                needing_more.append((cell, candidates))
            all_candidates.append(candidates)
        if needing_more:
            self._add_by_trigrams(needing_more)
        return all_candidates

    def _parsed(self, position: int) -> ParsedText:
        return parse(self._simplified[position], self._written[position])

    def _add_by_trigrams(self, needing_more: list[tuple[ParsedText, Candidates]]) -> None:
        queries = [cell.simplified for cell, _ in needing_more]
        shares = [_least_share_of_best(cell) for cell, _ in needing_more]
        all_positions = self._trigram_index.search(queries, _MOST_BY_TRIGRAMS, shares)
        for (_, candidates), positions in zip(needing_more, all_positions, strict=True):
            for position in positions:
                candidates[position] = self._parsed(position)


def _is_one_slip_from_any(cell: ParsedText, neighbours: Neighbours, candidates: Candidates) -> bool:
    for distance, position in neighbours:
        value = candidates[position]
        if (
            distance <= 1
            and not figures_differ(cell, value)
            and not whole_word_differs(cell, value)
        ):
            return True
    return False


def _least_share_of_best(cell: ParsedText) -> float:
    """Say how alike a value must be to become a candidate, as a share of the best likeness."""
    # `E. Guinea` looks far more like `Guinea` than like what it stands for, so look further.
    return 0 if written_as_abbreviations(cell.words, cell) else _SHARE_OF_BEST_LIKENESS


def nearest_candidates(cell: ParsedText, candidates: Candidates) -> Candidates:
    """Keep the candidates that are the fewest edits away, and those that could veto one of them."""
    distances = {
        position: OSA.distance(cell.simplified, value.simplified)
        for position, value in candidates.items()
    }
    fewest_edits = min(distances.values(), default=0)
    if fewest_edits > MAX_EDITS:
        return candidates
    nearest = [
        value for position, value in candidates.items() if distances[position] == fewest_edits
    ]
    kept = {}
    for position, value in candidates.items():
        if distances[position] == fewest_edits or any(
            are_spelling_variants(other, value) for other in nearest
        ):
            kept[position] = value
    return kept
