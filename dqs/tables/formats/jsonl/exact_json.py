"""Reading and writing JSON so that its numbers keep all their digits."""

import json
from collections import Counter
from decimal import Decimal, InvalidOperation
from math import isfinite
from typing import Any

from dqs.columnar.cells import render
from dqs.errors import InputError, quoted

MAX_DEPTH = 200  # as in pydantic's parser. Python's stack gives out a few hundred levels later.
_LARGEST_EXPONENT = 400  # a little past a float's, so that no number is written out endlessly
_TOO_DEEP = f"lists and objects are nested over {MAX_DEPTH} deep"

_encode_text = json.JSONEncoder(ensure_ascii=False).encode


def object_with_distinct_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Make a `Decoder`'s object, and refuse a repeated key, of which one value would be lost."""
    record = dict(pairs)
    if len(record) < len(pairs):
        [(repeated_key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {quoted(repeated_key)} is there twice")
    return record


class Decoder(json.JSONDecoder):
    """Reads numbers exactly, and raises `ValueError` for any text that dqs cannot carry."""

    def __init__(self, **options: Any) -> None:
        super().__init__(parse_float=parse_number, **options)

    def decode(self, text: str) -> Any:  # type: ignore[override]
        """Parse a JSON text, and refuse one that is nested too deeply."""
        try:
            document = super().decode(text)
        except RecursionError:
            raise ValueError(_TOO_DEEP) from None
        if text.count("[") + text.count("{") > MAX_DEPTH and _depth(document) > MAX_DEPTH:
            raise ValueError(_TOO_DEEP)
        return document


def parse_number(text: str) -> float | Decimal:
    """Read a JSON number: as a float where one holds it as it was written, or else as a Decimal."""
    number = float(text)
    if repr(number) == text:
        return number
    try:
        exact = Decimal(text)
    except InvalidOperation:  # an exponent too long even for a Decimal
        raise _out_of_range(text) from None
    if Decimal(repr(number)) == exact:
        return number
    if abs(exact.adjusted()) > _LARGEST_EXPONENT:
        raise _out_of_range(text)
    return exact


def encode(cell: object) -> str:
    """Write a cell as JSON. What JSON has no type for is written as text."""
    if type(cell) is int or (isinstance(cell, float) and isfinite(cell)):
        return str(cell)
    if cell is None:
        return "null"
    if isinstance(cell, str | int):
        return _encode_text(cell)
    if isinstance(cell, Decimal) and cell.is_finite():
        return str(cell)
    try:
        if isinstance(cell, dict):
            members = (f"{_encode_text(name)}: {encode(value)}" for name, value in cell.items())
            return f"{{{', '.join(members)}}}"
        if isinstance(cell, list | tuple):
            return f"[{', '.join(map(encode, cell))}]"
    except RecursionError:
        raise InputError(f"In a cell, {_TOO_DEEP}.") from None
    return _encode_text(render(cell, exact=True))


def _out_of_range(text: str) -> ValueError:
    return ValueError(f"the number {quoted(text)} is out of range")


def _depth(document: object) -> int:
    """Count the levels of lists and objects, a level at a time and so without recursion."""
    depth = 0
    level = [document]
    while containers := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        level = []
        for container in containers:
            level.extend(container.values() if isinstance(container, dict) else container)
    return depth
