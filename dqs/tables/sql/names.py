"""The full names of tables, and how the names that users type are split and matched."""

import re
from collections.abc import Collection
from typing import NamedTuple

from dqs.text.keys import key

_QUOTED = r'"(?:[^"]|"")+"|`(?:[^`]|``)+`|\[(?:[^\]]|\]\])+\]'
_PART = re.compile(rf"(?:({_QUOTED})|([^.]*))(?:\.|\Z)")


class TableName(NamedTuple):
    """A table's full name, as its database spells it.

    Only on SQL Server is there a `database`. What MariaDB calls a database is the `schema` here.
    """

    database: str | None
    schema: str
    name: str


class Definition(NamedTuple):
    """Where a view, a routine, a synonym or a parent table takes its rows from.

    `text` is its SQL, or None if the login may not see that. `reads` has the tables that the
    database's catalog lists for it.
    """

    name: TableName
    text: str | None = ""
    reads: tuple[TableName, ...] = ()


def split_name(typed: str) -> list[str]:
    """Split a dotted name into its parts, unquoted. The middle of `crm..Orders` is empty."""
    parts = []
    for match in _PART.finditer(typed):
        quoted, bare = match.groups()
        if quoted:
            closing_quote = quoted[-1]
            parts.append(quoted[1:-1].replace(closing_quote * 2, closing_quote))
        else:
            parts.append(bare)
        if not match[0].endswith("."):
            break
    return parts


def match_name(typed: str, names: Collection[str]) -> str | None:
    """Find the name as it was typed, or else the only one that differs in case or spacing."""
    if typed in names:
        return typed
    similar = [name for name in names if key(name) == key(typed)]
    return similar[0] if len(similar) == 1 else None
