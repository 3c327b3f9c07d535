"""Changing a domain's settings, and finding the value type that they choose."""

from dataclasses import fields
from typing import Any

from dqs.errors import not_found
from dqs.knowledge.records import Settings
from dqs.valuetypes.protocol import TypeOptions, ValueType
from dqs.valuetypes.registry import load_type

_SETTING_NAMES = [field.name for field in fields(Settings)]
_TYPE_OPTION_NAMES = [field.name for field in fields(TypeOptions) if field.name in _SETTING_NAMES]


def value_type_of(settings: Settings, date_system: int = 1900) -> ValueType:
    """Return the value type of a domain with these settings.

    `date_system` is the year from which the source's workbook numbers its days.
    """
    return load_type(settings.type, TypeOptions(**_type_options(settings), date_system=date_system))


def checked_settings(settings: Settings, changes: dict[str, Any]) -> Settings:
    """Return the settings after a user's changes, or raise an error if they cannot be used."""
    changed = _with_changes(settings, changes)
    are_new = changed.type != settings.type or _type_options(changed) != _type_options(settings)
    value_type_of(changed).check_options(are_new=are_new)
    return changed


def stored_settings(chosen: dict[str, Any]) -> Settings:
    """Read the settings of an export. An unsound layout is let in, so that it can be mended."""
    settings = _with_changes(Settings(), chosen)
    value_type_of(settings).check_options(are_new=False)
    return settings


def _type_options(settings: Settings) -> dict[str, Any]:
    return {name: getattr(settings, name) for name in _TYPE_OPTION_NAMES}


def _with_changes(settings: Settings, changes: dict[str, Any]) -> Settings:
    for name in changes:
        if name not in _SETTING_NAMES:
            raise not_found("setting", name, _SETTING_NAMES)
    if isinstance(changes.get("locale"), str):
        changes = changes | {"locale": changes["locale"].replace("-", "_")}
    return Settings(**settings.chosen() | changes)
