"""Checking a filter on the queue. A slip in one must not widen a decision on many candidates."""

from numbers import Real

from dqs.errors import InputError
from dqs.jobs.faults import WrongValueError, check_type
from dqs.knowledge.candidates import Action
from dqs.messages import Message, Option
from dqs.store.drafts.queue.filters import Filter

LARGEST_COUNT = 10**15
_PROPOSABLE = Action.NEW, Action.SYNONYM, Action.ERROR, Action.PLACEHOLDER


def check_filter(wanted: Filter) -> None:
    """Refuse a filter with a part that no candidate could meet, or that is left blank."""
    if wanted.proposed not in (None, *_PROPOSABLE):
        advice = "Give new, synonym, error or placeholder."
        raise WrongValueError("proposed", wanted.proposed, advice)
    for name in "target", "search":
        text = getattr(wanted, name)
        check_type(name, text, str | None)
        if text is not None and not text.strip():
            raise InputError(Message(Option(name), " is blank."))
    _check_bounds(wanted, "count", LARGEST_COUNT, "Give a number from 0 up.")
    _check_bounds(wanted, "confidence", 1, "Give a number from 0 to 1.")


def _check_bounds(wanted: Filter, measure: str, largest: int, advice: str) -> None:
    for name in f"min_{measure}", f"max_{measure}":
        bound = getattr(wanted, name)
        if bound is None:
            continue
        if not isinstance(bound, Real) or bound < 0 or not bound <= largest:  # NaN fails too
            raise WrongValueError(name, bound, advice)
