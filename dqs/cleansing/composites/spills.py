"""Moving a value that has spilled into another member's cell back to its own, blank one.

`Portland OR` as a city, beside a blank state, is such a *spill*. It is moved only on evidence,
since `Port Washington` looks just the same.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import combinations, pairwise
from typing import NamedTuple

from dqs.cleansing.composites.records import CONFIDENCE_IN_A_SUGGESTION, blank_members, is_accepted
from dqs.cleansing.values.judge import Judge
from dqs.cleansing.verdict import Record, Status, Step, Verdict
from dqs.reasons import Reason, ReasonCode
from dqs.text.tidying import tidy

_WORD = re.compile(r"[^\s,;]+")
# The ways to cut a cell multiply with its words, and with the members that share them.
_MOST_WORDS = 10
_MOST_MOVED_VALUES = 2
_STEPS_OF_A_STORED_VALUE = Step.STORED, Step.LOOSE


class _Cut(NamedTuple):
    """One way to share the cell of the member `holder` with blank members of the same record."""

    position: int
    holder: str
    parts: dict[str, str]


class Spill(NamedTuple):
    """A cut whose parts all suit their members.

    `record` is the record at `position` as it would be after the move. `is_vouched_for` says that
    the holder's own domain speaks for the cut: it stores what remains, or corrects the cell to it.
    """

    position: int
    holder: str
    receivers: list[str]
    record: Record
    is_vouched_for: bool


def check_with_spills(
    records: list[Record],
    members: Mapping[str, Judge],
    check: Callable[[list[Record]], None],
    *,
    has_combinations: bool,
) -> None:
    """Run a composite domain's `check` on the records, and move the spills that pass it."""
    spills = _find_spills(records, members)
    check([*records, *(spill.record for spill in spills)])
    spills_by_position: dict[int, list[Spill]] = {}
    for spill in spills:
        _, on_whole = records[spill.position][spill.holder]
        is_known_as_a_whole = has_combinations and on_whole.status is Status.CORRECT
        if not is_known_as_a_whole:
            spills_by_position.setdefault(spill.position, []).append(spill)

    for position, rivals in spills_by_position.items():
        vouched_for = [spill for spill in rivals if spill.is_vouched_for]
        with_evidence = rivals if has_combinations else vouched_for
        confirmed = [spill for spill in with_evidence if _has_passed(spill)]
        if len(confirmed) == 1:
            _move(confirmed[0], records[position])
        elif doubtful := confirmed or vouched_for:
            _suggest(doubtful[0], records[position])


def _find_spills(records: list[Record], members: Mapping[str, Judge]) -> list[Spill]:
    cuts: list[_Cut] = []
    for position, record in enumerate(records):
        cuts += _cuts(position, record, members)
    verdicts: dict[str, dict[str, Verdict]] = {}
    for name, judge in members.items():
        texts = sorted({cut.parts[name] for cut in cuts if name in cut.parts})
        verdicts[name] = dict(zip(texts, judge.judge(texts, guessing=False), strict=True))

    spills = []
    for position, holder, parts in cuts:
        judged = {name: (part, verdicts[name][part]) for name, part in parts.items()}
        receivers = [name for name in parts if name != holder]
        if all(_is_recognised(members[name], verdicts[name][parts[name]]) for name in receivers):
            _, on_whole = records[position][holder]
            _, on_remainder = judged[holder]
            is_stored = on_remainder.step in _STEPS_OF_A_STORED_VALUE
            spills.append(
                Spill(
                    position=position,
                    holder=holder,
                    receivers=receivers,
                    record=records[position] | judged,
                    is_vouched_for=is_stored or on_remainder.output == on_whole.output,
                )
            )
    return spills


def _cuts(position: int, record: Record, members: Mapping[str, Judge]) -> Iterator[_Cut]:
    """Yield each way to share a cell that is no stored value with blank members, in their order."""
    blanks = blank_members(record)
    if not blanks:
        return
    for holder, (cell, _) in record.items():
        text = tidy(cell or "")
        if holder in blanks or members[holder].lexicon.match(text).value:
            continue
        for count in range(1, _MOST_MOVED_VALUES + 1):
            for receivers in combinations(blanks, count):
                sharers = [name for name in members if name == holder or name in receivers]
                for parts in _partitions(text, len(sharers)):
                    yield _Cut(position, holder, dict(zip(sharers, parts, strict=True)))


def _partitions(text: str, part_count: int) -> Iterator[list[str]]:
    """Yield each way to cut a text between its words into this many parts."""
    words = list(_WORD.finditer(text))
    if len(words) > _MOST_WORDS:
        return
    for inner_bounds in combinations(range(1, len(words)), part_count - 1):
        bounds = pairwise([0, *inner_bounds, len(words)])
        yield [text[words[first].start() : words[end - 1].end()] for first, end in bounds]


def _is_recognised(judge: Judge, verdict: Verdict) -> bool:
    """Whether a member knows a text as one of its own: it stores it, or has checks that pass it."""
    if not (is_accepted(verdict) and verdict.output):
        return False
    return verdict.step in _STEPS_OF_A_STORED_VALUE or judge.has_checks


def _has_passed(spill: Spill) -> bool:
    """Whether the check found nothing against the parts, and had to guess at none of them."""
    for name in spill.holder, *spill.receivers:
        _, verdict = spill.record[name]
        if not (is_accepted(verdict) and verdict.output and verdict.confidence == 1):
            return False
    return True


def _reasons(spill: Spill) -> dict[str, Reason]:
    reasons = dict.fromkeys(spill.receivers, Reason(ReasonCode.MOVED_FROM, (spill.holder,)))
    return reasons | {spill.holder: Reason(ReasonCode.MOVED_TO, (" and ".join(spill.receivers),))}


def _move(spill: Spill, record: Record) -> None:
    """Give the record the verdicts that it got with the spill moved."""
    cells = {name: cell for name, (cell, _) in record.items()}
    record.update(spill.record)
    for name, reason in _reasons(spill).items():
        _, on_part = spill.record[name]
        verdict = Verdict.corrected(
            on_part.output, reason, step=Step.COMPOSITE, canonical=on_part.canonical
        )
        record[name] = cells[name], verdict


def _suggest(spill: Spill, record: Record) -> None:
    """Suggest the move, and leave all its cells as they are, so that the value is not lost."""
    for name, reason in _reasons(spill).items():
        cell, _ = record[name]
        part, _ = spill.record[name]
        verdict = Verdict.suggested(
            cell,
            reason,
            step=Step.COMPOSITE,
            suggestion=part,
            confidence=CONFIDENCE_IN_A_SUGGESTION,
        )
        record[name] = cell, verdict
