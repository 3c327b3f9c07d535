"""Tables' names: the one that a database has, and the one that a user typed."""

import re
from collections.abc import Collection
from typing import NamedTuple

from dqs.text.keys import key

_QUOTED = r'"(?:[^"]|"")+"|`(?:[^`]|``)+`|\[(?:[^\]]|\]\])+\]'
_PART = re.compile(rf"(?:({_QUOTED})|([^.]*))(?:\.|\Z)")


class TableName(NamedTuple):
    """Only SQL Server's names have a `database`. What MariaDB calls one is the `schema`."""

    database: str | None
    schema: str
    name: str


class Definition(NamedTuple):
    """What a view, a routine, a synonym or a parent table takes its rows from.

    `text` is its SQL, or None where the login may not see it. `reads` is what a catalog lists.
    """

    name: TableName
    text: str | None = ""
    reads: tuple[TableName, ...] = ()


def split_name(typed: str) -> list[str]:
    """The parts of a dotted name without their quotes. The middle of `crm..Orders` is empty."""
    parts = []
    for match in _PART.finditer(typed):
        quoted, bare = match.groups()
        parts.append(quoted[1:-1].replace(quoted[-1] * 2, quoted[-1]) if quoted else bare)
        if not match[0].endswith("."):
            break
    return parts


def match_name(typed: str, names: Collection[str]) -> str | None:
    """The name as typed, or else the only one that differs from it in case or spacing."""
    if typed in names:
        return typed
    similar = [name for name in names if key(name) == key(typed)]
    return similar[0] if len(similar) == 1 else None
