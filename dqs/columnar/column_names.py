"""Finding a column by the name that a user typed."""

from collections.abc import Sequence

from dqs.columnar.snake_names import snake_name
from dqs.errors import InputError, not_found, quoted
from dqs.text.keys import key


def written_name(name: str, columns: Sequence[str]) -> str:
    """Return the name that a column has in an earlier result, which may be in snake case."""
    if key(name) not in map(key, columns) and snake_name(name) in columns:
        return snake_name(name)
    return name


def find_column(name: str, columns: Sequence[str], place: str) -> int:
    """Return the position of a column. `place` names the table, for an error.

    If no column has exactly that name, one that differs only in letter case or spacing is taken.
    """
    positions = [i for i, column in enumerate(columns) if column == name]
    if not positions:
        positions = [i for i, column in enumerate(columns) if key(column) == key(name)]
    if not positions:
        raise not_found("column", name, columns, place)
    if len(positions) > 1:
        numbers = " and ".join(str(position + 1) for position in positions)
        raise InputError(
            f"Columns {numbers} of {place} are both named {quoted(name)}.",
            remedy="Rename one of them.",
        )
    return positions[0]
