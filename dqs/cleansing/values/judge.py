"""Judging cells against one domain. A verdict depends on the cell and the domain, nothing else."""

from collections.abc import Sequence
from functools import cached_property
from typing import cast

from dqs.cleansing.guessing.guesser import Guess, Guesser
from dqs.cleansing.guessing.model import AUTO_CORRECT, SUGGEST
from dqs.cleansing.values.domain_rules import DomainRules
from dqs.cleansing.values.lexicon import Lexicon
from dqs.cleansing.values.listed import CONFIDENCE_IN_ONE_OF_TWO_READINGS, ListedJudge
from dqs.cleansing.values.relations import TermReplacer
from dqs.cleansing.values.rewrite_step import RewriteStep
from dqs.cleansing.values.suffixes import suffix_chooser
from dqs.cleansing.values.unlisted import UnlistedCell, UnlistedJudge
from dqs.cleansing.verdict import Status, Step, Verdict
from dqs.knowledge.records import Domain, Kind, Settings, Value
from dqs.knowledge.settings import value_type_of
from dqs.reasons import Reason, ReasonCode
from dqs.text.keys import key
from dqs.text.tidying import tidy
from dqs.valuetypes.protocol import Reading

_MAY_MEAN_SOMETHING_ELSE = "With its periods or accents it can mean something else."
_TERM_RELATION = Reason(ReasonCode.TERM_RELATION)


class Judge:
    """Takes cells through the steps of cleansing for one domain.

    Thresholds that are given here hold for one run, and outrank the domain's own. `date_system` is
    the year from which the source's workbook numbers its days.
    """

    def __init__(
        self,
        domain: Domain,
        auto_correct: float | None = None,
        suggest: float | None = None,
        date_system: int = 1900,
    ) -> None:
        self._arguments = domain, auto_correct, suggest, date_system
        self.name = domain.name
        self.settings = domain.settings
        self.unknown = domain.unknown
        self.value_type = value_type_of(domain.settings, date_system)
        self.lexicon = Lexicon(domain)
        self.rewrites = RewriteStep(domain.rewrites, self.lexicon, self.value_type)
        self.terms = TermReplacer(domain.relations, suffix_chooser(domain.relations))
        self.rules = DomainRules(domain, self.lexicon)
        self._listed = ListedJudge(self.lexicon, domain.settings)
        self.unlisted = UnlistedJudge(domain, self._listed, self.terms, self.rules)
        # A steward rejects a guess for a cell, but the guess is made for its rewritten text.
        rejected_texts = self.rewrites.texts([cell for cell, _ in domain.rejections])
        self._rejections = {
            (key(tidy(text)), self.lexicon.head_key(value))
            for text, (_, value) in zip(rejected_texts, domain.rejections, strict=True)
        }
        # Whether a rule or the type can find fault with a cell.
        self.has_checks = bool(domain.rules) or not self.value_type.is_free_text
        # Whether guessing is allowed, and whether there is also a list to guess from.
        self.may_guess = domain.settings.guess and self.value_type.is_free_text
        self.guesses = self.may_guess and self.unknown != "correct" and bool(domain.values)
        self.auto_correct, self.suggest = _thresholds(
            Settings(auto_correct=auto_correct, suggest=suggest), domain.settings
        )

    def __reduce__(self) -> tuple[object, ...]:
        """Have a worker process build the judge anew, since some types cannot be pickled."""
        return Judge, self._arguments

    @cached_property
    def guesser(self) -> Guesser:
        """The guesser, whose indexes are built only when a cell first needs a guess."""
        return Guesser(self.lexicon, complete=self.unknown == "invalid")

    def judge(
        self, cells: Sequence[str | None], had_type: bool = False, guessing: bool = True
    ) -> list[Verdict]:
        """Return a verdict for each cell.

        `had_type` says that the cells were numbers or dates in the source, so no locale applies.
        """
        if self.rewrites.has_rewrites:
            return self.rewrites.judge(cells, self._judge_texts, had_type, guessing)
        return self._judge_texts(cells, had_type, guessing)

    def nearest(self, text: str, most: int) -> list[Guess]:
        """Return the best guesses at what a tidied text means, the likeliest first."""
        [guesses] = self._guess([text], most)
        if self.lexicon.match(text).is_doubtful:
            return [_only_suggested(guess) for guess in guesses]
        return guesses

    def threshold(self, guess: Guess) -> float:
        """Return the confidence at which a guess is applied: the user's, or else the guesser's."""
        return guess.threshold if self.auto_correct is None else self.auto_correct

    def is_rejected(self, cell: str, guess: Guess) -> bool:
        """Whether a steward has turned this guess down for this cell."""
        if not self._rejections:
            return False
        return (key(tidy(cell)), self.lexicon.head_key(guess.value.text)) in self._rejections

    def _judge_texts(
        self, cells: Sequence[str | None], had_type: bool, guessing: bool
    ) -> list[Verdict]:
        """Take the steps that come after the rewrites."""
        outcomes = [self._look_up(cell, had_type) for cell in cells]
        unlisted = [outcome for outcome in outcomes if type(outcome) is UnlistedCell]
        if not unlisted:
            return cast(list[Verdict], outcomes)
        # Guesses and rules are much quicker on many cells at once than on one at a time.
        later_verdicts = iter(self._judge_unlisted(unlisted, guessing))
        return [
            outcome if type(outcome) is Verdict else next(later_verdicts) for outcome in outcomes
        ]

    def _look_up(self, cell: str | None, had_type: bool) -> Verdict | UnlistedCell:
        """Take the steps that come before guessing. If none decides, the cell is unlisted."""
        if cell is None or not cell.strip():
            return self._listed.blank(cell)
        if value := self.lexicon.exact(cell):
            return self._listed.as_value(cell, value, Step.STORED)
        if not cell.isascii() and (value := self.lexicon.misread(cell)):
            return self._listed.as_value(cell, value, Step.ENCODING)
        tidied = tidy(cell)
        if not tidied:
            return self._listed.only_hidden_characters(cell)
        match = self.lexicon.match(tidied)
        if match.value:
            return self._listed.as_value(cell, match.value, match.step)
        text = self.terms.replace(tidied)
        if text != tidied:
            match = self.lexicon.match(text)
            if match.value:
                verdict = self._listed.as_value(cell, match.value, Step.RELATION)
                return verdict._replace(reason=_TERM_RELATION)
        if self.value_type.is_free_text:
            return UnlistedCell(cell, text, match.is_doubtful)
        reading = self.value_type.read(text, had_type)
        if reading.fault and self._is_overruled(cell, reading):
            reading = Reading(reading.value)
        if not reading.fault and (value := self.lexicon.equal(reading.value)):
            return self._listed.as_value(cell, value, Step.STORED)
        return UnlistedCell(cell, text, reading=reading)

    def _is_overruled(self, cell: str, reading: Reading) -> bool:
        """Whether a value passes although its type suggests another.

        It does if the user wants no such guess, has stored the value, or has rejected the guess.
        """
        if reading.value is None or reading.confidence is None:
            return False
        if not self.settings.guess or reading.confidence < self.suggest:
            return True
        suggestion = self.lexicon.head_key(self.value_type.write(reading.suggestion) or "")
        is_rejected = (key(tidy(cell)), suggestion) in self._rejections
        return is_rejected or self.lexicon.equal(reading.value) is not None

    def _judge_unlisted(self, cells: list[UnlistedCell], guessing: bool) -> list[Verdict]:
        """A sure guess decides first, then a fault, and then a weaker guess."""
        guessed_verdicts: list[Verdict | None] = [None] * len(cells)
        if self.guesses and guessing:
            guesses = self._guess([unlisted.text for unlisted in cells], 1)
            guessed_verdicts = list(map(self._verdict_from_guesses, cells, guesses))
        verdicts = []
        checked_cells = self.unlisted.check(cells)
        for (unlisted, fault), guessed in zip(checked_cells, guessed_verdicts, strict=True):
            if guessed and (guessed.status is Status.CORRECTED or not fault):
                verdicts.append(guessed)
            elif fault:
                suggestion = guessed.suggestion if guessed else None
                verdicts.append(self.unlisted.failed(unlisted, fault, suggestion))
            else:
                verdicts.append(self.unlisted.passed(unlisted))
        return verdicts

    def _guess(self, texts: list[str], most: int) -> list[list[Guess]]:
        """Guess at each text. Digits that a stored code has after its zeros get only that code."""
        all_guesses = self.guesser.guess(texts, most)
        for position, text in enumerate(texts):
            if code := self.lexicon.with_leading_zeros(text):
                all_guesses[position] = [_lost_zeros(code)]
        return all_guesses

    def _verdict_from_guesses(self, unlisted: UnlistedCell, guesses: list[Guess]) -> Verdict | None:
        """Apply or suggest the best guess, or return None if it is too weak or not allowed."""
        if not guesses:
            return None
        guess = _only_suggested(guesses[0]) if unlisted.has_doubtful_match else guesses[0]
        if is_refused(guess) or self.is_rejected(unlisted.cell, guess):
            return None
        output = self.lexicon.written_for(unlisted.cell, self.lexicon.output(guess.value))
        reason = Reason(ReasonCode.SIMILAR, (guess.value.text,))
        confidence = guess.confidence
        if confidence >= self.threshold(guess) and not guess.veto:
            return Verdict.corrected(output, reason, step=Step.GUESS, confidence=confidence)
        if confidence >= self.suggest:
            return Verdict.suggested(
                unlisted.cell, reason, step=Step.GUESS, suggestion=output, confidence=confidence
            )
        return None


def is_refused(guess: Guess) -> bool:
    """Whether the guess is an invalid value or a placeholder, to which no cell is corrected."""
    return guess.value.kind in (Kind.INVALID, Kind.PLACEHOLDER)


def _only_suggested(guess: Guess) -> Guess:
    """Weaken a guess, so that it cannot apply what a loose match has left in doubt."""
    confidence = min(guess.confidence, CONFIDENCE_IN_ONE_OF_TWO_READINGS)
    return guess._replace(confidence=confidence, veto=_MAY_MEAN_SOMETHING_ELSE)


def _lost_zeros(code: Value) -> Guess:
    """Suggest a code for its digits. `44` may be the Bahamas' `044`, or the UK's dialling code."""
    return Guess(
        value=code,
        confidence=CONFIDENCE_IN_ONE_OF_TWO_READINGS,
        summary="It may have lost its leading zeros.",
        veto="Without them it may be a number of another kind.",
        threshold=AUTO_CORRECT,
        score=0,
    )


def _thresholds(of_run: Settings, of_domain: Settings) -> tuple[float | None, float]:
    """Choose the thresholds for applying and for suggesting a guess."""
    auto_correct = of_domain.auto_correct if of_run.auto_correct is None else of_run.auto_correct
    suggest = of_domain.suggest if of_run.suggest is None else of_run.suggest
    return auto_correct, SUGGEST if suggest is None else suggest
