"""From a value to its verdict. A verdict depends on the value and the domain, and nothing else."""

from collections.abc import Sequence
from functools import cached_property

from dqs.cleansing.guessing.guesser import Guess, Guesser
from dqs.cleansing.guessing.model import SUGGEST
from dqs.cleansing.values.domain_rules import DomainRules
from dqs.cleansing.values.lexicon import Lexicon
from dqs.cleansing.values.listed import Listed
from dqs.cleansing.values.relations import Rewriter
from dqs.cleansing.values.unlisted import Unlisted, UnlistedCell
from dqs.cleansing.verdict import RELATION, STANDARDIZED, Status, Step, Verdict
from dqs.knowledge import typed
from dqs.knowledge.records import Domain, Kind, Settings
from dqs.text.keys import key
from dqs.text.tidying import tidy

_EITHER_WAY = 0.5  # the confidence in one of two fair readings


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
        self.settings = settings = domain.settings
        self.lexicon = Lexicon(domain)
        self.rewriter = Rewriter(domain.relations)
        self.rules = DomainRules(domain, self.lexicon)
        self._listed = Listed(self.lexicon, settings)
        self.unlisted = Unlisted(domain, self._listed, self.rewriter, self.rules)
        self._rejections = {
            (key(tidy(text)), self.lexicon.head_key(of)) for text, of in domain.rejections
        }
        self.is_typed = settings.type != "text"
        has_list = self.unknown != "correct" and bool(domain.values)
        self.guesses = settings.guess and has_list and not self.is_typed
        run = Settings(auto_correct=auto_correct, suggest=suggest)
        self.auto_correct = settings.auto_correct if run.auto_correct is None else run.auto_correct
        self.suggest = _first(run.suggest, settings.suggest, SUGGEST)

    @cached_property
    def guesser(self) -> Guesser:
        return Guesser(self.lexicon, complete=self.unknown == "invalid")

    def judge(
        self, cells: Sequence[str | None], plain: bool = False, guessing: bool = True
    ) -> list[Verdict]:
        """A verdict for each cell. `plain` cells had a type, so no locale applies to them."""
        verdicts: dict[int, Verdict] = {}
        unlisted: dict[int, UnlistedCell] = {}
        for position, cell in enumerate(cells):
            outcome = self._look_up(cell, plain)
            if isinstance(outcome, Verdict):
                verdicts[position] = outcome
            else:
                unlisted[position] = outcome
        if unlisted:
            rest = self._judge_unlisted(list(unlisted.values()), guessing)
            verdicts.update(zip(unlisted, rest, strict=True))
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

    def _look_up(self, cell: str | None, plain: bool) -> Verdict | UnlistedCell:
        """Take the steps that come before guessing."""
        if cell is None or not cell.strip():
            return self._listed.blank(cell)
        if value := self.lexicon.exact(cell):
            return self._listed.as_value(cell, value, Step.STORED)
        if not (tidied := tidy(cell)):
            return self._listed.emptied(cell, STANDARDIZED, Step.BLANK)
        if verdict := self._listed.look_up(cell, tidied):
            return verdict
        text = self.rewriter.rewrite(tidied)
        if text != tidied and (verdict := self._listed.look_up(cell, text)):
            return verdict._replace(reason=RELATION, step=Step.RELATION)
        if not self.is_typed:
            return UnlistedCell(cell, text)
        read = typed.read(text, self.settings, plain, self._date_system)
        if read.value is not None and not read.fault and (value := self.lexicon.equal(read.value)):
            return self._listed.as_value(cell, value, Step.STORED)
        return UnlistedCell(cell, text, read)

    def _judge_unlisted(self, cells: list[UnlistedCell], guessing: bool) -> list[Verdict]:
        """A sure guess decides, then a fault, then a weaker guess."""
        guesses: list[list[Guess]] = [[]] * len(cells)
        if self.guesses and guessing:
            guesses = self.guess([unlisted.text for unlisted in cells])
        verdicts = []
        for (unlisted, fault), near in zip(self.unlisted.check(cells), guesses, strict=True):
            guessed = self._guessed(unlisted.cell, near[0]) if near else None
            if guessed and (guessed.status is Status.CORRECTED or not fault):
                verdicts.append(guessed)
            elif fault:
                suggestion = guessed.suggestion if guessed else None
                verdicts.append(self.unlisted.failed(unlisted, fault, suggestion))
            else:
                verdicts.append(self.unlisted.passed(unlisted))
        return verdicts

    def _guessed(self, cell: str, guess: Guess) -> Verdict | None:
        if guess.value.kind in (Kind.INVALID, Kind.PLACEHOLDER) or self.is_rejected(cell, guess):
            return None
        output, reason = self.lexicon.output(guess.value), f"Similar to '{guess.value.text}'"
        chance = guess.confidence
        if chance >= self.threshold(guess) and not guess.veto:
            return Verdict(output, Status.CORRECTED, chance, reason, None, None, Step.GUESS)
        if chance >= self.suggest:
            return Verdict(cell, Status.SUGGESTED, chance, reason, output, None, Step.GUESS)
        return None


def _first(*thresholds: float | None) -> float:
    return next(threshold for threshold in thresholds if threshold is not None)
