"""Clustering a column's spellings: a common one leads, and rare near ones are its errors."""

from collections import Counter
from collections.abc import Mapping
from itertools import groupby
from math import exp, log
from operator import itemgetter
from typing import NamedTuple

from rapidfuzz.distance import OSA

from dqs.cleansing.guessing.far import FarIndex
from dqs.cleansing.guessing.forms import folded
from dqs.cleansing.guessing.guesser import LONGEST_GUESSED, Guesser
from dqs.cleansing.guessing.near import NearIndex
from dqs.cleansing.guessing.slips import may_be_slips
from dqs.cleansing.judge import Judge
from dqs.cleansing.lexicon import Lexicon
from dqs.cleansing.verdict import Status, Step
from dqs.knowledge.candidates import Action, Proposal
from dqs.knowledge.records import Domain, Kind, Value
from dqs.text.keys import key

# Set by judgement, and checked on the hospital table and the benchmark's generated column.
_LEAST_RATIO = 3  # how many times as common a value must be as its error
_USUAL_SHARE = 0.01  # of a value's cells, what one misspelling seldom exceeds
_EDITS_PER_LETTER = 0.35
_SHORTEST_FAR = 9
_CANDIDATES = 5
_ROUNDS = 3


class Profile(NamedTuple):
    rows: int
    blank: int
    distinct: int
    known: int
    new_values: int
    errors: int


def discover(cells: Mapping[str, int], blank: int, judge: Judge) -> tuple[Profile, list[Proposal]]:
    """`cells` counts each spelling that is not blank."""
    known: Counter[str] = Counter()
    spellings: dict[str, Counter[str]] = {}
    for (cell, count), verdict in zip(
        cells.items(), judge.judge(list(cells), guessing=False), strict=True
    ):
        if verdict.step is Step.UNKNOWN:
            text = (verdict.suggestion or verdict.output or cell).strip()
            same = key(text, True) if judge.settings.case_sensitive else folded(text)
            spellings.setdefault(same, Counter())[text] += count
        elif verdict.step is not Step.RULES:
            known[
                verdict.output if verdict.output and verdict.status is not Status.INVALID else ""
            ] += count
    # Among equally common spellings, one with accents or in mixed case says the most.
    counts = {
        max(
            own, key=lambda t: (own[t], not t.isascii(), not (t.isupper() or t.islower()), t)
        ): own.total()
        for own in spellings.values()
    }
    errors = {}
    if judge.settings.guess and not judge.is_typed:
        errors = _errors(counts, {text: n for text, n in known.items() if text})
        errors |= _stored_guesses(
            judge, {t: n for t, n in counts.items() if t not in errors}, known
        )
    proposals = [
        Proposal(judge.name, text, count, Action.ERROR, *errors[text])
        if text in errors
        else Proposal(judge.name, text, count, confidence=round(min(count / (count + 1), 0.999), 3))
        for text, count in counts.items()
    ]
    rows = sum(cells.values()) + blank
    return Profile(
        rows, blank, len(cells), known.total(), len(counts) - len(errors), len(errors)
    ), proposals


def _stored_guesses(
    judge: Judge, counts: Mapping[str, int], known: Counter[str]
) -> dict[str, tuple[str, float]]:
    """What the domain itself would correct, unless both values are common here."""
    verdicts = zip(counts, judge.judge(list(counts)) if judge.guesses else [], strict=False)
    return {
        text: (verdict.output, verdict.confidence)
        for text, verdict in verdicts
        if verdict.step is Step.GUESS and verdict.status is Status.CORRECTED and verdict.output
        if counts[text] < _LEAST_RATIO or _LEAST_RATIO * counts[text] <= known[verdict.output]
    }


def _errors(counts: Mapping[str, int], known: Mapping[str, int]) -> dict[str, tuple[str, float]]:
    """For each error, its correction and the confidence."""
    everything = {**known, **counts}
    suspects = _suspects(counts, everything)
    errors: dict[str, tuple[str, float]] = {}
    # A suspect that turns out to be a value of its own may have errors too.
    for _ in range(_ROUNDS):
        ready = {text: heads for text, heads in suspects.items() if not suspects.keys() & heads}
        ready = ready or suspects
        sound = [
            t
            for t, n in everything.items()
            if n >= _LEAST_RATIO and t not in suspects and t not in errors
        ]
        if not (ready and sound):
            break
        domain = Domain("", values=tuple(Value(text, Kind.LEADING) for text in sound))
        found = Guesser(Lexicon(domain), complete=False).spelling_scores(ready)
        for text, scores in found.items():
            odds = {
                h: exp(s + _by_frequency(counts[text], everything[h])) for h, s in scores.items()
            }
            head = max(odds, key=lambda h: (odds[h], h), default=None)
            if head and (chance := odds[head] / (1 + sum(odds.values()))) >= 0.5:
                errors[text] = head, round(min(chance, 0.999), 3)
        suspects = {text: heads for text, heads in suspects.items() if text not in ready}
    return errors


def _by_frequency(count: int, head: int) -> float:
    """What the two counts add to the log odds. Being common in itself counts against a slip."""
    return log(head / count) + 1 - 0.5 * (count - 1) * max(log(count / head / _USUAL_SHARE), 0)


def _suspects(counts: Mapping[str, int], everything: Mapping[str, int]) -> dict[str, list[str]]:
    """For each value, the much commoner ones that it could be a misspelling of."""
    heads = sorted(
        t for t, n in everything.items() if n >= _LEAST_RATIO and len(t) <= LONGEST_GUESSED
    )
    most = max((everything[head] for head in heads), default=0)
    rare = [t for t, n in counts.items() if _LEAST_RATIO * n <= most and len(t) <= LONGEST_GUESSED]
    if not rare:
        return {}
    texts, cells = [folded(head) for head in heads], [folded(text) for text in rare]

    def fitting(at: int, positions: list[int]) -> list[str]:
        commoner = (p for p in positions if everything[heads[p]] >= _LEAST_RATIO * counts[rare[at]])
        return [heads[p] for p in commoner if _is_slip(cells[at], texts[p])]

    def nearest(at: int, own: list[tuple[int, int]]) -> list[str]:
        tiers = ([position for _, position in tier] for _, tier in groupby(own, itemgetter(0)))
        return next(filter(None, (fitting(at, tier) for tier in tiers)), [])

    near = NearIndex(texts).search(cells, _CANDIDATES + 1)
    found = {at: nearest(at, own) for at, own in enumerate(near)}
    # The same three slips or more seldom recur, so only the rarest values are searched for further.
    further = [
        at
        for at, own in found.items()
        if not own
        and len(cells[at]) >= _SHORTEST_FAR
        and counts[rare[at]] <= max(_LEAST_RATIO, most // 1000)
    ]
    far = FarIndex(texts).search([cells[at] for at in further], _CANDIDATES) if further else []
    found |= {at: fitting(at, positions) for at, positions in zip(further, far, strict=True)}
    return {rare[at]: own for at, own in found.items() if own}


def _is_slip(cell: str, value: str) -> bool:
    reach = int(_EDITS_PER_LETTER * max(len(cell), len(value)))
    return 0 < OSA.distance(cell, value, score_cutoff=reach) <= reach and may_be_slips(cell, value)
