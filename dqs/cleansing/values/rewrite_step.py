"""The first step of cleansing in a domain that has rewrites.

A rewritten text takes the other steps in the place of its cell, and the verdict on that text is
then turned into one on the cell.
"""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from dqs.cleansing.values.lexicon import Lexicon
from dqs.cleansing.values.rewriter import Rewriter, Rewritten
from dqs.cleansing.verdict import Status, Step, Verdict
from dqs.knowledge.records import Rewrite
from dqs.reasons import Reason, ReasonCode
from dqs.text.tidying import tidy
from dqs.valuetypes.protocol import ValueType

# Takes texts through the steps after the rewrites. Its flags are `had_type` and `guessing`.
LaterSteps: TypeAlias = Callable[[Sequence[str | None], bool, bool], list[Verdict]]

_PASSED_RULES = Reason(ReasonCode.PASSED_RULES)
# Nothing says whether the first pass or the second gives what the steward meant.
_CONFIDENCE_IF_UNSETTLED = 0.5


class RewriteStep:
    """Rewrites a domain's cells, and holds back a correction that cleansing again would change."""

    def __init__(
        self, rewrites: Sequence[Rewrite], lexicon: Lexicon, value_type: ValueType
    ) -> None:
        self.has_rewrites = bool(rewrites)
        self._rewriter = Rewriter(rewrites)
        self._lexicon = lexicon
        self._value_type = value_type

    def judge(
        self, cells: Sequence[str | None], later_steps: LaterSteps, had_type: bool, guessing: bool
    ) -> list[Verdict]:
        """Return a verdict for each cell."""
        changes = self.changes(cells, had_type)
        verdicts = later_steps(_with_changes(cells, changes), had_type, guessing)
        for position, change in changes.items():
            verdicts[position] = _verdict_on_cell(cells[position] or "", change, verdicts[position])
        for position, name in self._unsettled(verdicts, later_steps).items():
            verdicts[position] = Verdict.suggested(
                cells[position],
                Reason(ReasonCode.REWRITE_DOES_NOT_SETTLE, (name,)),
                step=Step.REWRITE,
                suggestion=verdicts[position].output,
                confidence=_CONFIDENCE_IF_UNSETTLED,
            )
        return verdicts

    def changes(self, cells: Sequence[str | None], had_type: bool = False) -> dict[int, Rewritten]:
        """Return what the rewrites make of each cell that they change, under its position."""
        if not (self.has_rewrites and cells):
            return {}
        texts = [tidy(cell or "") for cell in cells]
        return {
            position: change
            for position, change in self._rewriter.rewrite(texts).items()
            if not self._is_exempt(cells[position] or "", texts[position], had_type)
        }

    def texts(self, cells: Sequence[str], had_type: bool = False) -> list[str]:
        """Return each cell as the later steps see it: rewritten, or else as it is."""
        return [text or "" for text in _with_changes(cells, self.changes(cells, had_type))]

    def _is_exempt(self, cell: str, tidied: str, had_type: bool) -> bool:
        """Rewrites leave blanks, stored values, and a source's own numbers and dates alone.

        A rewrite that drops the period of `1.234,50` must not turn the number 12.5 into 125.
        """
        if not tidied:
            return True
        if self._lexicon.values and self._is_surely_stored(cell, tidied):
            return True
        if had_type and self._value_type.kind.keeps_typed_cells:
            return not self._value_type.read(tidied, had_type).fault
        return False

    def _is_surely_stored(self, cell: str, tidied: str) -> bool:
        """Whether the cell is a stored value. `No` only may be `NO`, so a rewrite can settle it."""
        value = self._lexicon.exact(cell) or self._lexicon.exact(tidied)
        return value is not None and not self._lexicon.may_be_a_word(cell, value)

    def _unsettled(self, verdicts: list[Verdict], later_steps: LaterSteps) -> dict[int, str]:
        """Find the corrections that a second pass would not keep, each with the rewrite to blame.

        A rewrite may touch an output and do no harm: one strips ` kg`, and the format puts it back.
        """
        outputs = [
            verdict.output if verdict.status is Status.CORRECTED else None for verdict in verdicts
        ]
        distinct = [output for output in dict.fromkeys(outputs) if output]
        changes = self.changes(distinct)
        second_verdicts = later_steps([change.text for change in changes.values()], False, False)
        name_by_output: dict[str | None, str] = {}
        for (position, change), second in zip(changes.items(), second_verdicts, strict=True):
            is_accepted = second.status in (Status.CORRECT, Status.CORRECTED)
            if not (is_accepted and second.output == distinct[position]):
                name_by_output[distinct[position]] = change.names[0]
        return {
            position: name_by_output[output]
            for position, output in enumerate(outputs)
            if output in name_by_output
        }


def _with_changes(cells: Sequence[str | None], changes: dict[int, Rewritten]) -> list[str | None]:
    texts = list(cells)
    for position, change in changes.items():
        if change.text is not None:
            texts[position] = change.text
    return texts


def _verdict_on_cell(cell: str, change: Rewritten, on_text: Verdict) -> Verdict:
    """Turn the verdict on a rewritten text into one on its cell. Only a correction changes it."""
    step, canonical = on_text.step, on_text.canonical
    if change.text is None:
        reason = Reason(ReasonCode.REWRITE_TOO_LONG, change.names[-1:])
        return Verdict.invalid(cell, reason, step=Step.REWRITE)
    if on_text.status is Status.NEW:
        written = on_text.suggestion or change.text
        suggestion = None if written == cell.strip() else written
        return Verdict.new(cell, suggestion=suggestion, canonical=canonical)
    if on_text.status in (Status.SUGGESTED, Status.INVALID):
        return on_text._replace(output=cell)
    if on_text.output == cell:
        return Verdict.correct(cell, _PASSED_RULES, step=step, canonical=canonical)
    if step is Step.GUESS:
        return on_text  # that it is a guess matters more to a reader than the rewrite
    reason = Reason(ReasonCode.CORRECTED_BY_REWRITE, change.names)
    return Verdict.corrected(on_text.output, reason, step=step, canonical=canonical)
