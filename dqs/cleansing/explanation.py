"""A verdict in plain words: each step that was tried, and the runners-up."""

from dataclasses import dataclass
from typing import NamedTuple

from dqs.cleansing.composites.judge import CompositeJudge
from dqs.cleansing.guessing.guesser import Guess
from dqs.cleansing.guessing.model import AUTO_CORRECT
from dqs.cleansing.values.judge import Judge
from dqs.cleansing.verdict import Status, Step, Verdict
from dqs.errors import quoted
from dqs.knowledge.records import Kind
from dqs.text.tidying import tidy

_CANDIDATES = 5


class Candidate(NamedTuple):
    value: str
    output: str | None
    confidence: float


@dataclass(frozen=True)
class Explanation:
    source: str | None
    output: str | None
    status: Status
    confidence: float
    reason: str
    suggestion: str | None
    steps: dict[str, str]
    candidates: list[Candidate]


def explain(judge: Judge | CompositeJudge, cell: str | None, plain: bool = False) -> Explanation:
    if isinstance(judge, CompositeJudge):
        [(whole, record)] = judge.judge([cell])
        parts = {
            name: "No part." if part is None else headline(part, v)
            for name, (part, v) in record.items()
        }
        return _explanation(cell, whole, parts, [])
    [verdict] = judge.judge([cell], plain)
    text = tidy(cell or "")
    related = judge.rewriter.rewrite(text)
    tried = list(Step)[: list(Step).index(verdict.step) + 1]
    if not (judge.rules or judge.is_typed):
        tried = [step for step in tried if step is not Step.RULES]
    guessed = Step.GUESS in tried and judge.guesses
    guesses = judge.guess([related], _CANDIDATES)[0] if guessed else []
    stored = judge.lexicon.exact(cell or "") or judge.lexicon.exact(text)
    findings = {
        Step.BLANK: "No." if text else "Yes.",
        Step.STORED: f"{judge.lexicon.describe(stored)}." if stored else "No value matches.",
        Step.LOOSE: _loose(judge, text),
        Step.RELATION: "None applies." if related == text else f"They give {quoted(related)}.",
        Step.GUESS: _guess(judge, text, verdict, guesses),
        Step.RULES: _rules(judge, text, verdict),
        Step.UNKNOWN: {
            "new": "The list is open, so the value is New.",
            "invalid": "The list is complete, so the value is Invalid.",
            "correct": "The domain has no list to be in, so the value passes.",
        }[judge.unknown],
    }
    candidates = [
        Candidate(g.value.text, None if _is_refused(g) else judge.lexicon.output(g.value), g[1])
        for g in guesses
    ]
    return _explanation(cell, verdict, {step.value: findings[step] for step in tried}, candidates)


def headline(cell: str | None, verdict: Verdict | Explanation) -> str:
    change = f" -> {verdict.output!r}" if verdict.output != cell else ""
    advice = "" if verdict.suggestion is None else f"; suggests {verdict.suggestion!r}"
    outcome = f"{verdict.status}, confidence {verdict.confidence:g}, {verdict.reason}"
    return f"{cell!r}{change}: {outcome}{advice}"


def _rules(judge: Judge, text: str, verdict: Verdict) -> str:
    if verdict.step is not Step.RULES:
        return (
            f"It reads as {verdict.plain}, and fails no rule." if verdict.plain else "None fails."
        )
    is_day_number = judge.settings.type == "date" and text.isdecimal()
    if verdict.reason.startswith("Ambiguous") and not (judge.settings.locale or is_day_number):
        return f"{verdict.reason}. The domain's --locale would decide."
    if rule := judge.rules.texts.get(verdict.reason):
        return f"{verdict.reason}: {rule}"
    return f"{verdict.reason}."


def _explanation(
    cell: str | None, verdict: Verdict, steps: dict[str, str], candidates: list[Candidate]
) -> Explanation:
    return Explanation(
        cell,
        verdict.output,
        verdict.status,
        float(verdict.confidence),
        verdict.reason,
        verdict.suggestion,
        steps,
        candidates,
    )


def _is_refused(guess: Guess) -> bool:
    return guess.value.kind in (Kind.INVALID, Kind.PLACEHOLDER)


def _loose(judge: Judge, text: str) -> str:
    values = judge.lexicon.loose(text)
    if len(values) > 1:
        return f"Several groups match without them: {', '.join(quoted(v.text) for v in values)}."
    if values and judge.lexicon.is_doubtful(text, values[0]):
        return f"It matches {quoted(values[0].text)} without them, but can mean something else."
    if values:
        return f"It matches without them: {judge.lexicon.describe(values[0])}."
    return "No value matches without them."


def _guess(judge: Judge, text: str, verdict: Verdict, guesses: list[Guess]) -> str:
    if not judge.guesses:
        return "This domain does not guess."
    if not guesses:
        return "No stored value is near."
    best = guesses[0]
    threshold = judge.threshold(best)
    nearest = f"The nearest is {quoted(best.value.text)}, with confidence {best.confidence:g}."
    if _is_refused(best):
        outcome = f"Not used: {judge.lexicon.describe(best.value)}."
    elif judge.is_rejected(text, best):
        outcome = "Not used: that guess was rejected in review."
    elif verdict.status is Status.CORRECTED:
        outcome = f"Applied: that reaches --auto-correct ({threshold:g})."
    elif verdict.suggestion != judge.lexicon.output(best.value):
        outcome = f"Not suggested: that is under --suggest ({judge.suggest:g})."
    elif best.veto:
        outcome = "Suggested only."
    elif judge.auto_correct is None and threshold > AUTO_CORRECT:
        outcome = (
            "Suggested only: in a list of names, where real ones lie close together, a guess"
            f" needs {threshold:g} (--auto-correct)."
        )
    else:
        outcome = f"Suggested only: that is under --auto-correct ({threshold:g})."
    return " ".join(filter(None, [nearest, best.summary, outcome, best.veto]))
