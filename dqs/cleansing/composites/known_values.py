"""One member's column in a table of known combinations, indexed for finding rows."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from dqs.cleansing.guessing.parsed_text import simplify
from dqs.cleansing.guessing.slips import is_single_slip, may_be_slips
from dqs.cleansing.values.caseless import letters_of
from dqs.cleansing.values.judge import Judge
from dqs.cleansing.verdict import Status, Verdict
from dqs.text.tidying import tidy

# The number of a value that its domain stores, but no row of the table has.
IN_NO_ROW = -1

# A near spelling may yet be a real name that the table lacks: Quiogue lies beside Quogue.
_CONFIDENCE_OF_ONE_EDIT = 0.99
_CONFIDENCE_OF_MORE_EDITS = 0.97
# A cell may be a spelling of a value if it is within so many edits for each of its characters.
_EDITS_PER_CHARACTER = 0.4


class KnownValues:
    """The distinct values of one column, numbered.

    `verdicts[number]` says how the member's domain writes a value, and `column[row]` is the number
    of the value in that row of the table.
    """

    def __init__(self, judge: Judge, cells: Sequence[str]) -> None:
        self.judge = judge
        self.verdicts: list[Verdict] = []
        self._number_by_key: dict[str, int] = {}
        distinct = sorted(set(cells))
        verdicts = judge.judge(distinct, had_type=True, guessing=False)
        number_by_cell = dict(zip(distinct, map(self._add, verdicts), strict=True))
        self.column = np.array([number_by_cell[cell] for cell in cells], np.int32)
        self._simplified = np.array(
            [simplify(verdict.output or "") for verdict in self.verdicts], object
        )
        # With the rows sorted by their value, those of one value are a slice.
        self._sorted_rows = np.argsort(self.column, kind="stable")
        self._slice_starts = np.searchsorted(
            self.column[self._sorted_rows], np.arange(len(self.verdicts) + 1)
        )

    def rows_with(self, number: int) -> np.ndarray:
        """Return the rows that have the value of this number."""
        if number == IN_NO_ROW:
            return self._sorted_rows[:0]
        return self._sorted_rows[self._slice_starts[number] : self._slice_starts[number + 1]]

    def numbers_in(self, rows: np.ndarray) -> np.ndarray:
        """Return the numbers of the distinct values in these rows."""
        return np.unique(self.column[rows])

    def number_of(self, verdict: Verdict) -> int | None:
        """Return the number of a cell's output, `IN_NO_ROW`, or None if the cell is in doubt."""
        if verdict.status in (Status.INVALID, Status.SUGGESTED):
            return None
        value_key = self._key(verdict)
        if value_key in self._number_by_key:
            return self._number_by_key[value_key]
        if self.judge.lexicon.exact(verdict.output or ""):
            return IN_NO_ROW
        if self.judge.has_checks and verdict.status is not Status.NEW:
            # A code that passed its type and rules may extend one of the table's, as ZIP+4 does.
            stem, _, _ = value_key.partition("-")
            return self._number_by_key.get(stem)
        return None

    def text_of(self, cell: str | None) -> str:
        """Return a doubtful cell as it is compared with the values: rewritten and tidied."""
        [text] = self.judge.rewrites.texts([cell or ""])
        return tidy(text)

    def rows_near(self, cell: str, rows: np.ndarray) -> np.ndarray:
        """Narrow the rows down to those whose value the cell may be a spelling of."""
        numbers, value_of_row = np.unique(self.column[rows], return_inverse=True)
        texts = self._simplified[numbers].tolist()
        [distances] = process.cdist([simplify(cell)], texts, scorer=OSA.distance)
        most_edits = np.maximum(_EDITS_PER_CHARACTER * np.array([len(text) for text in texts]), 1)
        return np.asarray(rows[(distances <= most_edits)[value_of_row]])

    def chance_of_misspelling(self, cell: str, number: int) -> float:
        """Return the confidence that the cell is a misspelling of this value.

        It is 0 if the cell is another real name or number, or is nearer another value of the table.
        """
        text, value = simplify(cell), self._simplified[number]
        distance = OSA.distance(text, value)
        if distance == 0:
            return _CONFIDENCE_OF_ONE_EDIT
        if not (is_single_slip(text, value) or may_be_slips(text, value)):
            return 0
        if process.extractOne(
            text, self._simplified, scorer=OSA.distance, score_cutoff=distance - 1
        ):
            return 0
        return _CONFIDENCE_OF_ONE_EDIT if distance == 1 else _CONFIDENCE_OF_MORE_EDITS

    def _add(self, verdict: Verdict) -> int:
        """Number a value of the table, unless it has a number already, and return the number."""
        value_key = self._key(verdict)
        if value_key not in self._number_by_key:
            self._number_by_key[value_key] = len(self.verdicts)
            self.verdicts.append(verdict)
        return self._number_by_key[value_key]

    def _key(self, verdict: Verdict) -> str:
        """Return a text that all the spellings of one value share."""
        if not verdict.canonical:
            head_key = self.judge.lexicon.head_key(verdict.output or "")
            return letters_of(head_key) if self.judge.lexicon.keeps_case else head_key
        if "." in verdict.canonical:  # 1.50 is 1.5
            return verdict.canonical.rstrip("0").removesuffix(".")
        return verdict.canonical
