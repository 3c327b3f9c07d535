"""The columns that a match adds, and what it makes of columns that an earlier job has added."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from dqs.cleansing.layout import RECORD_STATUS, VERDICT_FIELDS
from dqs.columnar.column_names import written_name
from dqs.text.keys import key

CLUSTER_ID = "Cluster Id"
CLUSTER_SIZE = "Cluster Size"
MATCH_KEY = "Match Key"
MATCH_STATUS = "Match Status"
MATCH_CONFIDENCE = "Match Confidence"
MATCH_REASON = "Match Reason"
SURVIVOR = "Survivor"
SURVIVOR_KEY = "Survivor Key"
MEMBER_KEYS = "Member Keys"
CELL_SOURCES = "Cell Sources"
INVALID_CELLS = "Invalid Cells"  # golden records have it only if cleansing has judged their cells

_VERDICT_COLUMNS = (MATCH_STATUS, MATCH_CONFIDENCE, MATCH_REASON)
DUPLICATE_COLUMNS = (CLUSTER_ID, CLUSTER_SIZE, *_VERDICT_COLUMNS, SURVIVOR)
LINK_COLUMNS = (MATCH_KEY, *_VERDICT_COLUMNS)
GOLDEN_COLUMNS = (CLUSTER_ID, CLUSTER_SIZE, SURVIVOR_KEY, MEMBER_KEYS, CELL_SOURCES)

# This goes before the name of a source's column that a match needs for one of its own.
_RENAMING_PREFIX = "Source "


@dataclass(frozen=True)
class Field:
    """One fact about a record, such as its phone number.

    It is usually one column. In the result of a cleanse it is several: `position` is then that of
    `Phone_Output`, and `companions` are those of `Phone_Source`, `Phone_Status` and so on.
    `status_position` is that of `Phone_Status`.
    """

    name: str
    position: int
    companions: tuple[int, ...] = ()
    status_position: int | None = None


def fields_of(headings: Sequence[str]) -> list[Field]:
    """List a table's fields under distinct names, without the columns in which dqs keeps books."""
    positions = {key(heading): position for position, heading in enumerate(headings)}
    bookkeeping = earlier_match_columns(headings)
    cleansed: dict[int, Field] = {}
    for position, heading in enumerate(headings):
        if key(heading).endswith("_output"):
            name = heading.strip()[: -len("_output")]
            if _full_set([f"{name}_Source", f"{name}_Status"], headings):
                parts = [key(f"{name}_{suffix}") for suffix in VERDICT_FIELDS if suffix != "Output"]
                companions = tuple(positions[part] for part in parts if part in positions)
                status_position = positions[key(f"{name}_Status")]
                cleansed[position] = Field(name, position, companions, status_position)
                bookkeeping.update(companions)
    if cleansed:
        bookkeeping |= _full_set([RECORD_STATUS], headings)

    fields: dict[str, Field] = {}
    for position, heading in enumerate(headings):
        if position not in bookkeeping:
            field = cleansed.get(position, Field(heading, position))
            name = field.name if field.name.strip() else f"Column {position + 1}"
            while key(name) in fields:
                name = f"{name} ({position + 1})"
            fields[key(name)] = replace(field, name=name)
    return list(fields.values())


def earlier_match_columns(headings: Sequence[str]) -> set[int]:
    """Find the columns that an earlier match wrote. They are known by being there as a full set."""
    earlier: set[int] = set()
    for names in DUPLICATE_COLUMNS, LINK_COLUMNS, GOLDEN_COLUMNS:
        earlier |= _full_set(names, headings)
    earlier |= _full_set([*GOLDEN_COLUMNS, INVALID_CELLS], headings)
    if earlier:  # a match before that one may have left columns that had to be renamed
        for name in *DUPLICATE_COLUMNS, *LINK_COLUMNS:
            earlier |= _full_set([_RENAMING_PREFIX + name], headings)
    return earlier


def carried_columns(
    headings: Sequence[str], added: Sequence[str], key_position: int | None
) -> dict[int, str]:
    """Name the source's columns that stand before the `added` ones in a result, by position.

    If the source is itself such a result, its old columns give way to the new. Any other column
    that has one of their names is kept under a longer one.
    """
    replaced = _full_set(added, headings)
    if CLUSTER_ID in added:  # nor would the verdicts on a record be true of its golden record
        replaced |= _full_set(DUPLICATE_COLUMNS, headings)
    if CELL_SOURCES in added:
        replaced |= _full_set(GOLDEN_COLUMNS, headings)
        replaced |= _full_set([*GOLDEN_COLUMNS, INVALID_CELLS], headings)
    replaced -= {key_position}
    added_keys = set(map(key, added))
    taken = added_keys | set(map(key, headings))
    carried: dict[int, str] = {}
    for position, heading in enumerate(headings):
        if position in replaced:
            continue
        name = heading
        if key(heading) in added_keys:
            while key(name) in taken:
                name = _RENAMING_PREFIX + name
            taken.add(key(name))
        carried[position] = name
    return carried


def _full_set(names: Sequence[str], headings: Sequence[str]) -> set[int]:
    """Return the positions of all these names, or none at all if one of them is missing."""
    positions = {key(heading): position for position, heading in enumerate(headings)}
    keys = [key(written_name(name, headings)) for name in names]
    if all(name_key in positions for name_key in keys):
        return {positions[name_key] for name_key in keys}
    return set()
