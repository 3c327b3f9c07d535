"""Carrying a steward's decisions on candidates into the draft, and logging them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import NamedTuple, TypeAlias

from dqs.errors import ConflictError, DqsError, counted, quoted
from dqs.jobs.review.targets import check_targets
from dqs.knowledge.candidates import Action, Candidate, Choice, add_to
from dqs.knowledge.checks import entered
from dqs.knowledge.history.deltas import DECISIONS
from dqs.knowledge.value_edits import Groups
from dqs.messages import Message
from dqs.store.drafts import Draft
from dqs.store.drafts.domains import DomainRow
from dqs.store.drafts.queue.decisions import Decision, PendingDecision
from dqs.text.keys import key

# These decisions store no value in the domain.
TURNED_DOWN = Action.REJECT, Action.EXCLUDE
_ACTIONS_WITH_A_TARGET = Action.SYNONYM, Action.ERROR, Action.REJECT

_Fault: TypeAlias = tuple[int, str]  # a candidate's id, and why it cannot be decided


class ReviewResult(NamedTuple):
    """What came of a set of decisions.

    `done` counts the decisions that were made. `skipped` has a reason for each candidate that was
    left open. `new_targets` are values that the steward named as targets and the domain lacked:
    they have become leading values.
    """

    done: int
    skipped: Sequence[str] = ()
    new_targets: Sequence[str] = ()


class Manner(NamedTuple):
    """What differs between the ways of deciding.

    `names_ids` is for a steward who knows candidates by their ids. `adds_targets` says what becomes
    of a named target that the domain lacks: it is added, or raises an `UnknownTargetError`. With
    None it is added unless it looks like a slip in typing.
    """

    names_ids: bool = True
    adds_targets: bool | None = None


AS_A_COMMAND = Manner()


def decide(
    draft: Draft,
    candidates: Sequence[Candidate],
    choices: Sequence[Choice],
    by: str,
    manner: Manner = AS_A_COMMAND,
    *,
    strict: bool,
) -> ReviewResult:
    """Make a decision for each choice. `candidates` are the open ones that the choices are about.

    If `strict`, one decision that cannot be made stops all. Otherwise it is skipped.
    """
    proposed = {candidate.id: candidate for candidate in candidates}
    _rely_on_closed(draft, [choice.id for choice in choices if choice.id not in proposed])
    faults: list[_Fault] = []
    usable_choices = []
    for choice in choices:
        if fault := _fault_of(choice, proposed.get(choice.id)):
            faults.append((choice.id, fault))
        else:
            usable_choices.append(choice)
    pending: list[PendingDecision] = []
    for domain, decisions in _decisions_by_domain(proposed, usable_choices).items():
        row = draft.domain(domain)
        mistyped = check_targets(
            draft, row, _named_targets(decisions, proposed), manner.adds_targets
        )
        carried_out, failures = _decide_in_domain(draft, row, decisions, mistyped)
        pending += carried_out
        faults += failures
    if manner.names_ids:
        problems: list[str] = [Message(f"{id}: ", fault) for id, fault in faults]
    else:
        problems = [_naming_the_value(fault, proposed.get(id)) for id, fault in faults]
    if strict and problems:
        count = counted(len(problems), "candidate")
        raise ConflictError(f"Nothing was decided, because of {count}:", problems)
    draft.decisions.record(pending, by)
    refresh_queue(draft, [proposed[decision.candidate_id] for decision in pending])
    return ReviewResult(len(pending), problems, _new_targets(pending, proposed))


def refresh_queue(draft: Draft, decided_or_undone: Iterable[Candidate | Decision]) -> None:
    """Close or reopen the candidates whose decisions were just logged."""
    values_by_domain: dict[str, list[str]] = defaultdict(list)
    for entry in decided_or_undone:
        values_by_domain[entry.domain].append(entry.value)
    for domain, values in values_by_domain.items():
        draft.domain(domain).queue.refresh(values)


def excluded_terms(decisions: Iterable[PendingDecision | Decision]) -> list[str]:
    """Return the terms that these decisions added to the exclusions."""
    terms: list[str] = []
    for decision in decisions:
        if decision.action is Action.EXCLUDE:
            terms += decision.added
    return terms


def rejected_guesses(decisions: Iterable[Candidate | Decision]) -> list[tuple[str, str]]:
    """Return the guesses that these decisions reject, each as a value and its target."""
    return [
        (decision.value, decision.target)
        for decision in decisions
        if decision.action is Action.REJECT and decision.target
    ]


def changed_proposal(candidate: Candidate) -> str:
    """Say that a candidate is no longer proposed as a steward saw it."""
    proposal = f"{candidate.action} of {quoted(candidate.target)}" if candidate.target else None
    return (
        f"{quoted(candidate.value)} has been proposed anew since you looked,"
        f" as {proposal or candidate.action}."
    )


def _rely_on_closed(draft: Draft, ids: Sequence[int]) -> None:
    """Have a refusal say who closed these candidates, if the steward has not seen that."""
    for domain, value in draft.queue.values_of(ids):
        for part_name in DECISIONS, "values":
            draft.journal.rely_on(domain, part_name, [value])


def _fault_of(choice: Choice, candidate: Candidate | None) -> str | None:
    """Say why a choice cannot be made whatever the domain holds, or return None."""
    if candidate is None:
        return "it is not an open candidate."
    if choice.shown and choice.shown != (candidate.action, candidate.target):
        return changed_proposal(candidate)
    action = choice.action or candidate.action
    if choice.target and action not in _ACTIONS_WITH_A_TARGET:
        return (
            f"the decision {action} takes no target. Leave out {quoted(choice.target)}, or decide"
            f" that {quoted(candidate.value)} is its synonym or its error."
        )
    return None


def _decisions_by_domain(
    proposed: Mapping[int, Candidate], choices: Sequence[Choice]
) -> dict[str, list[Candidate]]:
    """Put the chosen action and target in each candidate. Of two choices for one, the last wins."""
    by_domain: dict[str, list[Candidate]] = defaultdict(list)
    last_choices = {choice.id: choice for choice in choices}
    for choice in last_choices.values():
        candidate = proposed[choice.id]
        action = choice.action or candidate.action
        target = choice.target or candidate.target
        if action not in _ACTIONS_WITH_A_TARGET:
            target = None
        by_domain[candidate.domain].append(candidate._replace(action=action, target=target))
    return by_domain


def _naming_the_value(fault: str, candidate: Candidate | None) -> str:
    """Word a fault for a steward who sees no ids."""
    if candidate is None:
        return "A value is no longer waiting."
    value = quoted(candidate.value)
    return fault if value in fault else Message(f"{value}: ", fault)


def _named_targets(decisions: Sequence[Candidate], proposed: Mapping[int, Candidate]) -> set[str]:
    """Return the targets that a steward typed, as opposed to those that were proposed."""
    targets = {decision.target for decision in decisions if decision.target}
    return targets - {proposed[decision.id].target for decision in decisions}


def _decide_in_domain(
    draft: Draft, row: DomainRow, decisions: Sequence[Candidate], mistyped: Mapping[str, DqsError]
) -> tuple[list[PendingDecision], list[_Fault]]:
    """Carry out one domain's decisions. Return those that were made, and why the others failed."""
    targets = {decision.target for decision in decisions if decision.target}
    turned_down = _turned_down_among(draft, row, targets, decisions)
    to_exclude = [decision.value for decision in decisions if decision.action is Action.EXCLUDE]
    excluded_keys = {key(term) for term in draft.exclusions_among(to_exclude)}
    spellings = [*(decision.value for decision in decisions), *targets]
    carried_out: list[PendingDecision] = []
    faults: list[_Fault] = []
    with row.editing_values(spellings, makes_list=False) as (groups, _):
        for decision in _targets_first(decisions, targets):
            try:
                if decision.target and decision.target in mistyped:
                    raise mistyped[decision.target]
                added = _carry_out(decision, groups, excluded_keys, turned_down)
            except DqsError as error:
                faults.append((decision.id, error.message))
                continue
            carried_out.append(
                PendingDecision(decision.id, decision.action, target=decision.target, added=added)
            )
    draft.add_exclusions(excluded_terms(carried_out))
    row.edit_rejections(add=rejected_guesses(decisions))
    return carried_out, faults


def _targets_first(decisions: Sequence[Candidate], targets: Set[str]) -> list[Candidate]:
    """Order decisions so that a value is stored before the others that are to belong to it."""
    return sorted(
        decisions,
        key=lambda decision: (decision.action is not Action.NEW, decision.value not in targets),
    )


def _turned_down_among(
    draft: Draft, row: DomainRow, targets: Set[str], decisions: Sequence[Candidate]
) -> set[str]:
    """Return at least those targets that were rejected or excluded, earlier or in this batch."""
    earlier = draft.decisions.standing_on_values(row.queue, targets)
    all_decisions: list[Decision | Candidate] = [*earlier, *decisions]
    return {decision.value for decision in all_decisions if decision.action in TURNED_DOWN}


def _carry_out(
    decision: Candidate, groups: Groups, excluded_keys: set[str], turned_down: Set[str]
) -> list[str]:
    """Apply one decision to the groups or to the excluded keys. Return the spellings it added."""
    if decision.action is Action.REJECT:
        return []
    if decision.action is Action.EXCLUDE:
        if key(decision.value) in excluded_keys:
            return []
        excluded_keys.add(key(decision.value))
        return [decision.value]
    target = decision.target
    if target and target in turned_down and groups.get(target) is None:
        raise ConflictError(
            f"{quoted(decision.value)} is proposed for {quoted(target)}, which was turned down."
        )
    return add_to(groups, decision.value, decision.action, entered(target) if target else None)


def _new_targets(
    pending: Sequence[PendingDecision], proposed: Mapping[int, Candidate]
) -> list[str]:
    """Return the targets that a steward named, and that were added as leading values."""
    new_targets = []
    for decision in pending:
        added_its_target = len(decision.added) > 1
        if added_its_target and decision.target != proposed[decision.candidate_id].target:
            new_targets.append(decision.added[0])
    return new_targets
