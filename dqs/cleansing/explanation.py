"""Explaining a verdict to a user: what each step of cleansing found, and the nearest values."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from dqs.cleansing.composites.judge import CompositeJudge
from dqs.cleansing.guessing.guesser import Guess
from dqs.cleansing.guessing.model import AUTO_CORRECT
from dqs.cleansing.values.judge import Judge, is_refused
from dqs.cleansing.verdict import Status, Step, Verdict
from dqs.errors import quoted
from dqs.messages import Message, Option
from dqs.reasons import ReasonCode
from dqs.text.mojibake import repaired
from dqs.text.tidying import tidy

_MOST_CANDIDATES = 5
_FINDING_BY_UNKNOWN = {
    "new": "The list is open, so the value is New.",
    "invalid": "The list is complete, so the value is Invalid.",
    "correct": "The domain has no list to be in, so the value passes.",
}


class Candidate(NamedTuple):
    """A stored value near the cell. `output` is what would be written for it, if anything."""

    value: str
    output: str | None
    confidence: float


@dataclass(frozen=True)
class Explanation:
    """A verdict in words, and how it was reached.

    `steps` has a finding for each step that was tried, or for each member of a composite domain.
    A finding that names an option is a `Message`, which each face words in its own way.
    """

    source: str | None
    output: str | None
    status: Status
    confidence: float
    reason: str
    suggestion: str | None
    steps: dict[str, str]
    candidates: list[Candidate]

    def reworded(self, word: Callable[[str], str]) -> "Explanation":
        """Return the explanation with its findings in the words of one face."""
        return replace(self, steps={step: word(finding) for step, finding in self.steps.items()})


def explain(judge: Judge | CompositeJudge, cell: str | None, had_type: bool = False) -> Explanation:
    """Judge one cell and explain the verdict. `had_type` says that it was a number or a date."""
    if isinstance(judge, CompositeJudge):
        return _explain_parts(judge, cell)
    [verdict] = judge.judge([cell], had_type)
    [text] = judge.rewrites.texts([cell or ""], had_type)
    tidied = tidy(text)
    replaced = judge.terms.replace(tidied)
    steps = _steps_tried(judge, text, verdict)
    guesses = []
    if Step.GUESS in steps and judge.guesses:
        guesses = judge.nearest(replaced, _MOST_CANDIDATES)
    findings = {
        Step.REWRITE: _rewrite_finding(judge, cell, had_type, verdict),
        Step.BLANK: "No." if tidied else "Yes.",
        Step.STORED: _stored_finding(judge, text, tidied),
        Step.ENCODING: _encoding_finding(judge, text),
        Step.LOOSE: _loose_finding(judge, tidied),
        Step.RELATION: _relation_finding(tidied, replaced),
        Step.GUESS: _guess_finding(judge, tidied, verdict, guesses),
        Step.RULES: _rules_finding(judge, replaced, had_type, verdict),
        Step.UNKNOWN: _FINDING_BY_UNKNOWN[judge.unknown],
    }
    candidates = [_candidate(judge, guess) for guess in guesses]
    return _explanation(cell, verdict, {step.value: findings[step] for step in steps}, candidates)


def headline(cell: str | None, verdict: Verdict | Explanation) -> str:
    """Sum a verdict up in one line: `'tn' -> 'TN': Corrected, confidence 1, Standardized`."""
    change = f" -> {verdict.output!r}" if verdict.output != cell else ""
    advice = "" if verdict.suggestion is None else f"; suggests {verdict.suggestion!r}"
    outcome = f"{verdict.status}, confidence {verdict.confidence:g}, {verdict.reason}"
    return f"{cell!r}{change}: {outcome}{advice}"


def _explain_parts(judge: CompositeJudge, cell: str | None) -> Explanation:
    [(verdict_on_whole, record)] = judge.judge([cell])
    findings = {
        member: "No part." if part is None else headline(part, verdict)
        for member, (part, verdict) in record.items()
    }
    return _explanation(cell, verdict_on_whole, findings, [])


def _explanation(
    cell: str | None, verdict: Verdict, steps: dict[str, str], candidates: list[Candidate]
) -> Explanation:
    return Explanation(
        source=cell,
        output=verdict.output,
        status=verdict.status,
        confidence=float(verdict.confidence),
        reason=str(verdict.reason),
        suggestion=verdict.suggestion,
        steps=steps,
        candidates=candidates,
    )


def _steps_tried(judge: Judge, cell: str, verdict: Verdict) -> list[Step]:
    """The steps up to the one that decided, without those that had nothing to look at."""
    steps = list(Step)
    steps = steps[: steps.index(verdict.step) + 1]
    if verdict.step is not Step.ENCODING and repaired(cell) == cell:
        steps = [step for step in steps if step is not Step.ENCODING]
    is_present = {Step.REWRITE: judge.rewrites.has_rewrites, Step.RULES: judge.has_checks}
    return [step for step in steps if is_present.get(step, True)]


def _candidate(judge: Judge, guess: Guess) -> Candidate:
    output = None if is_refused(guess) else judge.lexicon.output(guess.value)
    return Candidate(guess.value.text, output, guess.confidence)


def _rewrite_finding(judge: Judge, cell: str | None, had_type: bool, verdict: Verdict) -> str:
    """Name the rewrites that changed the cell, and say why if their result was not used."""
    changes = judge.rewrites.changes([cell], had_type)
    finding = "None applies."
    for text, names in changes.values():
        result = "too long a text" if text is None else quoted(text)
        finding = f"{', then '.join(map(quoted, names))} gives {result}."
    if verdict.reason.code is ReasonCode.REWRITE_DOES_NOT_SETTLE:
        [name] = verdict.reason.details
        output = quoted(verdict.suggestion or "")
        finding += f" {output} is only suggested, since {quoted(name)} would change it next time."
    return finding


def _stored_finding(judge: Judge, cell: str, tidied: str) -> str:
    value = judge.lexicon.exact(cell) or judge.lexicon.exact(tidied)
    if value is None:
        return "No value matches."
    if judge.lexicon.may_be_a_word(cell, value):
        return f"{judge.lexicon.describe(value)}, but the cell may be a word or a name."
    return f"{judge.lexicon.describe(value)}."


def _encoding_finding(judge: Judge, cell: str) -> str:
    if value := judge.lexicon.misread(cell):
        return f"Read as UTF-8, it matches: {judge.lexicon.describe(value)}."
    return f"Read as UTF-8 it is {quoted(repaired(cell))}, which no value matches."


def _loose_finding(judge: Judge, text: str) -> str:
    """What matches without accents and periods, which the finding calls "them"."""
    values = judge.lexicon.loose(text)
    if not values:
        return "No value matches without them."
    if len(values) > 1:
        matching = ", ".join(quoted(value.text) for value in values)
        return f"Several groups match without them: {matching}."
    [value] = values
    if judge.lexicon.is_doubtful(text, value):
        return f"It matches {quoted(value.text)} without them, but can mean something else."
    return f"It matches without them: {judge.lexicon.describe(value)}."


def _relation_finding(tidied: str, replaced: str) -> str:
    return "None applies." if replaced == tidied else f"They give {quoted(replaced)}."


def _guess_finding(judge: Judge, text: str, verdict: Verdict, guesses: list[Guess]) -> str:
    if not judge.guesses:
        return "This domain does not guess."
    if not guesses:
        return "No stored value is near."
    best = guesses[0]
    sentences = [f"The nearest is {quoted(best.value.text)}, with confidence {best.confidence:g}."]
    for sentence in best.summary, _fate_of_guess(judge, text, verdict, best), best.veto:
        if sentence:
            sentences += [" ", sentence]
    return Message(*sentences)


def _fate_of_guess(judge: Judge, text: str, verdict: Verdict, guess: Guess) -> str:
    """Say whether the best guess was applied, suggested or dropped, and why."""
    threshold = judge.threshold(guess)
    auto_correct = Option("auto_correct")
    if is_refused(guess):
        return f"Not used: {judge.lexicon.describe(guess.value)}."
    if judge.is_rejected(text, guess):
        return "Not used: that guess was rejected in review."
    if verdict.status is Status.CORRECTED:
        return Message("Applied: that reaches ", auto_correct, f" ({threshold:g}).")
    if verdict.suggestion != judge.lexicon.written_for(text, judge.lexicon.output(guess.value)):
        return Message("Not suggested: that is under ", Option("suggest"), f" ({judge.suggest:g}).")
    if guess.veto:
        return "Suggested only."
    if judge.auto_correct is None and threshold > AUTO_CORRECT:
        cause = "Suggested only: in a list of names, where real ones lie close together,"
        return Message(f"{cause} a guess needs {threshold:g} (", auto_correct, ").")
    return Message("Suggested only: that is under ", auto_correct, f" ({threshold:g}).")


def _rules_finding(judge: Judge, text: str, had_type: bool, verdict: Verdict) -> str:
    if verdict.step is not Step.RULES:
        if verdict.canonical:
            return f"It reads as {verdict.canonical}, and fails no rule."
        return "None fails."
    if rule_text := judge.rules.text_by_reason.get(verdict.reason):
        return f"{verdict.reason}: {rule_text}"
    if option := judge.value_type.read(text, had_type).deciding_option:
        return Message(f"{verdict.reason}. The domain's ", Option(option), " would decide.")
    return f"{verdict.reason}."
