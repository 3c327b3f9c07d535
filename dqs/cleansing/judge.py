"""From a value to its verdict. A verdict depends on the value and the domain, and nothing else."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
import pyarrow as pa

from dqs.cleansing.conditions import Subject, evaluate
from dqs.cleansing.formats import recase
from dqs.cleansing.guessing.guesser import Guess, Guesser
from dqs.cleansing.guessing.model import SUGGEST
from dqs.cleansing.lexicon import Lexicon
from dqs.cleansing.rewriting import Rewriter
from dqs.cleansing.verdict import Status, Step, Verdict
from dqs.knowledge import typed
from dqs.knowledge.records import Domain, Kind, Settings, Value
from dqs.knowledge.rule_language import parse
from dqs.text.keys import key
from dqs.text.tidying import plain_signs, tidy

RELATION = "Term based relation"
STANDARDIZED = "Standardized"

_EITHER_WAY = 0.5  # the confidence in one of two fair readings


class _Unlisted(NamedTuple):
    """A cell that no stored value matches. `text` is tidied and after term relations."""

    position: int
    cell: str
    text: str
    read: typed.Read


class Judge:
    """One domain, compiled. Thresholds given here hold for one run and outrank the domain's.

    `date_system` is the year from which the source's workbook numbers its days.
    """

    def __init__(
        self,
        domain: Domain,
        auto_correct: float | None = None,
        suggest: float | None = None,
        date_system: int = 1900,
    ) -> None:
        self._date_system = date_system
        self.name, self.unknown = domain.name, domain.unknown
        self.settings = own = domain.settings
        self.lexicon = Lexicon(domain)
        self.rewriter = Rewriter(domain.relations)
        self.rules = sorted(domain.rules)
        self._parsed = [parse(rule.text) for rule in self.rules]
        self._rejections = {
            (key(tidy(text)), self.lexicon.head_key(of)) for text, of in domain.rejections
        }
        self.is_typed = own.type != "text"
        listed = self.unknown != "correct" and bool(domain.values)
        self.guesses = own.guess and listed and not self.is_typed
        run = Settings(auto_correct=auto_correct, suggest=suggest)
        self.auto_correct = own.auto_correct if run.auto_correct is None else run.auto_correct
        self.suggest = _first(run.suggest, own.suggest, SUGGEST)

    @cached_property
    def guesser(self) -> Guesser:
        return Guesser(self.lexicon, complete=self.unknown == "invalid")

    def judge(
        self, cells: Sequence[str | None], plain: bool = False, guessing: bool = True
    ) -> list[Verdict]:
        """A verdict for each cell. `plain` cells had a type, so no locale applies to them."""
        verdicts: dict[int, Verdict] = {}
        unlisted = []
        for position, cell in enumerate(cells):
            found = self._listed(position, cell, plain)
            if isinstance(found, Verdict):
                verdicts[position] = found
            else:
                unlisted.append(found)
        if not unlisted:
            return list(verdicts.values())
        guesses: list[list[Guess]] = [[]] * len(unlisted)
        if self.guesses and guessing:
            guesses = self.guess([each.text for each in unlisted])
        for (each, fault), near in zip(self._checked(unlisted), guesses, strict=True):
            rejected = near and self.is_rejected(each.cell, near[0])
            guessed = self._guessed(each.cell, near[0]) if near and not rejected else None
            if fault and not (guessed and guessed.status is Status.CORRECTED):
                guessed = self._failed(each, fault, guessed)
            verdicts[each.position] = guessed or self._unknown(each)
        return [verdicts[position] for position in range(len(cells))]

    def guess(self, texts: Sequence[str], most: int = 1) -> list[list[Guess]]:
        """The guesser's guesses, but no sure one at what the loose match left in doubt."""
        guesses = self.guesser.guess(texts, most)
        for text, near in zip(texts, guesses, strict=True):
            if near and any(self.lexicon.is_doubtful(text, v) for v in self.lexicon.loose(text)):
                veto = "With its periods or accents it can mean something else."
                near[:] = [
                    guess._replace(confidence=min(guess.confidence, _EITHER_WAY), veto=veto)
                    for guess in near
                ]
        return guesses

    def threshold(self, guess: Guess) -> float:
        """The confidence at which a guess is applied: the user's, or the one for its kind."""
        return guess.threshold if self.auto_correct is None else self.auto_correct

    def is_rejected(self, cell: str, guess: Guess) -> bool:
        return (key(tidy(cell)), self.lexicon.head_key(guess.value.text)) in self._rejections

    def subject(self, texts: pa.Array, values: Sequence[object] = ()) -> Subject:
        return Subject(texts, values, self.settings, self.lexicon)

    def failed_rules(self, subject: Subject) -> np.ndarray:
        """For each value, the position of the first rule that it fails, or -1."""
        failed = np.full(len(subject.texts), -1)
        for position, (premise, test) in reversed(list(enumerate(self._parsed))):
            fails = ~np.asarray(evaluate(test, {"": subject}).fill_null(True))
            if premise:
                fails &= np.asarray(evaluate(premise, {"": subject}).fill_null(False))
            failed[fails] = position
        return failed

    def breaking(self, texts: Sequence[str]) -> list[str]:
        """Those of the texts that would fail a rule, were they not stored."""
        values = [typed.read(text, self.settings, True).value for text in texts if self.is_typed]
        reads = [typed.Read(value) for value in values] or [typed.Read(None)] * len(texts)
        unlisted = [_Unlisted(0, t, tidy(t), read) for t, read in zip(texts, reads, strict=True)]
        return [each.cell for each, fault in self._checked(unlisted) if fault]

    def rule_reason(self, position: int) -> str:
        return f"Failed rule '{self.rules[position].name}'"

    def unlisted(self, cell: str) -> Verdict:
        """The verdict on a value that is outside the list, is tidy, and passes the rules."""
        status, confidence, reason = {
            "invalid": (Status.INVALID, 1, "Not in domain"),
            "new": (Status.NEW, 0, "New value"),
            "correct": (Status.CORRECT, 1, "Passed domain rules"),
        }[self.unknown]
        return Verdict(cell, status, confidence, reason, None, None, Step.UNKNOWN)

    def _listed(self, position: int, cell: str | None, plain: bool) -> Verdict | _Unlisted:
        if cell is None or not cell.strip():
            return self._blank(cell)
        if value := self.lexicon.exact(cell):
            return self._as_value(cell, value, Step.STORED)
        if not (tidied := tidy(cell)):
            return self._emptied(cell, STANDARDIZED, Step.BLANK)
        if verdict := self._stored(cell, tidied):
            return verdict
        text = self.rewriter.rewrite(tidied)
        if text != tidied and (verdict := self._stored(cell, text)):
            return verdict._replace(reason=RELATION, step=Step.RELATION)
        if not self.is_typed:
            return _Unlisted(position, cell, text, typed.Read(None))
        read = typed.read(text, self.settings, plain, self._date_system)
        if read.value is not None and not read.fault and (value := self.lexicon.equal(read.value)):
            return self._as_value(cell, value, Step.STORED)
        return _Unlisted(position, cell, text, read)

    def _blank(self, cell: str | None) -> Verdict:
        if self.settings.required:
            return Verdict(cell, Status.INVALID, 1, "Value is required", None, None, Step.BLANK)
        return Verdict(cell, Status.CORRECT, 1, "Empty value", None, None, Step.BLANK)

    def _emptied(self, cell: str, reason: str, step: Step) -> Verdict:
        if self.settings.required:
            return self._blank(cell)._replace(step=step)
        return Verdict("", Status.CORRECTED, 1, reason, None, None, step)

    def _stored(self, cell: str, text: str) -> Verdict | None:
        """The verdict on the cell if this text, which stands for it, is a stored value."""
        if not self.lexicon.values:
            return None
        if value := self.lexicon.exact(text):
            return self._as_value(cell, value, Step.STORED)
        values = self.lexicon.loose(text)
        if len(values) == 1 and not self.lexicon.is_doubtful(text, values[0]):
            return self._as_value(cell, values[0], Step.LOOSE)
        return None

    def _as_value(self, cell: str, value: Value, step: Step) -> Verdict:
        if value.kind is Kind.INVALID:
            return Verdict(cell, Status.INVALID, 1, "Known invalid value", None, None, step)
        if value.kind is Kind.PLACEHOLDER:
            return self._emptied(cell, "Placeholder", step)
        output = self.lexicon.output(value)
        plain = self.lexicon.plain(output) if self.is_typed else None
        if output == cell:
            return Verdict(cell, Status.CORRECT, 1, "Domain value", None, plain, step)
        if value.kind is Kind.ERROR:
            reason = "Known error"
        else:
            reason = STANDARDIZED if output == value.text else "Corrected to leading value"
        return Verdict(output, Status.CORRECTED, 1, reason, None, plain, step)

    def _guessed(self, cell: str, guess: Guess) -> Verdict | None:
        if guess.value.kind in (Kind.INVALID, Kind.PLACEHOLDER):
            return None
        output, reason = self.lexicon.output(guess.value), f"Similar to '{guess.value.text}'"
        chance = guess.confidence
        if chance >= self.threshold(guess) and not guess.veto:
            return Verdict(output, Status.CORRECTED, chance, reason, None, None, Step.GUESS)
        if chance >= self.suggest:
            return Verdict(cell, Status.SUGGESTED, chance, reason, output, None, Step.GUESS)
        return None

    def _checked(self, unlisted: list[_Unlisted]) -> list[tuple[_Unlisted, str | None]]:
        """Each cell with its fault. One that passes only in plain signs takes those."""
        checked = list(zip(unlisted, self._faults(unlisted), strict=True))
        retyped = {}
        for at, (each, fault) in enumerate(checked):
            if fault and (text := plain_signs(each.text)) != each.text:
                text = self.rewriter.rewrite(tidy(text))
                if not self._stored(text, text):
                    retyped[at] = each._replace(text=text)
        for at, fault in zip(retyped, self._faults(list(retyped.values())), strict=True):
            if not fault:
                checked[at] = retyped[at], None
        return checked

    def _faults(self, unlisted: list[_Unlisted]) -> list[str | None]:
        faults = [each.read.fault for each in unlisted]
        if not (self.rules and unlisted):
            return faults
        texts = pa.array([normalize("NFC", each.text) for each in unlisted], pa.string())
        failed = self.failed_rules(self.subject(texts, [each.read.value for each in unlisted]))
        pairs = zip(faults, failed.tolist(), strict=True)
        return [fault or (self.rule_reason(rule) if rule >= 0 else None) for fault, rule in pairs]

    def _failed(self, unlisted: _Unlisted, fault: str, guessed: Verdict | None) -> Verdict:
        suggestion = guessed.suggestion if guessed else None
        if unlisted.read.fault and unlisted.read.value is not None:
            suggestion = typed.write(unlisted.read.value, self.settings)
        return Verdict(unlisted.cell, Status.INVALID, 1, fault, suggestion, None, Step.RULES)

    def _unknown(self, unlisted: _Unlisted) -> Verdict:
        _, cell, text, (value, _) = unlisted
        verdict = self.unlisted(cell)
        if self.unknown == "invalid":
            return verdict
        written = (
            self._formatted(cell, text) if value is None else typed.write(value, self.settings)
        )
        if written is None:
            return Verdict(cell, Status.INVALID, 1, typed.MISFIT, None, None, Step.RULES)
        if value is not None:
            verdict = verdict._replace(plain=typed.plainly(value))
        if self.unknown == "new":
            return verdict if written == cell.strip() else verdict._replace(suggestion=written)
        if written == cell:
            return verdict
        reason = RELATION if self._owes_to_relations(cell, text, written) else STANDARDIZED
        return verdict._replace(output=written, status=Status.CORRECTED, reason=reason)

    def _owes_to_relations(self, cell: str, text: str, written: str) -> bool:
        if not self.rewriter.has_terms:
            return False
        tidied = tidy(cell)
        return text not in (tidied, plain_signs(tidied)) and written != self._recased(tidied)

    def _formatted(self, cell: str, text: str) -> str:
        """The text in the domain's format, unless cleansing that again would change it."""
        if self.is_typed or not self.settings.format:
            return text
        result = self._recased(text)
        if self.settings.format == "title" and self.rewriter.has_terms:
            # A replacement has a case of its own, and must not make the cell's look mixed.
            source = tidy(cell) if text == self.rewriter.rewrite(tidy(cell)) else text
            result = self._recased(self.rewriter.rewrite(self._recased(source)))
        again = self.rewriter.rewrite(result)
        stored = self._stored(result, result) or self._stored(result, again)
        return result if (stored.output if stored else self._recased(again)) == result else text

    def _recased(self, text: str) -> str:
        format = None if self.is_typed else self.settings.format
        return recase(text, format, self.settings.locale) if format else text


def _first(*thresholds: float | None) -> float:
    return next(threshold for threshold in thresholds if threshold is not None)
