"""Catching a slip in typing the value that a synonym or an error belongs to.

A target that the domain lacks is added as a leading value. That must not happen to `Nahsville`
when the steward meant `Nashville`.
"""

from collections.abc import Set

from rapidfuzz import process
from rapidfuzz.distance import OSA

from dqs.errors import NotFoundError, quoted
from dqs.jobs.knowledge.values.checking import refuse_unknown_target, refuse_wrong_type
from dqs.store.drafts import Draft
from dqs.store.drafts.domains import DomainRow
from dqs.text.keys import key

_CHARACTERS_PER_EDIT = 4
_MOST_EDITS = 2
_MOST_SEARCHES = 10  # with more targets, it is quicker to read the domain's values once


def check_targets(
    draft: Draft, row: DomainRow, targets: Set[str], may_add: bool | None
) -> dict[str, NotFoundError]:
    """Check the targets that a steward named, and return an error for each that is a slip.

    If the steward has said whether new ones may be added, none is taken for a slip.
    """
    if may_add is None:
        return mistyped_targets(draft, row, targets)
    for target in sorted(set(targets) - row.values.stored_among(targets)):
        if not may_add:
            refuse_unknown_target(row, target)
        refuse_wrong_type(row.settings, target)
    return {}


def mistyped_targets(draft: Draft, row: DomainRow, targets: Set[str]) -> dict[str, NotFoundError]:
    """Return an error for each target that is unknown, and nearly the same as a stored value."""
    unknown = set(targets) - row.values.stored_among(targets)
    unknown -= draft.queue.mentioned_among(row.queue, unknown)
    return {
        target: NotFoundError(
            f"No value {quoted(target)} in {row.name}. Did you mean {quoted(nearest)}?",
            remedy="If it is a value of its own, add it first.",
        )
        for target, nearest in nearest_values(row, unknown).items()
    }


def nearest_values(row: DomainRow, unknown: Set[str]) -> dict[str, str]:
    """Map each text that is a slip away from a stored value to that value."""
    if not unknown:
        return {}
    fragments: list[str] | None = None
    if len(unknown) <= _MOST_SEARCHES:
        fragments = []
        for target in unknown:
            fragments += _pieces(key(target), _edits_allowed(target))
    values_by_key = {key(text): text for text in row.values.containing(fragments)}
    value_keys = list(values_by_key)
    meant = {}
    for target in unknown:
        nearest = process.extractOne(
            key(target), value_keys, scorer=OSA.distance, score_cutoff=_edits_allowed(target)
        )
        if nearest is None:
            continue
        nearest_key, distance, _ = nearest
        if distance > 0:
            meant[target] = values_by_key[nearest_key]
    return meant


def _edits_allowed(target: str) -> int:
    """Return how many edits away from a stored value a target still counts as a slip."""
    return min(len(target) // _CHARACTERS_PER_EDIT, _MOST_EDITS)


def _pieces(text: str, edits: int) -> list[str]:
    """Cut a text into pieces, of which at least one is left whole by so many edits.

    There is one piece more than there are edits. A character is left out between two pieces, so
    that swapping two neighbouring characters cannot spoil both.
    """
    step = (len(text) + 1) // (edits + 1)
    return [text[number * step : (number + 1) * step - 1] for number in range(edits + 1)]
