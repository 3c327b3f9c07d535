"""Choosing the few stored texts that a cell is worth comparing with."""

from collections.abc import Sequence
from functools import cached_property

from dqs.cleansing.guessing.abbreviations import abbreviations, whole_word_differs
from dqs.cleansing.guessing.forms import Form, figures_differ, folded, form
from dqs.similarity import EditIndex, TrigramIndex

_NEAR_CANDIDATES = 8
_FAR_CANDIDATES = 5
_SHORTEST_FAR = 5
_SHARE_OF_BEST = 0.6


class CandidateFinder:
    """Searches one list of stored texts. A candidate is known by its position in that list."""

    def __init__(self, written: Sequence[str]) -> None:
        self._written = written
        self.texts = [folded(text) for text in written]
        self._near = EditIndex(self.texts)

    @cached_property
    def _far(self) -> TrigramIndex:
        return TrigramIndex(self.texts)

    def find(self, cells: Sequence[Form]) -> list[dict[int, Form]]:
        """For each cell, the texts within two edits and, if none is one slip away, similar ones."""
        all_candidates: list[dict[int, Form]] = []
        unsettled = []
        all_near = self._near.search([cell.text for cell in cells], _NEAR_CANDIDATES)
        for cell, near in zip(cells, all_near, strict=True):
            distances = {position: distance for distance, position in near if cell.words}
            candidates = {position: self.form(position) for position in distances}
            renumbered = {at for at, value in candidates.items() if figures_differ(cell, value)}
            is_one_slip_away = any(
                distances[at] <= 1 and at not in renumbered and not whole_word_differs(cell, value)
                for at, value in candidates.items()
            )
            if is_one_slip_away:
                # Beside one slip, another number and a further edit are no rival.
                for position in renumbered:
                    if distances[position] > 1:
                        del candidates[position]
            elif len(cell.text) >= _SHORTEST_FAR:
                unsettled.append((cell, candidates))
            all_candidates.append(candidates)
        if unsettled:
            self._add_similar(unsettled)
        return all_candidates

    def form(self, position: int) -> Form:
        return form(self.texts[position], self._written[position])

    def _add_similar(self, unsettled: list[tuple[Form, dict[int, Form]]]) -> None:
        # `E. Guinea` looks far more like `Guinea` than like what it stands for, so look further.
        shares = [0 if abbreviations(cell.words, cell) else _SHARE_OF_BEST for cell, _ in unsettled]
        similar = self._far.search([cell.text for cell, _ in unsettled], _FAR_CANDIDATES, shares)
        for (_, candidates), positions in zip(unsettled, similar, strict=True):
            candidates.update((position, self.form(position)) for position in positions)
