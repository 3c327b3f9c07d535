"""The records that jobs return, as what JSON can hold."""

from collections.abc import Mapping
from dataclasses import is_dataclass
from datetime import datetime


def plain(data: object) -> object:
    if is_dataclass(data):
        data = vars(data)
    elif hasattr(data, "_asdict"):
        data = data._asdict()
    if isinstance(data, Mapping):
        return {name: plain(value) for name, value in data.items()}
    if isinstance(data, list | tuple):
        return [plain(item) for item in data]
    return data.isoformat() if isinstance(data, datetime) else data
