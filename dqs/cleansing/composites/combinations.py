"""Holding a record against a composite domain's table of known combinations.

The members whose cells are valid narrow the table down to some rows. Each other member is then
corrected to what those rows have, or is flagged.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from dqs.cleansing.composites.dependencies import Dependencies
from dqs.cleansing.composites.known_values import IN_NO_ROW, KnownValues
from dqs.cleansing.composites.records import CONFIDENCE_IN_A_SUGGESTION, blank_members, is_accepted
from dqs.cleansing.values.judge import Judge
from dqs.cleansing.verdict import Record, Status, Step, Verdict
from dqs.reasons import Reason, ReasonCode

_CORRECTED = Reason(ReasonCode.CORRECTED_BY_COMBINATION)
_FILLED = Reason(ReasonCode.FILLED)
_ONLY_KNOWN_FILLING = Reason(ReasonCode.ONLY_KNOWN_FILLING)
_KNOWN = Reason(ReasonCode.KNOWN_COMBINATION)
_UNKNOWN = Reason(ReasonCode.UNKNOWN_COMBINATION)

# If more than one member in so many is nothing like the row, the record is new and not misspelt.
_MEMBERS_PER_MISMATCH = 3
_STEPS_THAT_LEAVE_DOUBT = Step.RULES, Step.UNKNOWN  # an Invalid from any other step is final


class _Cells(NamedTuple):
    """A record's members that count: the number of each valid one, and the text of each other."""

    valid: dict[str, int]
    doubtful: dict[str, str]


class Combinations:
    """A table of known combinations. `members` has the judge of each of its columns."""

    def __init__(self, rows: Sequence[Sequence[str]], members: Mapping[str, Judge]) -> None:
        columns = zip(*sorted(map(tuple, rows)), strict=True)
        self._members = {
            name: KnownValues(judge, cells)
            for (name, judge), cells in zip(members.items(), columns, strict=True)
        }
        self._all_rows = np.arange(len(rows))
        self._dependencies = Dependencies(self._members)

    def apply(self, record: Record) -> None:
        """Confirm, correct or flag the record's members, changing it in place."""
        cells = self._cells(record)
        if len(cells.valid) + len(cells.doubtful) < 2:
            _flag_if_in_no_row(record, cells)
            return
        rows = self._rows_with(cells.valid)
        if not len(rows):
            self._doubt_guesses(record, cells)
            rows = self._rows_with(cells.valid)
        if len(rows):
            self._settle(record, cells, rows, blamed=None)
        elif blamed := self._member_to_blame(cells):
            del cells.valid[blamed]
            self._settle(record, cells, self._rows_with(cells.valid), blamed)
        else:
            for name in [*cells.valid, *cells.doubtful]:
                _flag(record, name, suggestion=None)

    def fillings(self, record: Record) -> Record:
        """Return a value for each blank member that has the same one in all rows that fit.

        Nothing is filled while another member is in doubt, and no filling is surer than they are.
        The value is only suggested if a row that the table lacks could well have another.
        """
        blanks = blank_members(record)
        if not blanks:
            return {}
        others = [verdict for name, (_, verdict) in record.items() if name not in blanks]
        cells = self._cells(record)
        if cells.doubtful or not cells.valid or not all(map(is_accepted, others)):
            return {}
        rows = self._rows_with(cells.valid)
        confidence = min(verdict.confidence for verdict in others)
        fillings: Record = {}
        for name in blanks:
            numbers = self._members[name].numbers_in(rows)
            if len(numbers) != 1:
                continue
            known = self._members[name].verdicts[numbers[0]]
            if not known.output or known.status is Status.INVALID:
                continue
            cell, _ = record[name]
            if self._dependencies.decide(tuple(cells.valid), name):
                fillings[name] = cell, _as_known_value(cell, known, _FILLED, confidence)
            else:
                fillings[name] = record[name]
                _flag(fillings, name, suggestion=known.output, reason=_ONLY_KNOWN_FILLING)
        return fillings

    def _cells(self, record: Record) -> _Cells:
        """Sort the members into valid and doubtful, and leave out those blank or surely Invalid."""
        cells = _Cells(valid={}, doubtful={})
        for name, member in self._members.items():
            cell, verdict = record[name]
            if verdict.status is Status.INVALID and verdict.step not in _STEPS_THAT_LEAVE_DOUBT:
                continue
            if not (verdict.output or "").strip():
                continue
            if (number := member.number_of(verdict)) is None:
                cells.doubtful[name] = member.text_of(cell)
            else:
                cells.valid[name] = number
        return cells

    def _doubt_guesses(self, record: Record, cells: _Cells) -> None:
        """Count guessed members as doubtful. A guess that fits no row is as weak as its cell."""
        for name in list(cells.valid):
            cell, verdict = record[name]
            if verdict.step is Step.GUESS:
                del cells.valid[name]
                cells.doubtful[name] = self._members[name].text_of(cell)

    def _rows_with(self, valid: Mapping[str, int]) -> np.ndarray:
        """Return the rows that have all these values. The search starts from the rarest."""
        rows_by_member = (self._members[name].rows_with(number) for name, number in valid.items())
        rows = min(rows_by_member, key=len, default=self._all_rows)
        for name, number in valid.items():
            rows = rows[self._members[name].column[rows] == number]
        return rows

    def _member_to_blame(self, cells: _Cells) -> str | None:
        """Find the valid member without which the others fit, if no other is as likely wrong."""
        replacement_counts = {}
        for name in cells.valid:
            rows = self._rows_without(name, cells)
            if len(rows):
                replacement_counts[name] = len(self._members[name].numbers_in(rows))
        suspects = list(replacement_counts)
        in_no_row = [name for name in suspects if cells.valid[name] == IN_NO_ROW]
        with_one_replacement = [name for name in suspects if replacement_counts[name] == 1]
        for names in in_no_row, suspects, with_one_replacement:
            if len(names) == 1:
                return names[0]
        return None

    def _rows_without(self, suspect: str, cells: _Cells) -> np.ndarray:
        """Return the rows that the record fits if this valid member is ignored."""
        others = {name: number for name, number in cells.valid.items() if name != suspect}
        rows = self._rows_with(others)
        for name, text in cells.doubtful.items():
            near_rows = self._members[name].rows_near(text, rows)
            if len(near_rows) or not others:
                rows = near_rows
        return rows

    def _settle(self, record: Record, cells: _Cells, rows: np.ndarray, blamed: str | None) -> None:
        """Correct or flag each member that does not fit the rows which the valid ones leave."""
        near_rows = {
            name: self._members[name].rows_near(text, rows) for name, text in cells.doubtful.items()
        }
        if blamed:
            near_rows[blamed] = rows[:0]  # it is a real value, and so no misspelling of another
        if not near_rows:
            self._confirm_new_values(record, cells)
            return
        mismatched = [name for name, near in near_rows.items() if not len(near)]
        member_count = len(cells.valid) + len(near_rows)
        is_misspelt_record = len(mismatched) * _MEMBERS_PER_MISMATCH <= member_count
        for name, near in near_rows.items():
            member = self._members[name]
            fitting = member.numbers_in(_narrowed_by_others(rows, near_rows, name))
            similar = np.intersect1d(fitting, member.column[near])
            has_one_answer = len(fitting) == len(similar) == 1
            if is_misspelt_record and has_one_answer and self._respell(record, name, similar[0]):
                continue
            likeliest = fitting if len(fitting) == 1 else similar
            if len(likeliest) == 1 and (cells.valid or is_misspelt_record):
                _flag(record, name, suggestion=member.verdicts[likeliest[0]].output)
            else:
                _flag(record, name, suggestion=None)

    def _respell(self, record: Record, name: str, number: int) -> bool:
        """Take a member for a misspelling of this value, and return False if it cannot be one."""
        member = self._members[name]
        cell, _ = record[name]
        chance = member.chance_of_misspelling(member.text_of(cell), number)
        if not chance:
            return False
        known = member.verdicts[number]
        if known.output != cell and chance < (member.judge.auto_correct or 0):
            # This is a guess, so the user's threshold holds it back.
            verdict = Verdict.suggested(
                cell, _UNKNOWN, step=Step.COMPOSITE, suggestion=known.output, confidence=chance
            )
        else:
            verdict = _as_known_value(cell, known, _CORRECTED, chance)
        record[name] = cell, verdict
        return True

    def _confirm_new_values(self, record: Record, cells: _Cells) -> None:
        """In a record that fits a row, a value that its own domain lacks is known after all."""
        for name, number in cells.valid.items():
            cell, verdict = record[name]
            if verdict.status is Status.NEW:
                known = self._members[name].verdicts[number]
                record[name] = cell, _as_known_value(cell, known, _KNOWN)


def _flag_if_in_no_row(record: Record, cells: _Cells) -> None:
    """A record's only value fits no row if no row has it. One that is in doubt already stays so."""
    for name in [*cells.valid, *cells.doubtful]:
        _, verdict = record[name]
        if is_accepted(verdict) and cells.valid.get(name, IN_NO_ROW) == IN_NO_ROW:
            _flag(record, name, suggestion=None)


def _narrowed_by_others(
    rows: np.ndarray, near_rows: Mapping[str, np.ndarray], name: str
) -> np.ndarray:
    """Keep the rows that the other doubtful members are near, as long as that leaves any."""
    for other, near in near_rows.items():
        if other != name and len(near):
            shared = np.intersect1d(rows, near, assume_unique=True)
            if len(shared):
                rows = shared
    return rows


def _as_known_value(
    cell: str | None, known: Verdict, reason: Reason, confidence: float = 1
) -> Verdict:
    """Make the cell a value of the table. That may undo its domain's correction, and so keep it."""
    if known.output == cell:
        return Verdict.correct(cell, reason, step=Step.COMPOSITE, canonical=known.canonical)
    return Verdict.corrected(
        known.output, reason, step=Step.COMPOSITE, confidence=confidence, canonical=known.canonical
    )


def _flag(record: Record, name: str, suggestion: str | None, reason: Reason = _UNKNOWN) -> None:
    """Mark a member that is in doubt: as Suggested if one value would fit, or else as Invalid."""
    cell, earlier = record[name]
    if earlier.status is Status.INVALID:  # its own reason says more
        verdict = earlier._replace(suggestion=suggestion or earlier.suggestion)
    elif suggestion is None:
        verdict = Verdict.invalid(cell, reason, step=Step.COMPOSITE, suggestion=earlier.suggestion)
    else:
        verdict = Verdict.suggested(
            cell,
            reason,
            step=Step.COMPOSITE,
            suggestion=suggestion,
            confidence=CONFIDENCE_IN_A_SUGGESTION,
        )
    record[name] = cell, verdict
