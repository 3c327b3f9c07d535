"""Grades, by which a summary counts changes of spacing apart from the other corrections.

A *grade* is a status as a small number, from best to worst, except that Corrected has two. The
better of those is for a cell that changed in spacing alone. A record has its cells' worst grade.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dqs.cleansing.verdict import SEVERITY, Status

STATUS_OF_GRADE = (
    Status.CORRECT,
    Status.CORRECTED,
    Status.CORRECTED,
    Status.NEW,
    Status.SUGGESTED,
    Status.INVALID,
)
SPACING_ONLY = STATUS_OF_GRADE.index(Status.CORRECTED)
WORST_GRADE_OF = {status: grade for grade, status in enumerate(STATUS_OF_GRADE)}
SEVERITY_OF_GRADE = np.array([SEVERITY[status] for status in STATUS_OF_GRADE], np.int8)


def grades_of(sources: pa.Array, outputs: pa.Array, statuses: Sequence[Status]) -> NDArray[np.int8]:
    """Grade the verdicts on some cells.

    A change is one of spacing if the words stay the same. So `K1A0B1` to `K1A 0B1` is a real one.
    """
    grades = np.array([WORST_GRADE_OF[status] for status in statuses], np.int8)
    corrected = np.flatnonzero(grades == WORST_GRADE_OF[Status.CORRECTED])
    if len(corrected):
        before, after = (_single_spaced(texts.take(corrected)) for texts in (sources, outputs))
        has_same_words = np.asarray(pc.equal(before, after).fill_null(False))
        grades[corrected[has_same_words]] = SPACING_ONLY
    return grades


def _single_spaced(texts: pa.Array) -> pa.Array:
    return pc.binary_join(pc.utf8_split_whitespace(pc.utf8_trim_whitespace(texts)), " ")
