"""The layout of a result: which columns it has, in which order, and of which types.

A DataFrame, a file, a record of the service and Spark all get their layout from here.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import pyarrow as pa

from dqs.cleansing.plan import Plan
from dqs.columnar.column_names import find_column
from dqs.columnar.snake_names import snake_name
from dqs.errors import InputError, quoted
from dqs.messages import Option, Remedy
from dqs.text.keys import key

# A mapped column `X` becomes `X_Source`, `X_Output` and so on.
VERDICT_FIELDS = {
    "Source": pa.string(),
    "Output": pa.string(),
    "Status": pa.string(),
    "Confidence": pa.float64(),
    "Reason": pa.string(),
    "Suggestion": pa.string(),
}
RECORD_STATUS = "Record Status"
REJECT_REASON = "Reject Reason"

# What is put in order: cells, a batch's columns, or the descriptions of columns.
Item = TypeVar("Item")


@dataclass(frozen=True)
class ResultColumn:
    """One column of a result.

    `origin` is the position of the source's column that it copies or replaces, and is None for
    a column that dqs adds. `type` is its type unless it keeps that of its origin.
    """

    name: str
    origin: int | None = None
    is_copy: bool = False
    type: pa.DataType = field(default_factory=pa.string)


class ResultLayout:
    """The result's columns for a source with certain names. Errors call the source `place`."""

    def __init__(
        self, plan: Plan, source_names: Sequence[str], place: str, *, data_only: bool
    ) -> None:
        self.plan = plan
        self.data_only = data_only
        # The mapped columns in the source's order: for each position, its name in the mapping.
        self.mapped = _find_mapped_columns(plan, source_names, place)
        copies = [
            ResultColumn(name, position, is_copy=True) for position, name in enumerate(source_names)
        ]
        replacements = {
            column: self._columns_in_place_of(column, copies[position])
            for position, column in self.mapped.items()
        }
        self.columns = self.arrange(copies, replacements, ResultColumn(RECORD_STATUS))
        self.names = [column.name for column in self.columns]
        self._refuse_taken_names(place)

    def arrange(
        self,
        source: Sequence[Item],
        replacements: Mapping[str, Sequence[Item]],
        record_status: Item,
    ) -> list[Item]:
        """Put a result in order: the source, with each mapped column replaced, then the status."""
        arranged = list(source)
        for position, column in reversed(self.mapped.items()):
            arranged[position : position + 1] = replacements[column]
        if not self.data_only:
            arranged.append(record_status)
        return arranged

    def arrange_rejects(self, result: Sequence[Item], reasons: Item) -> list[Item]:
        """Put the rejects in order: the result, then the reasons if it has no verdicts.

        A source may be earlier rejects. Their old reasons then give way to the new.
        """
        if not self.data_only:
            return list(result)
        kept = [
            item
            for item, name in zip(result, self.names, strict=True)
            if snake_name(name) != snake_name(REJECT_REASON)
        ]
        return [*kept, reasons]

    def keeps_type(self, column: ResultColumn, source_type: pa.DataType) -> bool:
        """Whether a column of the result has the type of its origin, which is `source_type`."""
        if column.origin is None:
            return False
        if column.is_copy:
            return True
        return self.plan.value_kind(self.mapped[column.origin]).keeps_column(source_type)

    def _columns_in_place_of(self, column: str, original: ResultColumn) -> list[ResultColumn]:
        if self.data_only:
            return [ResultColumn(original.name, original.origin)]
        name = column.strip()
        prefixes = [name, *(f"{name}_{member}" for member in self.plan.members(column))]
        return [
            ResultColumn(f"{prefix}_{suffix}", type=column_type)
            for prefix in prefixes
            for suffix, column_type in VERDICT_FIELDS.items()
        ]

    def _refuse_taken_names(self, place: str) -> None:
        """Names are compared in any letter case, as a database or a later mapping would."""
        uses = Counter(map(key, self.names))
        for column in self.columns:
            if column.origin is None and uses[key(column.name)] > 1:
                raise InputError(
                    f"The result needs a column {quoted(column.name)},"
                    f" but {place} has one already.",
                    remedy=Remedy(
                        "Rename that column", Remedy(", or use ", Option("data_only", True)), "."
                    ),
                )


def _find_mapped_columns(plan: Plan, source_names: Sequence[str], place: str) -> dict[int, str]:
    mapped: dict[int, str] = {}
    for column in plan.judges:
        position = find_column(column, source_names, place)
        if position in mapped:
            raise InputError(f"The column {quoted(source_names[position])} is mapped twice.")
        mapped[position] = column
    return dict(sorted(mapped.items()))
