"""Nested data as the rows of a CSV file, one number to a row, which git can show changes in.

A row has a path and a value in JSON, such as `model/fields/#0/role` and `"surname"`. JSON writes a
float with all its digits, so what is read back is exactly what was written.
"""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any
from urllib.parse import unquote

from dqs.errors import InputError, quoted

HEADER = "Name", "Value"

_INDEX_MARK = "#"
_ESCAPES = str.maketrans({"%": "%25", "/": "%2F", _INDEX_MARK: "%23"})
_DEEPEST_PATH = 10


def as_rows(data: Any, path: Sequence[str] = ()) -> Iterator[tuple[str, str]]:
    """List each number or text in the data, and each empty list or object, with its path."""
    if data and isinstance(data, dict):
        for name in sorted(data):
            yield from as_rows(data[name], [*path, name.translate(_ESCAPES)])
    elif data and isinstance(data, list):
        for index, item in enumerate(data):
            yield from as_rows(item, [*path, f"{_INDEX_MARK}{index}"])
    else:
        yield "/".join(path), json.dumps(data, ensure_ascii=False)


def from_rows(rows: Iterable[Sequence[str]]) -> Any:
    """Put together again what `as_rows` took apart. The rows may be in any order."""
    entries = []
    for row in rows:
        if len(row) != len(HEADER) or row[0].count("/") >= _DEEPEST_PATH:
            raise InputError(f"{quoted(','.join(row))} is not a name and a value.")
        path, text = row
        entries.append((path.split("/"), _value(path, text)))
    return _nested(entries, depth=0)


def _value(path: str, text: str) -> Any:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        value = math.nan
    is_nested = isinstance(value, dict | list) and len(value) > 0
    if is_nested or (isinstance(value, float) and not math.isfinite(value)):
        raise InputError(f"{quoted(path)} must be a number or a quoted text, not {quoted(text)}.")
    return value


def _nested(entries: list[tuple[list[str], Any]], depth: int) -> Any:
    """Build the data from entries whose paths agree in their first `depth` steps."""
    by_step: dict[str, list[tuple[list[str], Any]]] = {}
    for path, value in entries:
        if len(path) > depth:
            by_step.setdefault(path[depth], []).append((path, value))
        elif len(entries) == 1:
            return value
        else:
            raise InputError(f"{quoted('/'.join(path))} is listed twice.")
    if not any(step.startswith(_INDEX_MARK) for step in by_step):
        return {unquote(step): _nested(below, depth + 1) for step, below in by_step.items()}
    indexes = [f"{_INDEX_MARK}{index}" for index in range(len(by_step))]
    if set(indexes) != by_step.keys():
        first_path, _ = entries[0]
        raise InputError(f"The items of {quoted('/'.join(first_path[:depth]))} have a gap.")
    return [_nested(by_step[index], depth + 1) for index in indexes]
