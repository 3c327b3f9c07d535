"""Pairing records that are neighbours in sorted order.

So a cluster that is too large for any block still hangs together. See Hernández and Stolfo, "The
merge/purge problem for large databases" (1995).
"""

import numpy as np
import pyarrow.compute as pc

from dqs.matching.arrays import Ints, Pairs, codes_of, combined_codes, stable_order
from dqs.matching.preparing.records import Records
from dqs.matching.subject import Subject


def sorted_neighbours(records: Records, subject: Subject, *, backwards: bool) -> Pairs:
    """Pair records that are neighbours when sorted by their name, read forwards or backwards."""
    names = [records.fields[position] for position in subject.name_fields] or records.fields[:1]
    if backwards:
        columns = [codes_of(pc.utf8_reverse(field.values))[0][field.codes] for field in names[::-1]]
    else:
        columns = [field.codes for field in names]
    order = stable_order(combined_codes([records.partitions + 1, *columns]))
    if records.other_start is None:
        return Pairs(order[:-1], order[1:]).ascending()
    return _with_nearest_of_other(order, records.other_start)


def _with_nearest_of_other(order: Ints, other_start: int) -> Pairs:
    """Pair each record of the first table with the other table's records before and after it."""
    places, other_places = np.flatnonzero(order < other_start), np.flatnonzero(order >= other_start)
    following = np.searchsorted(other_places, places)
    nearest = np.clip(np.concatenate([following - 1, following]), 0, len(other_places) - 1)
    return Pairs(np.tile(order[places], 2), order[other_places[nearest]])
