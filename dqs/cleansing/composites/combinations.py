"""Holding a record against a composite domain's known combinations."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from dqs.cleansing.composites.cross_rules import corrected_to
from dqs.cleansing.guessing.parsed_text import simplify
from dqs.cleansing.guessing.slips import is_single_slip, may_be_slips
from dqs.cleansing.values.judge import Judge
from dqs.cleansing.verdict import Record, Status, Step, Verdict
from dqs.text.tidying import tidy

CORRECTED = "Corrected by known combination"
KNOWN = "Known combination"
MISFIT = "Not a known combination"

# The other members may be the wrong ones, and nothing in a record says how likely that is.
_SUGGESTED_CONFIDENCE = 0.5
# A near spelling may yet be a real name that the table lacks: Quiogue lies beside Quogue.
_CONFIDENCE_OF_ONE_EDIT = 0.99
_CONFIDENCE_OF_MORE_EDITS = 0.97
_NEAR_SHARE = 0.4  # of a value's length, the edits within which a cell is a spelling of it
_OUTSIDE = -1
_DOUBTFUL_STEPS = Step.RULES, Step.UNKNOWN  # an Invalid from any other step is final


class _Member:
    """One column of the table. Its distinct values are numbered, as the domain would write them."""

    def __init__(self, judge: Judge, cells: Sequence[str]) -> None:
        self._judge = judge
        distinct = sorted(set(cells))
        self._numbers: dict[str, int] = {}
        self.values: list[Verdict] = []
        of_cell = {}
        for cell, verdict in zip(
            distinct, judge.judge(distinct, True, guessing=False), strict=True
        ):
            of_cell[cell] = self._numbers.setdefault(self._key(verdict), len(self.values))
            if of_cell[cell] == len(self.values):
                self.values.append(verdict)
        self.column = np.array([of_cell[cell] for cell in cells], np.int32)
        self._texts = np.array([simplify(verdict.output or "") for verdict in self.values], object)
        self._order = np.argsort(self.column, kind="stable")
        self._bounds = np.searchsorted(self.column[self._order], np.arange(len(self.values) + 1))

    def rows_with(self, number: int) -> np.ndarray:
        return (
            self._order[:0]
            if number == _OUTSIDE
            else self._order[self._bounds[number] : self._bounds[number + 1]]
        )

    def number(self, verdict: Verdict) -> int | None:
        """The cell's value in the table, _OUTSIDE for another stored value, or else None."""
        if verdict.status in (Status.INVALID, Status.SUGGESTED):
            return None
        value_key = self._key(verdict)
        if value_key in self._numbers:
            return self._numbers[value_key]
        if self._judge.lexicon.exact(verdict.output or ""):
            return _OUTSIDE
        # A code that passed its rules may extend one of the table's, as ZIP+4 does.
        extended = self._judge.rules and verdict.status is not Status.NEW
        return self._numbers.get(value_key.partition("-")[0]) if extended else None

    def near(self, cell: str, rows: np.ndarray) -> np.ndarray:
        """Those of the rows whose value the cell may be a spelling of."""
        numbers, inverse = np.unique(self.column[rows], return_inverse=True)
        texts = self._texts[numbers].tolist()
        distances = process.cdist([simplify(cell)], texts, scorer=OSA.distance)[0]
        reach = np.maximum(_NEAR_SHARE * np.array([len(text) for text in texts]), 1)
        return np.asarray(rows[(distances <= reach)[inverse]])

    def chance_of_misspelling(self, cell: str, number: int) -> float:
        """0 if the cell is another real name or number, or is nearer another value of the table."""
        text, value = simplify(cell), self._texts[number]
        if not (distance := OSA.distance(text, value)):
            return _CONFIDENCE_OF_ONE_EDIT
        if not (is_single_slip(text, value) or may_be_slips(text, value)):
            return 0
        if process.extractOne(text, self._texts, scorer=OSA.distance, score_cutoff=distance - 1):
            return 0
        return _CONFIDENCE_OF_ONE_EDIT if distance == 1 else _CONFIDENCE_OF_MORE_EDITS

    def respelt(self, cell: str | None, number: int, chance: float) -> Verdict:
        """The correction to this value. It is a guess, so a user's threshold may hold it back."""
        value = self.values[number]
        if value.output == cell:
            return corrected_to(cell, value, CORRECTED)
        if chance < (self._judge.auto_correct or 0):
            status = Status.SUGGESTED
            return Verdict(cell, status, chance, MISFIT, value.output, None, Step.COMPOSITE)
        return corrected_to(cell, value, CORRECTED)._replace(confidence=chance)

    def _key(self, verdict: Verdict) -> str:
        if verdict.plain:
            return (
                verdict.plain.rstrip("0").removesuffix(".")
                if "." in verdict.plain
                else verdict.plain
            )
        return self._judge.lexicon.head_key(verdict.output or "")


class _Cells(NamedTuple):
    """A record's members that count: the valid ones by number, and the others by their text."""

    valid: dict[str, int]
    doubtful: dict[str, str]


class Combinations:
    def __init__(self, rows: Sequence[Sequence[str]], members: Mapping[str, Judge]) -> None:
        columns = zip(members.items(), zip(*sorted(map(tuple, rows)), strict=True), strict=True)
        self._members = {name: _Member(judge, cells) for (name, judge), cells in columns}
        self._all = np.arange(len(rows))

    def apply(self, record: Record) -> None:
        """Change the verdicts in place."""
        valid, doubtful = cells = self._cells(record)
        if len(valid) + len(doubtful) < 2:
            return
        rows = self._rows(valid)
        if not len(rows):
            # A guess that does not fit is no better than the cell that it came from.
            for name in [name for name in valid if record[name][1].step is Step.GUESS]:
                del valid[name]
                doubtful[name] = tidy(record[name][0] or "")
            rows = self._rows(valid)
        blamed = None
        if not len(rows):
            if (blamed := self._blamed(cells)) is None:
                for name in [*valid, *doubtful]:
                    _misfit(record, name, None)
                return
            del valid[blamed]
            rows = self._rows(valid)
        self._settle(record, cells, rows, blamed)

    def _cells(self, record: Record) -> _Cells:
        cells = _Cells({}, {})
        for name, member in self._members.items():
            cell, verdict = record[name]
            ruled_out = verdict.status is Status.INVALID and verdict.step not in _DOUBTFUL_STEPS
            if ruled_out or not (verdict.output or "").strip():
                continue
            if (number := member.number(verdict)) is None:
                cells.doubtful[name] = tidy(cell or "")
            else:
                cells.valid[name] = number
        return cells

    def _rows(self, valid: Mapping[str, int]) -> np.ndarray:
        rows = min(
            (self._members[m].rows_with(n) for m, n in valid.items()), key=len, default=self._all
        )
        for name, number in valid.items():
            rows = rows[self._members[name].column[rows] == number]
        return rows

    def _blamed(self, cells: _Cells) -> str | None:
        """The one valid member without which the rest fit, if no other is as likely to be wrong."""
        choices = {}
        for name in cells.valid:
            rest = {other: number for other, number in cells.valid.items() if other != name}
            rows = self._rows(rest)
            for other, text in cells.doubtful.items():
                near = self._members[other].near(text, rows)
                if len(near) or not rest:
                    rows = near
            if len(rows):
                choices[name] = len(np.unique(self._members[name].column[rows]))
        outside = [name for name in choices if cells.valid[name] == _OUTSIDE]
        decided = [name for name, fitting in choices.items() if fitting == 1]
        for suspects in outside, list(choices), decided:
            if len(suspects) == 1:
                return suspects[0]
        return None

    def _settle(self, record: Record, cells: _Cells, rows: np.ndarray, blamed: str | None) -> None:
        """Correct or flag each member that does not fit the rows which the valid ones leave."""
        near = {name: self._members[name].near(text, rows) for name, text in cells.doubtful.items()}
        misfits = [*near, blamed] if blamed else list(near)
        if not misfits:
            self._confirm_new_values(record, cells)
            return
        unlike = [name for name in misfits if not len(near.get(name, ()))]
        # Many members that are nothing like the row show a newcomer, and not a misspelt record.
        trusted = 3 * len(unlike) <= len(cells.valid) + len(misfits)
        for name in misfits:
            member, left = self._members[name], rows
            for other, near_rows in near.items():
                if other != name:
                    both = np.intersect1d(left, near_rows, assume_unique=True)
                    left = both if len(both) else left
            fitting = np.unique(member.column[left])
            alike = np.intersect1d(fitting, member.column[near.get(name, rows[:0])])
            cell, decided = record[name][0], trusted and len(fitting) == len(alike) == 1
            if decided and (chance := member.chance_of_misspelling(tidy(cell or ""), alike[0])):
                record[name] = cell, member.respelt(cell, alike[0], chance)
                continue
            likeliest = fitting if len(fitting) == 1 else alike
            can_suggest = len(likeliest) == 1 and (cells.valid or trusted)
            _misfit(record, name, member.values[likeliest[0]].output if can_suggest else None)

    def _confirm_new_values(self, record: Record, cells: _Cells) -> None:
        """In a record that fits a row, a value that its own domain lacks is known after all."""
        for name, number in cells.valid.items():
            cell, verdict = record[name]
            if verdict.status is Status.NEW:
                record[name] = cell, corrected_to(cell, self._members[name].values[number], KNOWN)


def _misfit(record: Record, name: str, suggestion: str | None) -> None:
    """Flag a member that fits no row. `alone` is the verdict of its own domain."""
    cell, alone = record[name]
    if alone.status is Status.INVALID:  # its own reason says more
        verdict = alone._replace(suggestion=suggestion or alone.suggestion)
    elif suggestion is None:
        verdict = Verdict(cell, Status.INVALID, 1, MISFIT, alone.suggestion, None, Step.COMPOSITE)
    else:
        chance = _SUGGESTED_CONFIDENCE
        verdict = Verdict(cell, Status.SUGGESTED, chance, MISFIT, suggestion, None, Step.COMPOSITE)
    record[name] = cell, verdict
