"""Turning a column's spellings into proposals: new values, and rare near ones as their errors."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from dqs.cleansing.discovery.misspellings import LEAST_RATIO, Suspicion, suspicions
from dqs.cleansing.guessing.forms import LONGEST_CODE
from dqs.cleansing.guessing.model import SUREST
from dqs.cleansing.values.judge import Judge
from dqs.cleansing.verdict import Status, Step
from dqs.knowledge.candidates import Action, Proposal
from dqs.text.keys import key
from dqs.text.tidying import tidy

# A false error, once approved, rewrites a real value in every later table: even odds won't do.
LEAST_CHANCE = 0.75


class Profile(NamedTuple):
    rows: int
    blank: int
    distinct: int
    known: int
    new_values: int
    errors: int


def proposals_for(
    cells: Mapping[str, int], blank: int, judge: Judge
) -> tuple[Profile, list[Proposal]]:
    """Profile a column and propose what the domain lacks. `cells` counts each spelling."""
    unknown, known = _count_values(cells, judge)
    suspected = {}
    if judge.settings.guess and not judge.is_typed:
        suspected = suspicions(unknown, {text: count for text, count in known.items() if text})
        suspected |= _stored_guesses(judge, unknown, known)
    proposals = [
        _proposal(judge.name, text, count, suspected.get(text)) for text, count in unknown.items()
    ]
    errors = sum(proposal.action is Action.ERROR for proposal in proposals)
    rows = sum(cells.values()) + blank
    return Profile(rows, blank, len(cells), known.total(), len(unknown) - errors, errors), proposals


def _count_values(cells: Mapping[str, int], judge: Judge) -> tuple[dict[str, int], Counter[str]]:
    """Count the unknown values, each under its best spelling, and the known ones by their output.

    Known values that have no output, such as placeholders, are counted under the empty text.
    """
    known: Counter[str] = Counter()
    spellings: dict[str, Counter[str]] = {}
    verdicts = judge.judge(list(cells), guessing=False)
    for (cell, count), verdict in zip(cells.items(), verdicts, strict=True):
        if verdict.step is Step.UNKNOWN:
            text = tidy(verdict.suggestion or verdict.output or cell)
            spellings.setdefault(_identity(text, judge), Counter())[text] += count
        elif verdict.step is not Step.RULES:
            is_valid = verdict.status is not Status.INVALID
            known[verdict.output if verdict.output and is_valid else ""] += count
    return {_best_spelling(counts): counts.total() for counts in spellings.values()}, known


def _identity(text: str, judge: Judge) -> str:
    """What the spellings of one value share. A code keeps its periods: `S.A.` may not be `SA`."""
    loose = judge.lexicon.loose_key(text)
    if judge.settings.case_sensitive or len(loose) <= LONGEST_CODE:
        return key(text, judge.settings.case_sensitive)
    return loose


def _best_spelling(counts: Counter[str]) -> str:
    """The commonest. Among equals, one with accents or in mixed case says the most."""

    def merit(text: str) -> tuple[int, bool, bool, str]:
        return counts[text], not text.isascii(), not (text.isupper() or text.islower()), text

    return max(counts, key=merit)


def _stored_guesses(
    judge: Judge, unknown: Mapping[str, int], known: Counter[str]
) -> dict[str, Suspicion]:
    """What the domain itself would correct, unless both values are common here."""
    if not judge.guesses:
        return {}
    return {
        text: Suspicion(verdict.output, verdict.confidence, is_vetoed=False)
        for text, verdict in zip(unknown, judge.judge(list(unknown)), strict=True)
        if verdict.step is Step.GUESS and verdict.status is Status.CORRECTED and verdict.output
        if unknown[text] < LEAST_RATIO or LEAST_RATIO * unknown[text] <= known[verdict.output]
    }


def _proposal(domain: str, text: str, count: int, suspicion: Suspicion | None) -> Proposal:
    """An error if the suspicion is strong, or else a new value, which it counts against."""
    if suspicion and suspicion.chance >= LEAST_CHANCE and not suspicion.is_vetoed:
        confidence = min(round(suspicion.chance, 3), SUREST)
        return Proposal(domain, text, count, Action.ERROR, suspicion.correction, confidence)
    confidence = min(count / (count + 1), 1 - suspicion.chance if suspicion else 1)
    # 0 would say that there is no measure, and 1 that a steward had spoken.
    return Proposal(
        domain, text, count, confidence=round(min(max(confidence, 1 - SUREST), SUREST), 3)
    )
