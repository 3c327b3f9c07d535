"""The three kinds of value that a type can give: texts, numbers and dates.

A kind holds what its types have in common: how rules compare the values, and which cells of a
source keep their own type when only the cleansed data is written.
"""

import re
from datetime import date, datetime, time
from decimal import Decimal
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pyarrow as pa

_NUMBER_IN_A_RULE = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?")


class ValueKind:
    """How values are compared and kept. This base class does it for texts.

    Rules compare texts as they compare any text, and a cleansed cell is always written as text.
    """

    is_ordered = False
    keeps_typed_cells = False

    def canonical(self, value: Any) -> str | None:
        """Write a number or a date in the one form that needs no locale. A text has none."""
        return None

    def from_canonical(self, text: str) -> Any:
        """Read what `canonical` wrote."""
        return text

    def operand(self, text: str) -> Any:
        """Read a value as a rule writes it, or raise a `ValueError` that says what was expected."""
        return text

    def keeps_column(self, column_type: "pa.DataType") -> bool:
        """Whether a column of this Arrow type can hold the cleansed values."""
        return False

    def keeps_cell(self, cell: object) -> bool:
        """Whether a cell in a column of mixed Python objects already is a value of this kind."""
        return False

    def in_type_of(self, cell: object, value: Any) -> object:
        """Convert a value to the Python type of the cell that it replaces, if that can hold it."""
        return value


class _Numbers(ValueKind):
    """Values that are `Decimal`s. Their canonical form is digits and a period."""

    is_ordered = True
    keeps_typed_cells = True

    def canonical(self, value: Decimal) -> str:
        return format(value, "f")

    def from_canonical(self, text: str) -> Decimal:
        return Decimal(text)

    def operand(self, text: str) -> Decimal:
        if not _NUMBER_IN_A_RULE.fullmatch(text):
            raise ValueError("expected a number such as 1234.5.")
        return Decimal(text)

    def keeps_column(self, column_type: "pa.DataType") -> bool:
        from pyarrow.types import is_decimal, is_floating, is_integer  # slow to load

        return bool(is_integer(column_type) or is_floating(column_type) or is_decimal(column_type))

    def keeps_cell(self, cell: object) -> bool:
        return not isinstance(cell, str)

    def in_type_of(self, cell: object, value: Decimal) -> object:
        if isinstance(cell, float):
            return float(value)
        if isinstance(cell, int) and value == int(value):
            return int(value)
        return value


class _Dates(ValueKind):
    """Values that are `date`s. Their canonical form is that of ISO 8601."""

    is_ordered = True
    keeps_typed_cells = True

    def canonical(self, value: date) -> str:
        return value.isoformat()

    def from_canonical(self, text: str) -> date:
        return date.fromisoformat(text)

    def operand(self, text: str) -> date:
        try:
            return date.fromisoformat(text)
        except ValueError:
            raise ValueError("expected a date such as 2024-01-31.") from None

    def keeps_column(self, column_type: "pa.DataType") -> bool:
        from pyarrow.types import is_date, is_timestamp  # slow to load

        return bool(is_date(column_type) or is_timestamp(column_type))

    def keeps_cell(self, cell: object) -> bool:
        return isinstance(cell, date)  # a spreadsheet's day number is no date yet

    def in_type_of(self, cell: object, value: date) -> object:
        return datetime.combine(value, time()) if isinstance(cell, datetime) else value


TEXTS = ValueKind()
NUMBERS: ValueKind = _Numbers()
DATES: ValueKind = _Dates()
