"""Verdicts on values outside a domain's list: whether they pass, and how they are written."""

from collections.abc import Sequence
from typing import NamedTuple

from dqs.cleansing.values.domain_rules import DomainRules
from dqs.cleansing.values.letter_case import recase
from dqs.cleansing.values.listed import ListedJudge
from dqs.cleansing.values.relations import TermReplacer
from dqs.cleansing.verdict import Step, Verdict
from dqs.knowledge.records import Domain
from dqs.knowledge.settings import value_type_of
from dqs.reasons import Reason, ReasonCode
from dqs.text.tidying import keyboard_signs, tidy
from dqs.valuetypes.protocol import Reading

_NOT_IN_DOMAIN = Reason(ReasonCode.NOT_IN_DOMAIN)
_PASSED_RULES = Reason(ReasonCode.PASSED_RULES)
_STANDARDIZED = Reason(ReasonCode.STANDARDIZED)
_TERM_RELATION = Reason(ReasonCode.TERM_RELATION)
_DOES_NOT_FIT_FORMAT = Reason(ReasonCode.DOES_NOT_FIT_FORMAT)


class UnlistedCell(NamedTuple):
    """A cell that is none of the stored values.

    `text` is the cell after tidying and term relations. `has_doubtful_match` says that it matches
    a stored value loosely, but can mean something else. `reading` is what the domain's type makes
    of it, and is empty for free text.
    """

    cell: str
    text: str
    has_doubtful_match: bool = False
    reading: Reading = Reading()


class UnlistedJudge:
    """Judges unlisted cells by the domain's type, its rules, its format and its `unknown`."""

    def __init__(
        self, domain: Domain, listed: ListedJudge, terms: TermReplacer, rules: DomainRules
    ) -> None:
        self._unknown = domain.unknown
        self._locale = domain.settings.locale
        self._value_type = value_type_of(domain.settings)
        self._letter_case = domain.settings.format if self._value_type.is_free_text else None
        self._listed = listed
        self._terms = terms
        self._rules = rules

    def check(self, cells: Sequence[UnlistedCell]) -> list[tuple[UnlistedCell, Reason | None]]:
        """Return each cell with its fault, if it has one.

        A cell that passes only with the keyboard's dashes and quotes is returned with those.
        """
        checked = list(zip(cells, self._faults(cells), strict=True))
        retyped = {}
        for position, (unlisted, fault) in enumerate(checked):
            if fault and (text := keyboard_signs(unlisted.text)) != unlisted.text:
                text = self._terms.replace(tidy(text))
                if not self._listed.look_up(text, text):
                    retyped[position] = unlisted._replace(text=text)
        for position, fault in zip(retyped, self._faults(list(retyped.values())), strict=True):
            if not fault:
                checked[position] = retyped[position], None
        return checked

    def breaking(self, stored_texts: Sequence[str]) -> list[str]:
        """Return the stored texts that would fail a rule if they were not stored."""
        cells = []
        for stored_text in stored_texts:
            text = tidy(stored_text)
            value = self._value_type.read(text, had_type=True).likeliest
            cells.append(UnlistedCell(stored_text, text, reading=Reading(value)))
        return [unlisted.cell for unlisted, fault in self.check(cells) if fault]

    def failed(self, unlisted: UnlistedCell, fault: Reason, suggestion: str | None) -> Verdict:
        """Judge a cell that has a fault. What its type suggests outranks a guessed `suggestion`."""
        cell, reading = unlisted.cell, unlisted.reading
        if reading.suggestion is not None:
            suggestion = self._value_type.write(reading.suggestion)
        if reading.confidence is None:
            return Verdict.invalid(cell, fault, step=Step.RULES, suggestion=suggestion)
        return Verdict.suggested(
            cell, fault, step=Step.RULES, suggestion=suggestion, confidence=reading.confidence
        )

    def passed(self, unlisted: UnlistedCell) -> Verdict:
        """Judge a cell that has no fault, and write it as the domain would."""
        cell, value = unlisted.cell, unlisted.reading.value
        if self._unknown == "invalid":
            return self.as_it_stands(cell)
        if value is None:
            written, canonical = self._in_letter_case(cell, unlisted.text), None
        elif in_format := self._value_type.write(value):
            written, canonical = in_format, self._value_type.kind.canonical(value)
        else:
            return Verdict.invalid(cell, _DOES_NOT_FIT_FORMAT, step=Step.RULES)
        if self._unknown == "new":
            suggestion = None if written == cell.strip() else written
            return Verdict.new(cell, suggestion=suggestion, canonical=canonical)
        if written == cell:
            return Verdict.correct(cell, _PASSED_RULES, step=Step.UNKNOWN, canonical=canonical)
        reason = _TERM_RELATION if self._has_replaced_term(unlisted, written) else _STANDARDIZED
        return Verdict.corrected(written, reason, step=Step.UNKNOWN, canonical=canonical)

    def as_it_stands(self, cell: str) -> Verdict:
        """Judge a cell that has no fault and needs no change."""
        if self._unknown == "invalid":
            return Verdict.invalid(cell, _NOT_IN_DOMAIN, step=Step.UNKNOWN)
        if self._unknown == "new":
            return Verdict.new(cell)
        return Verdict.correct(cell, _PASSED_RULES, step=Step.UNKNOWN)

    def _faults(self, cells: Sequence[UnlistedCell]) -> list[Reason | None]:
        return self._rules.faults([cell.text for cell in cells], [cell.reading for cell in cells])

    def _has_replaced_term(self, unlisted: UnlistedCell, written: str) -> bool:
        """Whether a term relation changed the cell, and not just tidying or the format."""
        if not self._terms.has_terms:
            return False
        tidied = tidy(unlisted.cell)
        if unlisted.text in (tidied, keyboard_signs(tidied)):
            return False
        return written != self._recased(tidied)

    def _in_letter_case(self, cell: str, text: str) -> str:
        """Put the text in the domain's letter case, unless cleansing that again would change it."""
        if not self._letter_case:
            return text
        result = self._recased(text)
        if self._letter_case == "title" and self._terms.has_terms:
            # Only a text in one case gets title case, and a replacement can make the case mixed.
            # So the cell is recased before its terms are replaced.
            source = tidy(cell) if text == self._terms.replace(tidy(cell)) else text
            result = self._recased(self._terms.replace(self._recased(source)))
        replaced = self._terms.replace(result)
        stored = self._listed.look_up(result, result) or self._listed.look_up(result, replaced)
        cleansed_again = stored.output if stored else self._recased(replaced)
        return result if cleansed_again == result else text

    def _recased(self, text: str) -> str:
        if not self._letter_case:
            return text
        return recase(text, self._letter_case, self._locale)
