"""Verdicts on values outside a domain's list: whether they pass, and how they are written."""

from collections.abc import Sequence
from typing import NamedTuple

from dqs.cleansing.values.domain_rules import DomainRules
from dqs.cleansing.values.letter_case import recase
from dqs.cleansing.values.listed import Listed
from dqs.cleansing.values.relations import Rewriter
from dqs.cleansing.verdict import RELATION, STANDARDIZED, Status, Step, Verdict
from dqs.knowledge import typed
from dqs.knowledge.records import Domain
from dqs.text.tidying import plain_signs, tidy

_OUTCOME_BY_UNKNOWN = {
    "invalid": (Status.INVALID, 1, "Not in domain"),
    "new": (Status.NEW, 0, "New value"),
    "correct": (Status.CORRECT, 1, "Passed domain rules"),
}


class UnlistedCell(NamedTuple):
    """A cell that no stored value matches. `text` is tidied and after term relations."""

    cell: str
    text: str
    read: typed.Read = typed.Read(None)


class Unlisted:
    """Judges a domain's unlisted cells by its type, its rules, `--unknown` and `--format`."""

    def __init__(
        self, domain: Domain, listed: Listed, rewriter: Rewriter, rules: DomainRules
    ) -> None:
        self._settings, self._unknown = domain.settings, domain.unknown
        self._listed, self._rewriter, self._rules = listed, rewriter, rules
        self._letter_case = domain.settings.format if domain.settings.type == "text" else None

    def check(self, cells: Sequence[UnlistedCell]) -> list[tuple[UnlistedCell, str | None]]:
        """Each cell with its fault. One that passes only in plain signs takes those."""
        checked = list(zip(cells, self._faults(cells), strict=True))
        retyped = {}
        for position, (unlisted, fault) in enumerate(checked):
            if fault and (text := plain_signs(unlisted.text)) != unlisted.text:
                text = self._rewriter.rewrite(tidy(text))
                if not self._listed.look_up(text, text):
                    retyped[position] = unlisted._replace(text=text)
        for position, fault in zip(retyped, self._faults(list(retyped.values())), strict=True):
            if not fault:
                checked[position] = retyped[position], None
        return checked

    def breaking(self, texts: Sequence[str]) -> list[str]:
        """Those of the texts that would fail a rule, were they not stored."""
        cells = [UnlistedCell(text, tidy(text), typed.Read(self._value(text))) for text in texts]
        return [unlisted.cell for unlisted, fault in self.check(cells) if fault]

    def failed(self, unlisted: UnlistedCell, fault: str, suggestion: str | None) -> Verdict:
        """The verdict on a cell with a fault. A doubtful number or date is its own suggestion."""
        if unlisted.read.fault and unlisted.read.value is not None:
            suggestion = typed.write(unlisted.read.value, self._settings)
        return Verdict(unlisted.cell, Status.INVALID, 1, fault, suggestion, None, Step.RULES)

    def passed(self, unlisted: UnlistedCell) -> Verdict:
        """The verdict on a cell without a fault, with what the domain would write for it."""
        cell, text, (value, _) = unlisted
        verdict = self.as_it_stands(cell)
        if self._unknown == "invalid":
            return verdict
        if value is None:
            written = self._formatted(cell, text)
        elif in_layout := typed.write(value, self._settings):
            written, verdict = in_layout, verdict._replace(plain=typed.plainly(value))
        else:
            return Verdict(cell, Status.INVALID, 1, typed.MISFIT, None, None, Step.RULES)
        if self._unknown == "new":
            return verdict if written == cell.strip() else verdict._replace(suggestion=written)
        if written == cell:
            return verdict
        reason = RELATION if self._owes_to_relations(cell, text, written) else STANDARDIZED
        return verdict._replace(output=written, status=Status.CORRECTED, reason=reason)

    def as_it_stands(self, cell: str) -> Verdict:
        """The verdict on a cell that has no fault and needs no change."""
        status, confidence, reason = _OUTCOME_BY_UNKNOWN[self._unknown]
        return Verdict(cell, status, confidence, reason, None, None, Step.UNKNOWN)

    def _faults(self, cells: Sequence[UnlistedCell]) -> list[str | None]:
        return self._rules.faults([cell.text for cell in cells], [cell.read for cell in cells])

    def _value(self, stored_text: str) -> typed.Typed | None:
        if self._settings.type == "text":
            return None
        return typed.read(stored_text, self._settings, plain=True).value

    def _owes_to_relations(self, cell: str, text: str, written: str) -> bool:
        """Whether a term relation changed the cell, and not just tidying or the format."""
        if not self._rewriter.has_terms:
            return False
        tidied = tidy(cell)
        return text not in (tidied, plain_signs(tidied)) and written != self._recased(tidied)

    def _formatted(self, cell: str, text: str) -> str:
        """The text in the domain's letter case, unless cleansing that again would change it."""
        if not self._letter_case:
            return text
        result = self._recased(text)
        if self._letter_case == "title" and self._rewriter.has_terms:
            # A replacement has a case of its own, and must not make the cell's look mixed.
            source = tidy(cell) if text == self._rewriter.rewrite(tidy(cell)) else text
            result = self._recased(self._rewriter.rewrite(self._recased(source)))
        again = self._rewriter.rewrite(result)
        stored = self._listed.look_up(result, result) or self._listed.look_up(result, again)
        cleansed_again = stored.output if stored else self._recased(again)
        return result if cleansed_again == result else text

    def _recased(self, text: str) -> str:
        if not self._letter_case:
            return text
        return recase(text, self._letter_case, self._settings.locale)
