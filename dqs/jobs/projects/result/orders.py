"""The orders in which a result can be shown, and taking one page out of an order."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dqs.cleansing.verdict import Status
from dqs.columnar.cells import bare_texts
from dqs.jobs.projects.result.files import Mask, Numbers
from dqs.jobs.projects.result.words import places_in

_NUMBER = r"^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)$"
_ITEMS_PER_STEP = 1 << 16


def certainty_of(verdicts: pa.RecordBatch) -> NDArray[np.float64]:
    """Give each verdict a number that is lower the sooner a steward should look at it.

    A guess that was applied comes first, since it does harm if nobody looks. Suggestions are next,
    then sure changes, and then the cells that were left as they are.
    """
    statuses = verdicts["Status"]
    confidence = np.asarray(verdicts["Confidence"])

    def has(status: Status) -> Mask:
        return np.asarray(pc.equal(statuses, status.value))

    is_real_change = has(Status.CORRECTED) & ~np.asarray(verdicts["spacing_only"])
    tiers = [
        is_real_change & (confidence < 1),
        has(Status.SUGGESTED),
        is_real_change,
        has(Status.INVALID),
        has(Status.NEW),
        has(Status.CORRECTED),
    ]
    tier = np.select(tiers, range(len(tiers)), len(tiers))
    return np.asarray(tier + confidence / 2)


def ranks_of(texts: pa.Array) -> Numbers:
    """Rank texts as people sort them: numbers by their size, then words, and blanks last."""
    keys = pc.utf8_trim_whitespace(bare_texts(texts))
    numbers = pc.if_else(pc.match_substring_regex(keys, _NUMBER), keys, None).cast(pa.float64())
    by = {"is_blank": pc.equal(keys, ""), "number": numbers, "key": keys, "text": texts}
    order = pc.sort_indices(pa.record_batch(by), [(name, "ascending") for name in by])
    return places_in(np.asarray(order))


def order_by(keys: NDArray[np.number]) -> Numbers:
    """List the items from the lowest key to the highest. Equal ones keep their order."""
    return np.argsort(keys, kind="stable").astype(np.int32)


def page_of(
    shown: Mask,
    order: Numbers | None,
    start: int,
    stop: int,
    later_places: Numbers | None = None,
) -> Numbers:
    """Return the shown items from `start` to `stop` in an order. With none, they are as numbered.

    The last items may have been added after the order was made. Each of those goes behind the item
    that stands at its place in `later_places`. Whole steps before the page are only counted.
    """
    if later_places is None:
        later_places = np.empty(0, np.int32)
    ordered_count = len(shown) - len(later_places)
    later = np.flatnonzero(shown[ordered_count:])
    later = later[np.argsort(later_places[later], kind="stable")]
    places_of_later = later_places[later]

    parts: list[Numbers] = [np.empty(0, np.int64)]
    passed = 0
    for first in range(0, ordered_count, _ITEMS_PER_STEP):
        end = min(first + _ITEMS_PER_STEP, ordered_count)
        is_shown = shown[first:end] if order is None else shown.take(order[first:end])
        low, high = np.searchsorted(places_of_later, np.array([first, end], later_places.dtype))
        count = int(np.count_nonzero(is_shown) + high - low)
        if count and passed + count > start:
            places = np.flatnonzero(is_shown)[: stop - passed] + first
            items = places if order is None else order[places]
            if high > low:
                behind = np.searchsorted(places, places_of_later[low:high], side="right")
                items = np.insert(items, behind, later[low:high] + ordered_count)
            parts.append(items[max(start - passed, 0) : stop - passed])
        passed += count
        if passed >= stop:
            break
    return np.concatenate(parts)
