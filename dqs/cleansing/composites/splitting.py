"""Splitting one text among the members of a composite domain, in their order."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import combinations_with_replacement

from dqs.cleansing.values.judge import Judge
from dqs.cleansing.verdict import Status, Step, Verdict

MOST_PIECES = 24

Span = tuple[int, int]


def split(
    texts: Sequence[str], members: Mapping[str, Judge], delimiter: str | None
) -> list[list[Span | None] | None]:
    """For each text, where each member's part is. None for a text of too many pieces."""
    pieces = {text: _pieces(text, delimiter) for text in texts}
    found: dict[str, list[Span | None]] = {}
    if delimiter and not delimiter.isspace():
        found = {text: list(own) for text, own in pieces.items() if len(own) == len(members)}
    doubtful = [
        text for text, own in pieces.items() if len(own) <= MOST_PIECES and text not in found
    ]
    # Guessing is slow, so it helps only with the texts that known values and rules leave in doubt.
    for guessing in False, True:
        runs = sorted(
            {
                text[a[0] : b[1]]
                for text in doubtful
                for a, b in combinations_with_replacement(pieces[text], 2)
            }
        )
        claims = [
            {
                run: _claim(v, judge)
                for run, v in zip(runs, judge.judge(runs, False, guessing), strict=True)
            }
            for judge in members.values()
        ]
        found |= {text: _best(text, pieces[text], claims) for text in doubtful}
        doubtful = [
            text
            for text in doubtful
            if any(
                at and own[text[at[0] : at[1]]] <= 0
                for at, own in zip(found[text], claims, strict=True)
            )
        ]
    return [found.get(text) for text in texts]


def _pieces(text: str, delimiter: str | None) -> list[Span]:
    if delimiter is None or delimiter.isspace():
        return [
            found.span()
            for found in re.finditer(r"[^\s,，]+" if delimiter is None else r"\S+", text)
        ]
    spans, start = [], 0
    for piece in text.split(delimiter):
        first = start + len(piece) - len(piece.lstrip())
        spans.append((first, first + len(piece.strip())))
        start += len(piece) + len(delimiter)
    return spans


def _claim(verdict: Verdict, judge: Judge) -> float:
    """How strongly a member claims each piece of a run: a stored value most, then rules."""
    if verdict.step in (Step.STORED, Step.LOOSE, Step.RELATION):
        return 1
    if verdict.status is Status.CORRECTED and verdict.step is Step.GUESS:
        return 0.8
    if verdict.step is Step.RULES:
        return -0.2
    return 0.9 if (judge.rules or judge.is_typed) and verdict.status is not Status.INVALID else 0


def _best(text: str, pieces: list[Span], claims: list[dict[str, float]]) -> list[Span | None]:
    @cache
    def rest(at: int, member: int) -> tuple[float, tuple[Span | None, ...]]:
        """The best score for the pieces from `at` on, among the members from `member` on."""
        if member == len(claims):
            return (0 if at == len(pieces) else -float("inf")), ()
        choices = []
        for end in range(len(pieces), at, -1):  # on a tie, spare words go to the earlier member
            span = pieces[at][0], pieces[end - 1][1]
            run = text[span[0] : span[1]]
            claim = claims[member][run]
            own = claim * (end - at) if claim > 0 else claim + 0.01 - 0.3 * run.count(",")
            score, spans = rest(end, member + 1)
            choices.append((round(own + score, 6), (span, *spans)))
        score, spans = rest(at, member + 1)
        return max([*choices, (score, (None, *spans))], key=lambda choice: choice[0])

    return list(rest(0, 0)[1])
