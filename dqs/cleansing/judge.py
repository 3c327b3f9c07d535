"""From a value to its verdict. A verdict depends on the value and the domain, and nothing else."""

from collections.abc import Sequence
from functools import cached_property

from dqs.cleansing.formats import FORMATS
from dqs.cleansing.guessing.guesser import Guess, Guesser
from dqs.cleansing.guessing.model import AUTO_CORRECT, SUGGEST
from dqs.cleansing.lexicon import Lexicon
from dqs.cleansing.rewriting import Rewriter
from dqs.cleansing.verdict import Status, Step, Verdict
from dqs.knowledge.records import Domain, Kind, Settings, Value

_RELATION = "Term based relation"
_STANDARDIZED = "Standardized"


class Judge:
    """One domain, compiled. Thresholds given here hold for one run and outrank the domain's."""

    def __init__(
        self, domain: Domain, auto_correct: float | None = None, suggest: float | None = None
    ) -> None:
        self.settings = own = domain.settings
        self.unknown = domain.unknown
        self.lexicon = Lexicon(domain)
        self.rewriter = Rewriter(domain.relations)
        self.guesses = own.guess and self.unknown != "correct" and bool(domain.values)
        run = Settings(auto_correct=auto_correct, suggest=suggest)
        self.auto_correct = _first(run.auto_correct, own.auto_correct, AUTO_CORRECT)
        self.suggest = _first(run.suggest, own.suggest, SUGGEST)

    @cached_property
    def guesser(self) -> Guesser:
        return Guesser(self.lexicon, complete=self.unknown == "invalid")

    def judge(self, cells: Sequence[str | None]) -> list[Verdict]:
        """A verdict for each cell. They come in bulk because guessing is faster so."""
        verdicts: dict[int, Verdict] = {}
        unknown: list[tuple[int, str, str]] = []
        for position, cell in enumerate(cells):
            if cell is None or not cell.strip():
                verdicts[position] = self._blank(cell)
            elif verdict := self._stored(cell):
                verdicts[position] = verdict
            else:
                related = self.rewriter.rewrite(cell.strip())
                if verdict := self._related(cell, related):
                    verdicts[position] = verdict
                else:
                    unknown.append((position, cell, related))
        guesses: list[list[Guess]] = [[]] * len(unknown)
        if unknown and self.guesses:
            guesses = self.guesser.guess([related for _, _, related in unknown])
        for (position, cell, related), found in zip(unknown, guesses, strict=True):
            guessed = self._guessed(cell, found[0]) if found else None
            verdicts[position] = guessed or self._unknown(cell, related)
        return [verdicts[position] for position in range(len(cells))]

    def _blank(self, cell: str | None) -> Verdict:
        if self.settings.required:
            return Verdict(cell, Status.INVALID, 1, "Value is required", None, Step.BLANK)
        return Verdict(cell, Status.CORRECT, 1, "Empty value", None, Step.BLANK)

    def _stored(self, cell: str, text: str | None = None) -> Verdict | None:
        if value := self.lexicon.exact(text or cell):
            return self._as_value(cell, value, Step.STORED)
        if len(values := self.lexicon.loose(text or cell)) == 1:
            return self._as_value(cell, values[0], Step.LOOSE)
        return None

    def _related(self, cell: str, related: str) -> Verdict | None:
        verdict = None if related == cell.strip() else self._stored(cell, related)
        return verdict and verdict._replace(reason=_RELATION, step=Step.RELATION)

    def _as_value(self, cell: str, value: Value, step: Step) -> Verdict:
        if value.kind is Kind.INVALID:
            return Verdict(cell, Status.INVALID, 1, "Known invalid value", None, step)
        if value.kind is Kind.PLACEHOLDER:
            if self.settings.required:
                return self._blank(cell)._replace(step=step)
            return Verdict("", Status.CORRECTED, 1, "Placeholder", None, step)
        output = self.lexicon.output(value)
        if output == cell:
            return Verdict(cell, Status.CORRECT, 1, "Domain value", None, step)
        if value.kind is Kind.ERROR:
            reason = "Known error"
        else:
            reason = _STANDARDIZED if output == value.text else "Corrected to leading value"
        return Verdict(output, Status.CORRECTED, 1, reason, None, step)

    def _guessed(self, cell: str, guess: Guess) -> Verdict | None:
        if guess.value.kind in (Kind.INVALID, Kind.PLACEHOLDER):
            return None
        output, reason = self.lexicon.output(guess.value), f"Similar to '{guess.value.text}'"
        if guess.confidence >= self.auto_correct and not guess.veto:
            return Verdict(output, Status.CORRECTED, guess.confidence, reason, None, Step.GUESS)
        if guess.confidence >= self.suggest:
            return Verdict(cell, Status.SUGGESTED, guess.confidence, reason, output, Step.GUESS)
        return None

    def _unknown(self, cell: str, related: str) -> Verdict:
        if self.unknown == "invalid":
            return Verdict(cell, Status.INVALID, 1, "Not in domain", None, Step.UNKNOWN)
        tidy = self._formatted(related)
        if self.unknown == "new":
            suggestion = None if tidy == cell.strip() else tidy
            return Verdict(cell, Status.NEW, 0, "New value", suggestion, Step.UNKNOWN)
        if tidy == cell:
            return Verdict(cell, Status.CORRECT, 1, "Passed domain rules", None, Step.UNKNOWN)
        reason = _STANDARDIZED if tidy == self._formatted(cell.strip()) else _RELATION
        return Verdict(tidy, Status.CORRECTED, 1, reason, None, Step.UNKNOWN)

    def _formatted(self, text: str) -> str:
        """The text in the domain's format, unless cleansing that again would change it."""
        if self.settings.format is None:
            return text
        format = FORMATS[self.settings.format]
        result = format(text)
        again = self.rewriter.rewrite(result)
        stored = self._stored(result) or self._related(result, again)
        return result if (stored.output if stored else format(again)) == result else text


def _first(*thresholds: float | None) -> float:
    return next(threshold for threshold in thresholds if threshold is not None)
