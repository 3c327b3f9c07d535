"""The decisions that a steward can make on candidates. They change the draft, and can be undone."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from dqs.errors import ConflictError, InputError, NotFoundError, counted
from dqs.jobs.review import deciding, undoing
from dqs.jobs.review.deciding import AS_A_COMMAND, TURNED_DOWN, Manner, ReviewResult
from dqs.jobs.review.filtering import check_filter
from dqs.jobs.review.listing import fingerprint_of
from dqs.jobs.session import Session
from dqs.knowledge.candidates import Action, Candidate, Choice
from dqs.messages import Command, Message, Option, Remedy
from dqs.store.drafts import Draft
from dqs.store.drafts.queue.decisions import Decision
from dqs.store.drafts.queue.filters import EVERY_CANDIDATE, Filter


@dataclass(frozen=True)
class Selection:
    """Which candidates a decision is about: those with these `ids`, or `all` that are open.

    `cluster` adds the candidates that are proposed as errors for those with the ids. `wanted`
    narrows the selection. With no ids, a filter that asks for more than a domain implies `all`.
    """

    ids: Sequence[int] = ()
    all: bool = False
    cluster: bool = False
    wanted: Filter = EVERY_CANDIDATE


class UnconfirmedError(ConflictError):
    """A decision on all that a filter shows was not made: it is not known what its maker saw."""

    def __init__(self, count: int, fingerprint: str) -> None:
        super().__init__(f"The filter shows {counted(count, 'candidate')}.")
        self.count = count
        self.fingerprint = fingerprint


def approve(
    session: Session,
    kb: str,
    selection: Selection,
    *,
    as_: str | None = None,
    of: str | None = None,
) -> ReviewResult:
    """Add candidates to the draft as they were proposed, or as what `as_` says.

    `of` is the value that a synonym or an error belongs to.
    """
    takes_target = as_ in (Action.SYNONYM, Action.ERROR)
    if not takes_target and (of or as_ not in (None, Action.NEW, Action.PLACEHOLDER)):
        without_target = Message(Option("as_", "new"), " or ", Option("as_", "placeholder"))
        with_target = Message(Option("as_", "synonym"), " or ", Option("as_", "error"))
        raise InputError(
            Message(
                "Approve ",
                without_target,
                ", or ",
                with_target,
                " with ",
                Option("of", "VALUE"),
                ".",
            )
        )
    return _decide_selected(session, kb, selection, Action(as_) if as_ else None, target=of)


def reject(session: Session, kb: str, selection: Selection) -> ReviewResult:
    """Turn candidates down, so that they are not proposed again.

    If a candidate stood for a guess, that guess is no longer made once the draft is published.
    """
    return _decide_selected(session, kb, selection, Action.REJECT)


def invalid(session: Session, kb: str, selection: Selection) -> ReviewResult:
    """Add candidates to the draft as invalid values."""
    return _decide_selected(session, kb, selection, Action.INVALID)


def exclude(session: Session, kb: str, selection: Selection) -> ReviewResult:
    """Add candidates to the draft's exclusions."""
    return _decide_selected(session, kb, selection, Action.EXCLUDE)


def decide(
    session: Session, kb: str, choices: Sequence[Choice], manner: Manner = AS_A_COMMAND
) -> ReviewResult:
    """Make a separate decision on each of several candidates: all of them, or none."""
    with session.editing(kb) as draft:
        candidates = draft.queue.open_among(choice.id for choice in choices)
        return deciding.decide(draft, candidates, choices, session.actor, manner, strict=True)


def decide_shown(
    session: Session,
    kb: str,
    wanted: Filter,
    fingerprint: str | None,
    action: Action | None = None,
    target: str | None = None,
    manner: Manner = AS_A_COMMAND,
) -> ReviewResult:
    """Make one decision on all that a filter shows, if that is still what a steward saw.

    The `fingerprint` is from a page of candidates, or from the `UnconfirmedError` that is raised
    without one. A candidate for which the decision cannot be made is skipped.
    """
    check_filter(wanted)
    with session.editing(kb) as draft:
        if wanted.domain:
            draft.domain(wanted.domain)
        candidates = draft.queue.page(wanted)
        present = fingerprint_of((each.id, each.action, each.target) for each in candidates)
        if fingerprint is None and candidates:
            raise UnconfirmedError(len(candidates), present)
        if fingerprint not in (None, present):
            raise ConflictError(
                "Nothing was decided, because the queue has changed since you looked."
                f" The filter now shows {counted(len(candidates), 'candidate')}.",
                remedy="Look at them, and try again.",
            )
        choices = [Choice(candidate.id, action, target) for candidate in candidates]
        return deciding.decide(draft, candidates, choices, session.actor, manner, strict=False)


def undo(session: Session, kb: str, *ids: int) -> list[Decision]:
    """Undo the decisions on these candidates, and return them.

    Without ids, the decisions that the actor last made together are undone.
    """
    with session.editing(kb) as draft:
        decisions = _decisions_on(draft, ids) if ids else _last_decisions(draft, session.actor)
        undoing.undo(draft, decisions, session.actor)
    return decisions


def _decisions_on(draft: Draft, ids: Sequence[int]) -> list[Decision]:
    decisions = draft.decisions.standing_on(ids)
    decided_ids = {decision.id for decision in decisions}
    if missing := [id for id in ids if id not in decided_ids]:
        raise NotFoundError(f"There is no decision on {missing[0]} to undo.")
    return decisions


def _last_decisions(draft: Draft, actor: str) -> list[Decision]:
    last = draft.decisions.last_standing(actor)
    if last is None:
        raise NotFoundError(
            f"There is no decision to undo that {actor} made.",
            remedy=Remedy("For another person's, give its id from ", Command("review log"), "."),
        )
    return draft.decisions.standing_in_batch(last.batch)


def _decide_selected(
    session: Session,
    kb: str,
    selection: Selection,
    action: Action | None,
    target: str | None = None,
) -> ReviewResult:
    """Make one decision on all selected candidates. With no action, each is taken as proposed."""
    ids = set(selection.ids)
    wanted = selection.wanted
    check_filter(wanted)
    if (ids and selection.all) or not (ids or selection.all or wanted.narrows_a_domain):
        raise InputError(Message("Give the ids of candidates, or ", Option("all", True), "."))
    with session.editing(kb) as draft:
        if wanted.domain:
            draft.domain(wanted.domain)
        if ids:
            candidates = _named_candidates(draft, selection)
            narrowed = draft.queue.open_among((candidate.id for candidate in candidates), wanted)
        else:
            candidates = narrowed = draft.queue.page(wanted)
        # An id that is not open stays among the choices, so that it is reported.
        not_open = ids - {candidate.id for candidate in candidates}
        choices = [Choice(id) for id in not_open]
        # If a head is approved as something else, its cluster is still approved as proposed.
        applies_to_all = not ids or action in (Action.INVALID, *TURNED_DOWN)
        for candidate in narrowed:
            if applies_to_all or candidate.id in ids:
                choices.append(Choice(candidate.id, action, target))
            else:
                choices.append(Choice(candidate.id))
        return deciding.decide(draft, candidates, choices, session.actor, strict=bool(ids))


def _named_candidates(draft: Draft, selection: Selection) -> list[Candidate]:
    """Find the open candidates with the selection's ids, and their clusters if it asks for them."""
    named = draft.queue.open_among(selection.ids)
    if not selection.cluster:
        return named
    values_by_domain: dict[str, set[str]] = defaultdict(set)
    for candidate in named:
        values_by_domain[candidate.domain].add(candidate.value)
    ids = {candidate.id for candidate in named}
    for domain, values in values_by_domain.items():
        members = draft.queue.proposed_for(draft.domain(domain).queue, values)
        ids.update(member.id for member in members)
    return draft.queue.open_among(ids)
