"""Finding a column by the name that a user typed."""

from collections.abc import Sequence

from dqs.errors import InputError, not_found, quoted
from dqs.text.keys import key


def find_column(name: str, columns: Sequence[str], place: str) -> int:
    """The position of the column of that name, or else of that name in another case or spacing."""
    found = [i for i, column in enumerate(columns) if column == name] or [
        i for i, column in enumerate(columns) if key(column) == key(name)
    ]
    if not found:
        raise not_found("column", name, columns, place)
    if len(found) > 1:
        positions = " and ".join(str(position + 1) for position in found)
        raise InputError(
            f"Columns {positions} of {place} are both named {quoted(name)}. Rename one of them."
        )
    return found[0]
