"""Putting into one cell why a record is Invalid, for rejects that have no columns of verdicts."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.cleansing.batches.cleanser import CleansedBatch
from dqs.cleansing.batches.grades import WORST_GRADE_OF
from dqs.cleansing.verdict import Status

_SEPARATOR = "; "


def reject_reasons(batch: CleansedBatch) -> pa.Array:
    """Name each record's Invalid cells: `State: Not in domain; Born: Not a date`.

    A record that has none gets NULL.
    """
    invalid = WORST_GRADE_OF[Status.INVALID]
    is_invalid = batch.record_grades == invalid
    rows = np.flatnonzero(is_invalid)
    entries = []
    for name, (judged, *_) in batch.judged.items():
        reasons = judged.verdicts["Reason"].take(judged.indices.take(rows))
        entry = pc.binary_join_element_wise(f"{_SEPARATOR}{name.strip()}: ", reasons, "")
        entries.append(pc.if_else(batch.column_grades[name][rows] == invalid, entry, ""))
    texts = pc.utf8_slice_codeunits(pc.binary_join_element_wise(*entries, ""), len(_SEPARATOR))
    return pc.replace_with_mask(pa.nulls(len(is_invalid), pa.string()), pa.array(is_invalid), texts)
