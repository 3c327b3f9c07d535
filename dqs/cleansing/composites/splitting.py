"""Splitting one text among the members of a composite domain, in their order.

A text is cut into *pieces* at its delimiter or its spaces. A *run* is one or more pieces in a row.
Each member has a *claim* on each run, and the split with the greatest sum of claims is chosen.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import combinations_with_replacement
from math import inf
from typing import NamedTuple, TypeAlias

from dqs.cleansing.values.judge import Judge
from dqs.cleansing.verdict import Status, Step, Verdict

MOST_PIECES = 24

# A member's claim on each piece of a run, by what it makes of the run.
_CLAIM_ON_STORED_VALUE = 1
_CLAIM_ON_VALUE_THAT_PASSES = 0.9
_CLAIM_ON_SURE_GUESS = 0.8
_NO_CLAIM = 0
_CLAIM_ON_FAULTY_VALUE = -0.2
# A run that nobody claims is better given to a member than not, but seldom spans a comma.
_BONUS_FOR_HAVING_A_PART = 0.01
_PENALTY_FOR_A_COMMA = 0.3
_DIGITS_OF_A_SCORE = 6  # so that an error of rounding breaks no tie


class Span(NamedTuple):
    """Where a part of a text starts and ends."""

    start: int
    end: int


# For each member, where its part of a text is, or None if it has no part.
Split: TypeAlias = list[Span | None]
_Claims: TypeAlias = dict[str, float]  # those of one member, by run


def split(
    texts: Sequence[str], members: Mapping[str, Judge], delimiter: str | None
) -> list[Split | None]:
    """Return the split of each text, or None for a text that has too many pieces."""
    pieces_by_text = {text: _pieces(text, delimiter) for text in texts}
    is_delimited = bool(delimiter and not delimiter.isspace())
    splits: dict[str, Split] = {}
    unsettled = []
    for text, pieces in pieces_by_text.items():
        if is_delimited and len(pieces) == len(members):
            splits[text] = list(pieces)
        elif len(pieces) <= MOST_PIECES:
            unsettled.append(text)
    # Guessing is slow, so it helps only with the texts that known values and rules leave in doubt.
    for guessing in False, True:
        runs = sorted({run for text in unsettled for run in _runs(text, pieces_by_text[text])})
        claims = [_claims(judge, runs, guessing) for judge in members.values()]
        for text in unsettled:
            splits[text] = _best_split(text, pieces_by_text[text], claims)
        unsettled = [text for text in unsettled if _has_unclaimed_part(text, splits[text], claims)]
    return [splits.get(text) for text in texts]


def _pieces(text: str, delimiter: str | None) -> list[Span]:
    """Cut a text at the delimiter, or at spaces and commas if there is none."""
    if delimiter is None or delimiter.isspace():
        piece_pattern = r"[^\s,，]+" if delimiter is None else r"\S+"
        return [Span(*match.span()) for match in re.finditer(piece_pattern, text)]
    spans = []
    position = 0
    for piece in text.split(delimiter):
        start = position + len(piece) - len(piece.lstrip())
        spans.append(Span(start, start + len(piece.strip())))
        position += len(piece) + len(delimiter)
    return spans


def _runs(text: str, pieces: list[Span]) -> list[str]:
    pairs = combinations_with_replacement(pieces, 2)
    return [text[first.start : last.end] for first, last in pairs]


def _claims(judge: Judge, runs: list[str], guessing: bool) -> _Claims:
    verdicts = judge.judge(runs, guessing=guessing)
    return {run: _claim(judge, verdict) for run, verdict in zip(runs, verdicts, strict=True)}


def _claim(judge: Judge, verdict: Verdict) -> float:
    if verdict.step in (Step.STORED, Step.LOOSE, Step.RELATION):
        return _CLAIM_ON_STORED_VALUE
    if verdict.status is Status.CORRECTED and verdict.step is Step.GUESS:
        return _CLAIM_ON_SURE_GUESS
    if verdict.step is Step.RULES and verdict.status is Status.INVALID:
        return _CLAIM_ON_FAULTY_VALUE
    if judge.has_checks and verdict.status is not Status.INVALID:
        return _CLAIM_ON_VALUE_THAT_PASSES
    return _NO_CLAIM


def _has_unclaimed_part(text: str, spans: Split, claims: list[_Claims]) -> bool:
    return any(
        span and claims_of_member[text[span.start : span.end]] <= _NO_CLAIM
        for span, claims_of_member in zip(spans, claims, strict=True)
    )


def _best_split(text: str, pieces: list[Span], claims: list[_Claims]) -> Split:
    """Find the split that has the highest score, by dynamic programming."""

    @cache
    def best_from(first_piece: int, member: int) -> tuple[float, tuple[Span | None, ...]]:
        """The best score and spans for the pieces from this one on, and the members likewise."""
        if member == len(claims):
            return (0 if first_piece == len(pieces) else -inf), ()
        best_score, later_spans = best_from(first_piece, member + 1)
        best_span = None
        # On a tie the longer run wins, so spare words go to the earlier member.
        for end in range(first_piece + 1, len(pieces) + 1):
            start_of_run, end_of_run = pieces[first_piece].start, pieces[end - 1].end
            run = text[start_of_run:end_of_run]
            later_score, spans = best_from(end, member + 1)
            score = _score(run, end - first_piece, claims[member][run]) + later_score
            score = round(score, _DIGITS_OF_A_SCORE)
            if score >= best_score:
                best_score = score
                best_span = start_of_run, end_of_run
                later_spans = spans
        return best_score, (Span(*best_span) if best_span else None, *later_spans)

    _, spans = best_from(0, 0)
    return list(spans)


def _score(run: str, piece_count: int, claim: float) -> float:
    if claim > _NO_CLAIM:
        return claim * piece_count
    return claim + _BONUS_FOR_HAVING_A_PART - _PENALTY_FOR_A_COMMA * run.count(",")
