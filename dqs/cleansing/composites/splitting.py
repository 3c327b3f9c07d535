"""Splitting one text among the members of a composite domain, in their order.

A text is cut into *pieces* at its delimiter or its spaces. A *run* is one or more pieces in a row.
Each member has a *claim* on each run, and the split with the greatest sum of claims is chosen.
If the first member's type can cut a text itself, as that of addresses can, its pieces are used.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain, combinations_with_replacement
from math import inf
from typing import NamedTuple, TypeAlias

from dqs.cleansing.values.judge import Judge
from dqs.cleansing.verdict import STEPS_THAT_FIND_A_VALUE, Status, Step, Verdict
from dqs.valuetypes.protocol import Cut, CuttingType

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
# A type's less likely cut must score this much more than its likeliest, which takes a real claim.
_LEAD_OF_THE_LIKELIEST_CUT = 0.5
_DIGITS_OF_A_SCORE = 6  # so that an error of rounding breaks no tie


class Span(NamedTuple):
    """Where a part of a text starts and ends."""

    start: int
    end: int


# For each member, where its part of a text is, or None if it has no part.
Split: TypeAlias = list[Span | None]
_Claims: TypeAlias = dict[str, float]  # those of one member, by run


class _CutText(NamedTuple):
    """A text, and the pieces of it that are to be shared out."""

    text: str
    pieces: tuple[Span, ...]
    longest_run: int = MOST_PIECES


class _ScoredSplit(NamedTuple):
    """A split, and the sum of the members' claims on their parts."""

    score: float
    spans: Split


def split(
    texts: Sequence[str], members: Mapping[str, Judge], delimiter: str | None
) -> list[Split | None]:
    """Return the split of each text, or None for a text that has too many pieces."""
    judges = list(members.values())
    is_delimited = bool(delimiter and not delimiter.isspace())
    splits: dict[str, Split] = {}
    unsettled = []
    for text in dict.fromkeys(texts):
        pieces = _pieces(text, delimiter)
        if is_delimited and len(pieces) == len(members):
            splits[text] = list(pieces)
        elif len(pieces) <= MOST_PIECES:
            unsettled.append(_CutText(text, tuple(pieces)))
    first_type = judges[0].value_type
    # A type knows commas and spaces, but no other delimiter.
    if isinstance(first_type, CuttingType) and (delimiter or "").strip() in ("", ","):
        cuts_by_text = {cut_text.text: first_type.cuts(cut_text.text) for cut_text in unsettled}
        splits |= _split_at_cuts(cuts_by_text, judges[1:])
    else:
        for cut_text, scored in _share_out(unsettled, judges).items():
            splits[cut_text.text] = scored.spans
    return [splits.get(text) for text in texts]


def _split_at_cuts(cuts_by_text: dict[str, list[Cut]], later: list[Judge]) -> dict[str, Split]:
    """Give the first member the opening of each text's best cut, and share out what remains."""
    remainders_by_text = {
        text: [_remainder(text, cut, len(later)) for cut in cuts]
        for text, cuts in cuts_by_text.items()
    }
    shared = _share_out(list(dict.fromkeys(chain(*remainders_by_text.values()))), later)
    splits: dict[str, Split] = {}
    for text, remainders in remainders_by_text.items():
        scores = [shared[remainder].score for remainder in remainders]
        scores[0] += _LEAD_OF_THE_LIKELIEST_CUT
        best = scores.index(max(scores))
        cut, later_spans = cuts_by_text[text][best], shared[remainders[best]].spans
        splits[text] = [Span(*cut.opening) if cut.opening else None]
        splits[text] += [_moved(span, _offset(cut)) if span else None for span in later_spans]
    return splits


def _remainder(text: str, cut: Cut, member_count: int) -> _CutText:
    """Return what follows a cut's opening. Many texts have the same, which is then split once."""
    offset = _offset(cut)
    pieces = tuple(_moved(Span(*piece), -offset) for piece in cut.later_pieces)
    if cut.are_separate and len(pieces) <= member_count:
        return _CutText(text[offset:], pieces, longest_run=1)
    return _CutText(text[offset:], pieces)


def _offset(cut: Cut) -> int:
    return cut.opening[1] if cut.opening else 0


def _moved(span: Span, distance: int) -> Span:
    return Span(span.start + distance, span.end + distance)


def _share_out(cut_texts: list[_CutText], judges: list[Judge]) -> dict[_CutText, _ScoredSplit]:
    """Find the best way to share the pieces of each text among these members."""
    splits = {}
    unsettled = cut_texts
    # Guessing is slow, so it helps only with the texts that known values and rules leave in doubt.
    for guessing in False, True:
        runs = sorted({run for cut_text in unsettled for run in _runs(cut_text)})
        claims = [_claims(judge, runs, guessing) for judge in judges]
        for cut_text in unsettled:
            splits[cut_text] = _best_split(cut_text, claims)
        unsettled = [
            cut_text
            for cut_text in unsettled
            if _has_unclaimed_part(cut_text.text, splits[cut_text].spans, claims)
        ]
    return splits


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


def _runs(cut_text: _CutText) -> list[str]:
    pairs = combinations_with_replacement(cut_text.pieces, 2)
    return [cut_text.text[first.start : last.end] for first, last in pairs]


def _claims(judge: Judge, runs: list[str], guessing: bool) -> _Claims:
    verdicts = judge.judge(runs, guessing=guessing)
    return {run: _claim(judge, verdict) for run, verdict in zip(runs, verdicts, strict=True)}


def _claim(judge: Judge, verdict: Verdict) -> float:
    if verdict.step in STEPS_THAT_FIND_A_VALUE:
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


def _best_split(cut_text: _CutText, claims: list[_Claims]) -> _ScoredSplit:
    """Find the split that has the highest score, by dynamic programming."""
    text, pieces, longest_run = cut_text

    @cache
    def best_from(first_piece: int, member: int) -> tuple[float, tuple[Span | None, ...]]:
        """The best score and spans for the pieces from this one on, and the members likewise."""
        if member == len(claims):
            return (0 if first_piece == len(pieces) else -inf), ()
        best_score, later_spans = best_from(first_piece, member + 1)
        best_span = None
        # On a tie the longer run wins, so spare words go to the earlier member.
        for end in range(first_piece + 1, min(first_piece + longest_run, len(pieces)) + 1):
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

    score, spans = best_from(0, 0)
    return _ScoredSplit(score, list(spans))


def _score(run: str, piece_count: int, claim: float) -> float:
    if claim > _NO_CLAIM:
        return claim * piece_count
    return claim + _BONUS_FOR_HAVING_A_PART - _PENALTY_FOR_A_COMMA * run.count(",")
