"""Keeping data as JSON in such a way that its messages can still be worded by each face."""

import json
from typing import Any

from dqs.messages import Command, Message, Option, Remedy

_TYPE = "\0type"  # a key that no heading of a column will be


def dumps(data: object) -> str:
    """Write dictionaries, lists, plain values and messages as JSON."""
    return json.dumps(_as_plain_data(data))


def loads(text: str) -> Any:
    """Read what `dumps` wrote."""
    return json.loads(text, object_hook=_restored)


def _as_plain_data(data: object) -> object:
    if isinstance(data, Message):
        kind = "remedy" if isinstance(data, Remedy) else "message"
        return {_TYPE: kind, "parts": _as_plain_data(data.parts)}
    if isinstance(data, Option):
        return {_TYPE: "option", "parts": [data.name, data.value]}
    if isinstance(data, Command):
        parts = [data.words, data.arguments, data.options]
        return {_TYPE: "command", "parts": _as_plain_data(parts)}
    if isinstance(data, dict):
        return {name: _as_plain_data(value) for name, value in data.items()}
    if isinstance(data, list | tuple):
        return [_as_plain_data(item) for item in data]
    return data


def _restored(data: dict[str, Any]) -> object:
    if _TYPE not in data or not isinstance(data.get("parts"), list):
        return data
    if data[_TYPE] == "command":
        words, arguments, options = data["parts"]
        return Command(words, tuple(arguments), tuple(options))
    classes: dict[str, Any] = {"message": Message, "remedy": Remedy, "option": Option}
    return classes[data[_TYPE]](*data["parts"])
