"""Deciding on the candidates of a knowledge base. Decisions change its draft, and can be undone."""

from collections.abc import Sequence
from typing import Any

from dqs.errors import InputError, NotFoundError
from dqs.jobs import kb_names
from dqs.jobs.review import deciding
from dqs.jobs.review.deciding import TURNED_DOWN, Decided
from dqs.jobs.session import Session
from dqs.knowledge.candidates import Action, Candidate, Choice
from dqs.store.queue import Decision


def approve(
    session: Session,
    kb: str,
    *ids: int,
    as_: str | None = None,
    of: str | None = None,
    **selection: Any,
) -> Decided:
    """Approve as proposed, or `as_` something else. `selection` is as for `select`."""
    takes_target = as_ in (Action.SYNONYM, Action.ERROR)
    if not takes_target and (of or as_ not in (None, Action.NEW, Action.PLACEHOLDER)):
        raise InputError(
            "Approve --as new or --as placeholder, or --as synonym or --as error with --of VALUE."
        )
    return _select_and_decide(
        session, kb, ids, Choice(0, Action(as_) if as_ else None, of), selection
    )


def reject(session: Session, kb: str, *ids: int, **selection: Any) -> Decided:
    """It is not proposed again. A guess that it stood for is not made, once that is published."""
    return _select_and_decide(session, kb, ids, Choice(0, Action.REJECT), selection)


def invalid(session: Session, kb: str, *ids: int, **selection: Any) -> Decided:
    return _select_and_decide(session, kb, ids, Choice(0, Action.INVALID), selection)


def exclude(session: Session, kb: str, *ids: int, **selection: Any) -> Decided:
    return _select_and_decide(session, kb, ids, Choice(0, Action.EXCLUDE), selection)


def decide(session: Session, kb: str, choices: Sequence[Choice]) -> Decided:
    """Make all of these decisions, or none."""
    with session.editing(kb) as draft:
        return deciding.decide(
            draft, deciding.open_candidates(draft), choices, session.actor, strict=True
        )


def undo(session: Session, kb: str, *ids: int) -> int:
    """Undo the decisions on these candidates, or else those that were last made together."""
    with session.editing(kb) as draft:
        standing = {each.id: each for each in draft.queue.standing()}
        if not ids:
            last = max((each.batch for each in standing.values()), default=None)
            ids = tuple(each.id for each in standing.values() if each.batch == last)
        missing = [id for id in ids if id not in standing]
        if missing or not ids:
            raise NotFoundError(
                f"There is no decision{f' on {missing[0]}' if ids else ''} to undo."
            )
        deciding.undo(draft, [*standing.values()], set(ids), session.actor)
    return len(set(ids))


def log(session: Session, kb: str) -> Sequence[Decision]:
    kb_names.refuse_reference(kb)
    with session.reading(kb_names.parse(kb)[0]) as draft:
        return draft.queue.log()


def list_candidates(
    session: Session, kb: str, *, domain: str | None = None, min_confidence: float = 0
) -> Sequence[Candidate]:
    """The most frequent first, each new value followed by the rest of its cluster."""
    kb_names.refuse_reference(kb)
    with session.reading(kb_names.parse(kb)[0]) as draft:
        return deciding.select(
            draft,
            deciding.open_candidates(draft),
            (),
            all=True,
            domain=domain,
            min_confidence=min_confidence,
        )


def _select_and_decide(
    session: Session, kb: str, ids: Sequence[int], choice: Choice, selection: dict[str, Any]
) -> Decided:
    if selection.get("min_confidence") and not ids:
        selection = selection | {"all": True}
    if bool(ids) == bool(selection.get("all")):
        raise InputError("Give the ids of candidates, or --all.")
    with session.editing(kb) as draft:
        found = deciding.open_candidates(draft)
        unknown = {*ids} - {each.id for each in found}
        chosen = [*unknown, *(each.id for each in deciding.select(draft, found, ids, **selection))]
        # The rest of a cluster is approved as proposed, whatever becomes of its head.
        own = not ids or choice.action in (Action.INVALID, *TURNED_DOWN)
        choices = [choice._replace(id=id) if own or id in ids else Choice(id) for id in chosen]
        return deciding.decide(draft, found, choices, session.actor, strict=bool(ids))
