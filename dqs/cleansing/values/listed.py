"""Verdicts that need no guess and no rule: on a blank, and on a value that the domain lists."""

from dqs.cleansing.values.lexicon import Lexicon
from dqs.cleansing.verdict import Step, Verdict
from dqs.knowledge.records import Kind, Settings, Value
from dqs.knowledge.settings import value_type_of
from dqs.reasons import Reason, ReasonCode

_EMPTY = Reason(ReasonCode.EMPTY)
_REQUIRED = Reason(ReasonCode.REQUIRED)
_PLACEHOLDER = Reason(ReasonCode.PLACEHOLDER)
_DOMAIN_VALUE = Reason(ReasonCode.DOMAIN_VALUE)
_STANDARDIZED = Reason(ReasonCode.STANDARDIZED)
_SYNONYM = Reason(ReasonCode.SYNONYM)
_KNOWN_ERROR = Reason(ReasonCode.KNOWN_ERROR)
_KNOWN_INVALID = Reason(ReasonCode.KNOWN_INVALID)
_REPAIRED_ENCODING = Reason(ReasonCode.REPAIRED_ENCODING)

CONFIDENCE_IN_ONE_OF_TWO_READINGS = 0.5


class ListedJudge:
    """Gives the verdicts on blanks, and on cells that are one of a domain's stored values."""

    def __init__(self, lexicon: Lexicon, settings: Settings) -> None:
        self._lexicon = lexicon
        self._is_required = settings.required
        self._is_free_text = value_type_of(settings).is_free_text

    def blank(self, cell: str | None) -> Verdict:
        """Judge a cell that is NULL, empty or only white space."""
        if self._is_required:
            return Verdict.invalid(cell, _REQUIRED, step=Step.BLANK)
        return Verdict.correct(cell, _EMPTY, step=Step.BLANK)

    def only_hidden_characters(self, cell: str) -> Verdict:
        """Judge a cell of which tidying leaves nothing."""
        return self._emptied(cell, _STANDARDIZED, Step.BLANK)

    def look_up(self, cell: str, text: str) -> Verdict | None:
        """Judge the cell as the stored value that `text` is, or return None if it is none."""
        match = self._lexicon.match(text)
        return self.as_value(cell, match.value, match.step) if match.value else None

    def as_value(self, cell: str, value: Value, step: Step) -> Verdict:
        """Judge a cell that `step` found to be this stored value."""
        if value.kind is Kind.INVALID:
            return Verdict.invalid(cell, _KNOWN_INVALID, step=step)
        if value.kind is Kind.PLACEHOLDER:
            return self._emptied(cell, _PLACEHOLDER, step)
        stored_output = self._lexicon.output(value)
        output = self._lexicon.written_for(cell, stored_output)
        canonical = None if self._is_free_text else self._lexicon.canonical(output)
        if output == cell:
            return Verdict.correct(cell, _DOMAIN_VALUE, step=step, canonical=canonical)
        if step is Step.ENCODING:
            reason = _REPAIRED_ENCODING
        elif value.kind is Kind.ERROR:
            reason = _KNOWN_ERROR
        elif self._lexicon.may_be_a_word(cell, value):
            return Verdict.suggested(
                cell,
                Reason(ReasonCode.SIMILAR, (value.text,)),
                step=step,
                suggestion=output,
                confidence=CONFIDENCE_IN_ONE_OF_TWO_READINGS,
            )
        elif stored_output == value.text:
            reason = _STANDARDIZED
        else:
            reason = _SYNONYM
        return Verdict.corrected(output, reason, step=step, canonical=canonical)

    def _emptied(self, cell: str, reason: Reason, step: Step) -> Verdict:
        """Judge a cell that stands for a blank."""
        if self._is_required:
            return Verdict.invalid(cell, _REQUIRED, step=step)
        return Verdict.corrected("", reason, step=step)
