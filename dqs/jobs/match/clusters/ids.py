"""Giving clusters ids that do not depend on the order of the rows, and last from run to run.

An id is `C` and ten digits and consonants, which no spreadsheet takes for a number or a date. It
is made from the fingerprint of one of the cluster's records.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dqs.jobs.match.clusters.previous import PreviousIds
from dqs.jobs.match.records import Records
from dqs.profiling.hashing import Hashes
from dqs.similarity.arrays import Ints

_ID_CHARACTERS = np.frombuffer(b"23456789BCDFGHJKMNPQRSTVWXZ", np.uint8)
_ID_LENGTH = 11
# This is added to the number behind an id that is taken. Any odd number would do.
_RETRY_STEP = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class ClusterChanges:
    """How the clusters differ from those of an earlier result.

    `kept` clusters have an old id, and `new` ones do not. `merges` counts the clusters that join
    records of several old ones, and `splits` the old ones whose records are now in several.
    `retired` counts the old ids that no cluster has any more, and `reused_keys` the records that
    have the key of quite another one.
    """

    kept: int
    new: int
    merges: int
    splits: int
    retired: int
    reused_keys: int


def new_ids(records: Records, cluster: Ints) -> pa.Array:
    """Return an id for each cluster, in the order of the clusters' numbers."""
    return _unused_ids(_smallest_fingerprints(records, cluster), pa.array([], pa.string()))


def continued_ids(
    records: Records, cluster: Ints, previous: PreviousIds
) -> tuple[pa.Array, ClusterChanges]:
    """Return an id for each cluster, which is its id in the earlier result wherever possible."""
    old_ids = previous.ids
    overlaps = _overlaps(records, cluster, previous.of_row)

    numbers = _smallest_fingerprints(records, cluster) + previous.digest
    inherited = _inherited(overlaps, len(numbers))
    is_new = inherited < 0
    # The earlier result and the cells go into a new id too, so that an id which was retired does
    # not return with a key that is used again.
    new_rows = np.flatnonzero(is_new[cluster])
    np.add.at(numbers, cluster[new_rows], records.cell_hashes(new_rows))
    ids = pc.replace_with_mask(
        old_ids.take(pa.array(inherited, mask=is_new)),
        pa.array(is_new),
        _unused_ids(numbers[is_new], old_ids),
    )
    kept = int(np.count_nonzero(~is_new))
    return ids, ClusterChanges(
        kept=kept,
        new=len(numbers) - kept,
        merges=int(np.count_nonzero(np.bincount(overlaps["new"]) > 1)),
        splits=int(np.count_nonzero(np.bincount(overlaps["old"]) > 1)),
        retired=len(old_ids) - kept,
        reused_keys=previous.reused_keys,
    )


def _overlaps(records: Records, cluster: Ints, old_cluster: Ints) -> pd.DataFrame:
    """List each `old` and `new` cluster that share records, those that share most first."""
    members = pd.DataFrame(
        {"old": old_cluster, "new": cluster, "fingerprint": records.fingerprints}
    )
    groups = members[old_cluster >= 0].groupby(["old", "new"], as_index=False, sort=False)
    overlaps = groups["fingerprint"].agg(["size", "min"])
    return overlaps.sort_values(["size", "min"], ascending=[False, True])


def _inherited(overlaps: pd.DataFrame, cluster_count: int) -> Ints:
    """Give each cluster the old cluster whose id it takes over, or -1. Each is given only once."""
    inherited = np.full(cluster_count, -1)
    while len(overlaps):
        is_best_for_both = ~overlaps["old"].duplicated() & ~overlaps["new"].duplicated()
        heirs = overlaps[is_best_for_both]
        inherited[heirs["new"]] = heirs["old"]
        is_settled = overlaps["old"].isin(heirs["old"]) | overlaps["new"].isin(heirs["new"])
        overlaps = overlaps[~is_settled]
    return inherited


def _smallest_fingerprints(records: Records, cluster: Ints) -> Hashes:
    smallest = np.full(cluster.max(initial=-1) + 1, np.iinfo(np.uint64).max, np.uint64)
    np.minimum.at(smallest, cluster, records.fingerprints)
    return smallest


def _unused_ids(numbers: Hashes, taken: pa.Array) -> pa.Array:
    """Spell each number as an id. Where two get the same, the smaller number keeps it."""
    order = np.argsort(numbers, kind="stable")
    numbers = numbers[order]
    id_count = np.uint64(len(_ID_CHARACTERS) ** (_ID_LENGTH - 1))
    # Records with the same cells and no key, such as blank ones, have the same fingerprint.
    earlier_equals = np.arange(len(numbers)) - np.searchsorted(numbers, numbers)
    numbers = numbers + earlier_equals.astype(np.uint64)
    while True:
        ids = _spelled(numbers)
        is_repeated = pd.Series(numbers % id_count).duplicated().to_numpy()
        is_taken = is_repeated | np.asarray(pc.is_in(ids, taken))
        if not is_taken.any():
            return ids.take(np.argsort(order))
        numbers[is_taken] += _RETRY_STEP


def _spelled(numbers: Hashes) -> pa.Array:
    characters = np.full((len(numbers), _ID_LENGTH), ord("C"), np.uint8)
    for place in range(1, _ID_LENGTH):
        numbers, digits = np.divmod(numbers, np.uint64(len(_ID_CHARACTERS)))
        characters[:, place] = _ID_CHARACTERS[digits]
    buffers = [None, pa.py_buffer(characters.ravel())]
    return pa.Array.from_buffers(pa.binary(_ID_LENGTH), len(characters), buffers).cast(pa.string())
