"""Verdicts that need no guess and no rule: on a blank, and on a value that the domain lists."""

from dqs.cleansing.values.lexicon import Lexicon
from dqs.cleansing.verdict import STANDARDIZED, Status, Step, Verdict
from dqs.knowledge.records import Kind, Settings, Value


class Listed:
    """Turns a domain's stored values into verdicts."""

    def __init__(self, lexicon: Lexicon, settings: Settings) -> None:
        self._lexicon, self._settings = lexicon, settings

    def blank(self, cell: str | None) -> Verdict:
        if self._settings.required:
            return Verdict(cell, Status.INVALID, 1, "Value is required", None, None, Step.BLANK)
        return Verdict(cell, Status.CORRECT, 1, "Empty value", None, None, Step.BLANK)

    def emptied(self, cell: str, reason: str, step: Step) -> Verdict:
        """The verdict on a cell that stands for a blank."""
        if self._settings.required:
            return self.blank(cell)._replace(step=step)
        return Verdict("", Status.CORRECTED, 1, reason, None, None, step)

    def look_up(self, cell: str, text: str) -> Verdict | None:
        """The verdict on the cell if this text, which stands for it, is a stored value."""
        if not self._lexicon.values:
            return None
        if value := self._lexicon.exact(text):
            return self.as_value(cell, value, Step.STORED)
        values = self._lexicon.loose(text)
        if len(values) == 1 and not self._lexicon.is_doubtful(text, values[0]):
            return self.as_value(cell, values[0], Step.LOOSE)
        return None

    def as_value(self, cell: str, value: Value, step: Step) -> Verdict:
        """The verdict on a cell that `step` found to be this stored value."""
        if value.kind is Kind.INVALID:
            return Verdict(cell, Status.INVALID, 1, "Known invalid value", None, None, step)
        if value.kind is Kind.PLACEHOLDER:
            return self.emptied(cell, "Placeholder", step)
        output = self._lexicon.output(value)
        plain = None if self._settings.type == "text" else self._lexicon.plain(output)
        if output == cell:
            return Verdict(cell, Status.CORRECT, 1, "Domain value", None, plain, step)
        if value.kind is Kind.ERROR:
            reason = "Known error"
        else:
            reason = STANDARDIZED if output == value.text else "Corrected to leading value"
        return Verdict(output, Status.CORRECTED, 1, reason, None, plain, step)
