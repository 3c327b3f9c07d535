"""Telling the settings that a Python caller gave from those that are to stay as they are."""

from collections.abc import Mapping
from enum import Enum
from typing import Any


class Keep(Enum):
    """The default of each setting in a `set` function, where None would mean "reset it"."""

    KEEP = "keep"


KEEP = Keep.KEEP


def given(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Leave out the settings that are to be kept."""
    return {name: value for name, value in settings.items() if value is not KEEP}
