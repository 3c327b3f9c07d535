"""Turning the records that jobs return into data that JSON can hold."""

from collections.abc import Mapping
from dataclasses import is_dataclass
from datetime import datetime


def as_json_data(data: object) -> object:
    """Convert records to dictionaries, tuples to lists and times to text, at any depth."""
    if is_dataclass(data):
        data = vars(data)
    elif hasattr(data, "_asdict"):
        data = data._asdict()
    if isinstance(data, Mapping):
        return {name: as_json_data(value) for name, value in data.items()}
    if isinstance(data, list | tuple):
        return [as_json_data(item) for item in data]
    return data.isoformat() if isinstance(data, datetime) else data
