"""Proposing, from a column's cells, the values that a domain lacks and their misspellings."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from dqs.cleansing.discovery.misspellings import LEAST_RATIO, Suspicion, suspicions
from dqs.cleansing.guessing.model import SUREST
from dqs.cleansing.guessing.parsed_text import LONGEST_CODE
from dqs.cleansing.values.judge import Judge
from dqs.cleansing.verdict import Status, Step
from dqs.knowledge.candidates import Action, Proposal
from dqs.text.keys import key
from dqs.text.tidying import tidy

# A false error, once approved, rewrites a real value in every later table: even odds will not do.
LEAST_CHANCE = 0.75


class Profile(NamedTuple):
    """What discovery counted in the columns of one domain."""

    rows: int
    blank: int  # cells
    distinct: int  # spellings
    known: int  # cells that the domain already knows
    new_values: int  # proposals
    errors: int  # proposals


def proposals_for(
    cells: Mapping[str, int], blank: int, judge: Judge
) -> tuple[Profile, list[Proposal]]:
    """Profile a column and propose what the domain lacks. `cells` counts each spelling."""
    unknown, known = _count_values(cells, judge)
    suspected = {}
    if judge.may_guess:
        suspected = suspicions(unknown, {text: count for text, count in known.items() if text})
        suspected |= _corrected_by_domain(judge, unknown, known)
    proposals = [
        _proposal(judge.name, text, count, suspected.get(text)) for text, count in unknown.items()
    ]
    error_count = sum(proposal.action is Action.ERROR for proposal in proposals)
    profile = Profile(
        rows=sum(cells.values()) + blank,
        blank=blank,
        distinct=len(cells),
        known=known.total(),
        new_values=len(unknown) - error_count,
        errors=error_count,
    )
    return profile, proposals


def _count_values(cells: Mapping[str, int], judge: Judge) -> tuple[dict[str, int], Counter[str]]:
    """Count the unknown values, each under its best spelling, and the known ones by their output.

    Known values that have no output, such as placeholders, are counted under the empty text.
    """
    known: Counter[str] = Counter()
    spellings: dict[str, Counter[str]] = {}
    verdicts = judge.judge(list(cells), guessing=False)
    rewritten_cells = judge.rewrites.texts(list(cells))
    for rewritten, count, verdict in zip(rewritten_cells, cells.values(), verdicts, strict=True):
        if verdict.step is Step.UNKNOWN:
            corrected = verdict.output if verdict.status is Status.CORRECTED else None
            text = tidy(verdict.suggestion or corrected or rewritten)
            spellings.setdefault(_identity(text, judge), Counter())[text] += count
        elif verdict.step not in (Step.RULES, Step.REWRITE):
            is_valid = verdict.status is not Status.INVALID
            known[verdict.output if verdict.output and is_valid else ""] += count
    return {_best_spelling(counts): counts.total() for counts in spellings.values()}, known


def _identity(text: str, judge: Judge) -> str:
    """Return the key that the spellings of one value share.

    A code keeps its periods, since `S.A.` may not be `SA`.
    """
    loose = judge.lexicon.loose_key(text)
    if judge.settings.case_sensitive or len(loose) <= LONGEST_CODE:
        return key(text, judge.settings.case_sensitive)
    return loose


def _best_spelling(counts: Counter[str]) -> str:
    """Choose the commonest spelling. Among equals, prefer one with accents, then mixed case."""

    def merit(text: str) -> tuple[int, bool, bool, str]:
        is_mixed_case = not (text.isupper() or text.islower())
        return counts[text], not text.isascii(), is_mixed_case, text

    return max(counts, key=merit)


def _corrected_by_domain(
    judge: Judge, unknown: Mapping[str, int], known: Counter[str]
) -> dict[str, Suspicion]:
    """Find the values that cleansing would correct, unless they are too common to be errors."""
    if not judge.guesses:
        return {}
    suspected = {}
    for text, verdict in zip(unknown, judge.judge(list(unknown)), strict=True):
        if verdict.step is Step.GUESS and verdict.status is Status.CORRECTED and verdict.output:
            count = unknown[text]
            if count < LEAST_RATIO or LEAST_RATIO * count <= known[verdict.output]:
                suspected[text] = Suspicion(verdict.output, verdict.confidence, is_vetoed=False)
    return suspected


def _proposal(domain: str, text: str, count: int, suspicion: Suspicion | None) -> Proposal:
    """Propose an error if the suspicion is strong, and otherwise a new value.

    A weaker suspicion lowers the confidence in the new value.
    """
    if suspicion and suspicion.chance >= LEAST_CHANCE and not suspicion.is_vetoed:
        confidence = min(round(suspicion.chance, 3), SUREST)
        return Proposal(
            domain,
            text,
            count,
            action=Action.ERROR,
            target=suspicion.correction,
            confidence=confidence,
        )
    confidence = count / (count + 1)
    if suspicion:
        confidence = min(confidence, 1 - suspicion.chance)
    # 0 would say that there is no measure, and 1 that a steward had spoken.
    confidence = min(max(confidence, 1 - SUREST), SUREST)
    return Proposal(domain, text, count, confidence=round(confidence, 3))
