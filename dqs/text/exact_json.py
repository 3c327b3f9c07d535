"""JSON whose numbers keep all their digits."""

import json
from decimal import Decimal
from math import isfinite

from dqs.errors import quoted
from dqs.text.cells import render

_encode_text = json.JSONEncoder(ensure_ascii=False).encode


def number_of(text: str) -> float | Decimal:
    """A float where one holds the number as it was written."""
    number = float(text)
    if repr(number) == text or Decimal(repr(number)) == Decimal(text):
        return number
    if abs(Decimal(text).adjusted()) > 400:
        raise ValueError(f"the number {quoted(text)} is out of range")
    return Decimal(text)


def encode(cell: object) -> str:
    if isinstance(cell, str | int) or cell is None:
        return _encode_text(cell)
    if isinstance(cell, float | Decimal) and isfinite(cell):
        return str(cell)
    if isinstance(cell, dict):
        return f"{{{', '.join(f'{_encode_text(k)}: {encode(v)}' for k, v in cell.items())}}}"
    if isinstance(cell, list | tuple):
        return f"[{', '.join(map(encode, cell))}]"
    return _encode_text(render(cell, exact=True))
