"""Recognising a column that only numbers the rows, and so says nothing about who a record is."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from dqs.text.keys import key

_ROW_ID_HEADING = re.compile(
    r"((row|record|rec|unique|line)[ _-]?)?(id|key|index|idx|no\.?|nr|number|#)"
    r"|row|pk|uuid|guid|unnamed: 0"
)
# In one table, the ids of records never agree. Between two tables, such an id may be shared.
_OWN_ID_HEADING = re.compile(r"(\b|_)(?i:id|key|uuid|guid)$|[a-z](Id|ID|Key)$")
_NUMBERED = r"^(?P<prefix>\D*)(?P<number>\d{1,15})$"
# Fewer numbers than this may follow each other by chance, as house numbers or ages do.
_SHORTEST_COUNTER = 10
# A counter has gaps where rows were deleted. It is taken for one while it fills half its range.
_WIDEST_RANGE_PER_ROW = 2
_SAMPLE_ROWS = 1000


def is_row_id(heading: str, texts: pa.ChunkedArray, *, linking: bool) -> bool:
    """Whether each row has a value of its own, and the heading or the numbers show it is an id."""
    if texts.null_count or not len(texts) or not _are_distinct(texts[:_SAMPLE_ROWS]):
        return False
    is_named_so = bool(_ROW_ID_HEADING.fullmatch(key(heading)))
    if not linking and _OWN_ID_HEADING.search(heading.strip()):
        is_named_so = True
    return (is_named_so or _is_counter(texts)) and _are_distinct(texts)


def _are_distinct(texts: pa.ChunkedArray) -> bool:
    return len(pc.unique(texts)) == len(texts)


def _is_counter(texts: pa.ChunkedArray) -> bool:
    """Whether the cells are close to a run such as 1, 2, 3 or C-101, C-102, C-103."""
    if len(texts) < _SHORTEST_COUNTER:
        return False
    if pc.extract_regex(texts[:_SAMPLE_ROWS], _NUMBERED).null_count:
        return False
    parts = pc.extract_regex(texts, _NUMBERED)
    if parts.null_count or len(pc.unique(pc.struct_field(parts, "prefix"))) > 1:
        return False
    extremes = pc.min_max(pc.struct_field(parts, "number").cast(pa.int64())).as_py()
    return bool(extremes["max"] - extremes["min"] < _WIDEST_RANGE_PER_ROW * len(texts))
