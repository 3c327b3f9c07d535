"""Choosing among open candidates, and carrying decisions into a draft and out of it again."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from dqs.errors import ConflictError, DqsError, NotFoundError, counted, quoted
from dqs.jobs.review import proposing
from dqs.knowledge.candidates import Action, Candidate, Choice, add_to, take_back
from dqs.knowledge.checks import entered
from dqs.knowledge.groups import Groups
from dqs.store.domains import DomainRow
from dqs.store.drafts import Draft
from dqs.store.queue import Decision, Made
from dqs.text.keys import key

TURNED_DOWN = Action.REJECT, Action.EXCLUDE


class Decided(NamedTuple):
    """`skipped` says why each of the others that a bulk decision covered was left open.

    `new_targets` were not proposed or stored, and have become leading values.
    """

    done: int
    skipped: Sequence[str] = ()
    new_targets: Sequence[str] = ()


def open_candidates(draft: Draft) -> Sequence[Candidate]:
    found = proposing.undecided(draft, draft.queue.open())
    heads = {(each.domain, each.value): each for each in found if each.action is Action.NEW}

    def place(candidate: Candidate) -> tuple[int, int, bool, int, int]:
        head = heads.get((candidate.domain, candidate.target or ""), candidate)
        return -head.frequency, head.id, head is not candidate, -candidate.frequency, candidate.id

    return sorted(found, key=place)


def select(
    draft: Draft,
    found: Sequence[Candidate],
    ids: Iterable[int],
    *,
    all: bool = False,
    cluster: bool = False,
    domain: str | None = None,
    min_confidence: float = 0,
) -> Sequence[Candidate]:
    """Those with these ids, and with `cluster` their proposed errors; or `all` of them."""
    chosen = {*ids}
    heads = {(each.domain, each.value) for each in found if cluster and each.id in chosen}
    name = key(draft.domain(domain).name) if domain else None
    return [
        each
        for each in found
        if all or each.id in chosen or (each.domain, each.target) in heads
        if each.confidence >= min_confidence and name in (None, key(each.domain))
    ]


def decide(
    draft: Draft,
    found: Sequence[Candidate],
    choices: Sequence[Choice],
    by: str | None,
    strict: bool,
) -> Decided:
    candidates = {each.id: each for each in found}
    problems = [f"{c.id}: it is not an open candidate." for c in choices if c.id not in candidates]
    by_domain: dict[str, list[Candidate]] = defaultdict(list)
    for id, action, target in {choice.id: choice for choice in choices}.values():
        if each := candidates.get(id):
            action = action or each.action
            aimed = action in (Action.SYNONYM, Action.ERROR, Action.REJECT)
            target = (target or each.target) if aimed else None
            by_domain[each.domain].append(each._replace(action=action, target=target))
    log = draft.queue.standing()
    made: list[Made] = []
    for domain, decisions in by_domain.items():
        refused = {e.value for e in log if e.action in TURNED_DOWN and e.domain == domain}
        refused |= {each.value for each in decisions if each.action in TURNED_DOWN}
        proposed = [each for each in found if each.domain == domain]
        done, failed = _decide(draft, draft.domain(domain), decisions, proposed, refused)
        made += done
        problems += failed
    if strict and problems:
        count = counted(len(problems), "candidate")
        raise ConflictError(f"Nothing was decided, because of {count}:", problems)
    draft.queue.record(made, by)
    typed = [
        added[0] for id, _, target, added in made if added[1:] and target != candidates[id].target
    ]
    return Decided(len(made), problems, typed)


def _decide(
    draft: Draft,
    row: DomainRow,
    decisions: Sequence[Candidate],
    proposed: Sequence[Candidate],
    refused: set[str],
) -> tuple[list[Made], list[str]]:
    """One domain's decisions that were carried out, and what stopped each of the others."""
    targets = {each.target for each in decisions if each.target}
    mistyped, made, problems = _mistyped(row, targets, proposed), [], []
    excluded = {key(term) for term in draft.exclusions()}
    in_order = sorted(decisions, key=lambda e: (e.action is not Action.NEW, e.value not in targets))
    spellings = [*(each.value for each in decisions), *targets]
    with row.editing_values(spellings, makes_list=False) as (groups, _):
        for each in in_order:
            try:
                if each.target in mistyped:
                    raise mistyped[each.target]
                added = _carry_out(groups, excluded, each, refused)
                made.append(Made(each.id, each.action, each.target, added))
            except DqsError as error:
                problems.append(f"{each.id}: {error}")
    draft.add_exclusions(_exclusions(made))
    row.edit_rejections(add=_rejections(decisions))
    return made, problems


def _exclusions(decisions: Iterable[Made | Decision]) -> list[str]:
    return [term for each in decisions if each.action is Action.EXCLUDE for term in each.added]


def _rejections(decisions: Iterable[Candidate | Decision]) -> list[tuple[str, str]]:
    return [(e.value, e.target) for e in decisions if e.action is Action.REJECT and e.target]


def _mistyped(
    row: DomainRow, targets: set[str], proposed: Sequence[Candidate]
) -> dict[str, DqsError]:
    """A target that the domain lacks becomes a leading value, which a slip in typing must not."""
    keys = {key(text) for each in proposed for text in (each.value, each.target) if text}
    typed = [target for target in targets if key(target) not in keys]
    values = {key(value.text): value.text for value in row.load().values} if typed else {}
    errors: dict[str, DqsError] = {}
    for target in typed:
        reach = min(len(target) // 4, 2)
        near = process.extractOne(key(target), [*values], scorer=OSA.distance, score_cutoff=reach)
        if near and near[1]:
            errors[target] = NotFoundError(
                f"No value {quoted(target)} in {row.name}. Did you mean {quoted(values[near[0]])}?"
                " If it is a value of its own, add it first."
            )
    return errors


def _carry_out(
    groups: Groups, excluded: set[str], decision: Candidate, refused: set[str]
) -> list[str]:
    """The spellings that the decision adds, to the groups or to the keys of the exclusions."""
    value, action, target = decision.value, decision.action, decision.target
    if action is Action.EXCLUDE:
        if key(value) in excluded:
            return []
        excluded.add(key(value))
        return [value]
    if action is Action.REJECT:
        return []
    if target and target in refused and groups.get(target) is None:
        raise ConflictError(
            f"{quoted(value)} is proposed for {quoted(target)}, which was turned down."
        )
    return add_to(groups, value, action, target and entered(target))


def undo(draft: Draft, standing: Sequence[Decision], ids: Set[int], by: str | None) -> None:
    """Take back those of the standing decisions that are on these candidates."""
    by_domain: dict[str, list[Decision]] = defaultdict(list)
    for decision in standing:
        by_domain[decision.domain].append(decision)
    undone = [decision for decision in standing if decision.id in ids]
    for domain in dict.fromkeys(decision.domain for decision in undone):
        _undo(draft, draft.domain(domain), by_domain[domain], ids)
    excluded = {key(term) for term in draft.exclusions()}
    draft.remove_exclusions([term for term in _exclusions(undone) if key(term) in excluded])
    draft.queue.reopen(sorted(ids), by)


def _undo(draft: Draft, row: DomainRow, standing: Sequence[Decision], ids: Set[int]) -> None:
    row.edit_rejections(remove=_rejections(d for d in standing if d.id in ids))
    storing = [decision for decision in standing if decision.action not in TURNED_DOWN]
    added = [(decision.value, decision.added) for decision in storing if decision.id in ids]
    spellings = [spelling for _, its_spellings in added for spelling in its_spellings]
    with row.editing_values(spellings) as (groups, _):
        take_back(groups, added)
    # A leading value that came with one decision may have to stay for another, and goes with that.
    staying = {groups.key(spelling) for spelling in spellings if groups.get(spelling)}
    for decision in storing:
        value = groups.get(decision.value)
        if value and value.target and groups.key(value.target) in staying:
            staying.remove(groups.key(value.target))
            draft.queue.add_to_decision(decision, value.target)
