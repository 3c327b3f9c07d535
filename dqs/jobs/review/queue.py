"""Deciding on the candidates of a knowledge base. Decisions change its draft, and can be undone."""

from collections.abc import Sequence
from typing import Any

from dqs.errors import InputError, NotFoundError
from dqs.jobs import access
from dqs.jobs.access import StoreLocation
from dqs.jobs.review import deciding
from dqs.jobs.review.deciding import TURNED_DOWN, Decided
from dqs.knowledge.candidates import Action, Candidate, Choice
from dqs.store.queue import Decision


def approve(
    kb: str,
    *ids: int,
    as_: str | None = None,
    of: str | None = None,
    store: StoreLocation = None,
    **selection: Any,
) -> Decided:
    """Approve as proposed, or `as_` something else. `selection` is as for `select`."""
    takes_target = as_ in (Action.SYNONYM, Action.ERROR)
    if not takes_target and (of or as_ not in (None, Action.NEW, Action.PLACEHOLDER)):
        raise InputError(
            "Approve --as new or --as placeholder, or --as synonym or --as error with --of VALUE."
        )
    return _select_and_decide(
        kb, ids, Choice(0, Action(as_) if as_ else None, of), store, selection
    )


def reject(kb: str, *ids: int, store: StoreLocation = None, **selection: Any) -> Decided:
    """It is not proposed again. A guess that it stood for is not made, once that is published."""
    return _select_and_decide(kb, ids, Choice(0, Action.REJECT), store, selection)


def invalid(kb: str, *ids: int, store: StoreLocation = None, **selection: Any) -> Decided:
    return _select_and_decide(kb, ids, Choice(0, Action.INVALID), store, selection)


def exclude(kb: str, *ids: int, store: StoreLocation = None, **selection: Any) -> Decided:
    return _select_and_decide(kb, ids, Choice(0, Action.EXCLUDE), store, selection)


def decide(
    kb: str, choices: Sequence[Choice], *, by: str | None = None, store: StoreLocation = None
) -> Decided:
    """Make all of these decisions, or none."""
    with access.editing(kb, store) as draft:
        return deciding.decide(draft, deciding.open_candidates(draft), choices, by, strict=True)


def undo(kb: str, *ids: int, by: str | None = None, store: StoreLocation = None) -> int:
    """Undo the decisions on these candidates, or else those that were last made together."""
    with access.editing(kb, store) as draft:
        standing = {each.id: each for each in draft.queue.standing()}
        if not ids:
            last = max((each.batch for each in standing.values()), default=None)
            ids = tuple(each.id for each in standing.values() if each.batch == last)
        missing = [id for id in ids if id not in standing]
        if missing or not ids:
            raise NotFoundError(
                f"There is no decision{f' on {missing[0]}' if ids else ''} to undo."
            )
        deciding.undo(draft, [*standing.values()], set(ids), by)
    return len(set(ids))


def log(kb: str, *, store: StoreLocation = None) -> Sequence[Decision]:
    access.refuse_reference(kb)
    with access.opening(access.parse(kb)[0], store) as draft:
        return draft.queue.log()


def list(
    kb: str, *, domain: str | None = None, min_confidence: float = 0, store: StoreLocation = None
) -> Sequence[Candidate]:
    """The most frequent first, each new value followed by the rest of its cluster."""
    access.refuse_reference(kb)
    with access.opening(access.parse(kb)[0], store) as draft:
        return deciding.select(
            draft,
            deciding.open_candidates(draft),
            (),
            all=True,
            domain=domain,
            min_confidence=min_confidence,
        )


def _select_and_decide(
    kb: str, ids: Sequence[int], choice: Choice, store: StoreLocation, selection: dict[str, Any]
) -> Decided:
    if selection.get("min_confidence") and not ids:
        selection = selection | {"all": True}
    if bool(ids) == bool(selection.get("all")):
        raise InputError("Give the ids of candidates, or --all.")
    with access.editing(kb, store) as draft:
        found = deciding.open_candidates(draft)
        unknown = {*ids} - {each.id for each in found}
        chosen = [*unknown, *(each.id for each in deciding.select(draft, found, ids, **selection))]
        # The rest of a cluster is approved as proposed, whatever becomes of its head.
        own = not ids or choice.action in (Action.INVALID, *TURNED_DOWN)
        choices = [choice._replace(id=id) if own or id in ids else Choice(id) for id in chosen]
        return deciding.decide(draft, found, choices, None, strict=bool(ids))
