"""Finding the entities that a cell may mean, and saying whether one of them surely is it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from dqs.cleansing.values.judge import Judge, is_refused
from dqs.cleansing.verdict import STEPS_THAT_FIND_A_VALUE, Status, Step, Verdict
from dqs.columnar.cells import render
from dqs.jobs.knowledge.library import LoadedVersion
from dqs.jobs.reconcile.entities import Entity, entity_of
from dqs.reasons import Reason, ReasonCode
from dqs.text.tidying import tidy

DEFAULT_LIMIT = 5

_MOST_GUESSES = 5  # from one domain
_ACCEPTED = (Status.CORRECT, Status.CORRECTED)
_STEPS_AFTER_A_GUESS = (Step.GUESS, Step.RULES, Step.UNKNOWN)


class Query(NamedTuple):
    """A cell, and the domains that it may belong to. With none, it may belong to any."""

    cell: object
    domains: tuple[str, ...] = ()
    limit: int = DEFAULT_LIMIT


class Candidate(NamedTuple):
    """An entity that a cell may mean. `name` is what cleansing would write in the cell's place."""

    entity: Entity
    name: str
    confidence: float
    reason: str
    is_match: bool = False


class _Cell(NamedTuple):
    """A cell as a judge takes it. `had_type` says that it was not a text."""

    text: str
    had_type: bool


class _Answer(NamedTuple):
    """What one domain says of a cell. `claims` says that the cell may well belong to it."""

    candidates: list[Candidate]
    claims: bool


def reconcile(version: LoadedVersion, queries: Sequence[Query]) -> list[list[Candidate]]:
    """List the candidates of each query, the likeliest first.

    One is a match if cleansing would keep the cell as that value or correct it to that value, and
    no other of the query's domains claims the cell.
    """
    asked = [(_cell_of(query), _judges_of(version, query)) for query in queries]
    cells_by_judge: dict[Judge, set[_Cell]] = defaultdict(set)
    for cell, judges in asked:
        for judge in judges:
            cells_by_judge[judge].add(cell)
    answers = {judge: _answers(judge, cells) for judge, cells in cells_by_judge.items()}
    return [
        _ranked(cell, [answers[judge][cell] for judge in judges])[: query.limit]
        for query, (cell, judges) in zip(queries, asked, strict=True)
    ]


def _cell_of(query: Query) -> _Cell:
    return _Cell(render(query.cell) or "", had_type=not isinstance(query.cell, str))


def _judges_of(version: LoadedVersion, query: Query) -> list[Judge]:
    names = query.domains or [domain.name for domain in version.kb.domains]
    return list(dict.fromkeys(version.judges.domain(name) for name in names))


def _answers(judge: Judge, cells: set[_Cell]) -> dict[_Cell, _Answer]:
    """Judge the cells together, which is much quicker than one at a time."""
    answers = {}
    for had_type in False, True:
        alike = [cell for cell in cells if cell.had_type == had_type]
        verdicts = judge.judge([cell.text for cell in alike], had_type)
        for cell, verdict in zip(alike, verdicts, strict=True):
            answers[cell] = _Answer(_candidates(judge, cell, verdict), _claims(judge, verdict))
    return answers


def _claims(judge: Judge, verdict: Verdict) -> bool:
    """Tell whether a domain lists the cell, takes it for a value, or reads it as its type."""
    if verdict.step in (*STEPS_THAT_FIND_A_VALUE, Step.GUESS):
        return True
    if entity_of(judge, verdict.suggestion):
        return True
    return verdict.status in _ACCEPTED and not judge.value_type.is_free_text


def _candidates(judge: Judge, cell: _Cell, verdict: Verdict) -> list[Candidate]:
    """List the entity that the verdict names. Unless that is sure, the nearest others follow."""
    is_accepted = verdict.status in _ACCEPTED
    name = verdict.output if is_accepted else verdict.suggestion
    entity = entity_of(judge, name)
    candidates = []
    # The confidence of Invalid and of New says nothing about what they suggest.
    if name and entity and verdict.status not in (Status.INVALID, Status.NEW):
        reason = str(verdict.reason)
        candidates.append(Candidate(entity, name, verdict.confidence, reason, is_accepted))
    if not is_accepted and judge.guesses and verdict.step in _STEPS_AFTER_A_GUESS:
        named = {candidate.entity for candidate in candidates}
        candidates += [near for near in _nearest(judge, cell) if near.entity not in named]
    return candidates


def _nearest(judge: Judge, cell: _Cell) -> list[Candidate]:
    """List the best guesses, however weak, without those that a steward has rejected."""
    [rewritten] = judge.rewrites.texts([cell.text], cell.had_type)
    candidates = []
    for guess in judge.nearest(judge.terms.replace(tidy(rewritten)), _MOST_GUESSES):
        if not guess.confidence or is_refused(guess) or judge.is_rejected(rewritten, guess):
            continue
        output = judge.lexicon.output(guess.value)
        if entity := entity_of(judge, output):
            name = judge.lexicon.written_for(cell.text, output)
            reason = str(Reason(ReasonCode.SIMILAR, (guess.value.text,)))
            candidates.append(Candidate(entity, name, guess.confidence, reason))
    return candidates


def _ranked(cell: _Cell, answers: Sequence[_Answer]) -> list[Candidate]:
    """Put the answers of several domains together. Of equals, one spelt as the cell comes first."""
    candidates = [candidate for answer in answers for candidate in answer.candidates]
    if sum(answer.claims for answer in answers) > 1:
        candidates = [candidate._replace(is_match=False) for candidate in candidates]
    return sorted(
        candidates,
        key=lambda candidate: (candidate.confidence, candidate.name == cell.text),
        reverse=True,
    )
