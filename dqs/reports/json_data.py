"""Turning the records that jobs return into data that JSON can hold."""

from collections.abc import Mapping
from dataclasses import is_dataclass
from datetime import datetime

from dqs.messages import Message, Wording, worded


def as_json_data(data: object, wording: Wording | None = None) -> object:
    """Convert records to dictionaries, tuples to lists and times to text, at any depth.

    With a `wording`, each message is put in the words of that face.
    """
    if wording is not None and isinstance(data, Message):
        return worded(data, wording)
    if is_dataclass(data):
        data = vars(data)
    elif hasattr(data, "_asdict"):
        data = data._asdict()
    if isinstance(data, Mapping):
        return {name: as_json_data(value, wording) for name, value in data.items()}
    if isinstance(data, list | tuple):
        return [as_json_data(item, wording) for item in data]
    return data.isoformat() if isinstance(data, datetime) else data
