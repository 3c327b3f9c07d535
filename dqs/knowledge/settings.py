"""Changing a domain's settings, and finding the value type that they choose."""

from dataclasses import fields
from functools import lru_cache
from typing import Any

from dqs.errors import not_found
from dqs.knowledge.records import Settings
from dqs.valuetypes.option_checks import option_not_taken
from dqs.valuetypes.protocol import TypeOptions, ValueType
from dqs.valuetypes.registry import TYPES_BY_OPTION, load_type

_SETTING_NAMES = [field.name for field in fields(Settings)]
_TYPE_OPTION_NAMES = [field.name for field in fields(TypeOptions) if field.name in _SETTING_NAMES]


@lru_cache  # an import asks for each of its rows
def value_type_of(settings: Settings, date_system: int = 1900) -> ValueType:
    """Return the value type of a domain with these settings.

    `date_system` is the year from which the source's workbook numbers its days.
    """
    return load_type(settings.type, TypeOptions(**_type_options(settings), date_system=date_system))


def checked_settings(settings: Settings, changes: dict[str, Any]) -> Settings:
    """Return the settings after a user's changes, or raise an error if they cannot be used."""
    changed = _with_changes(settings, changes)
    are_new = changed.type != settings.type or _type_options(changed) != _type_options(settings)
    _check_options(changed, are_new=are_new)
    return changed


def stored_settings(chosen: dict[str, Any]) -> Settings:
    """Read the settings of an export. An unsound layout is let in, so that it can be mended."""
    settings = _with_changes(Settings(), chosen)
    _check_options(settings, are_new=False)
    return settings


def _check_options(settings: Settings, *, are_new: bool) -> None:
    for option, type_names in TYPES_BY_OPTION.items():
        value = getattr(settings, option)
        if value is not None and settings.type not in type_names:
            raise option_not_taken(settings.type, option, value)
    value_type_of(settings).check_options(are_new=are_new)


def _type_options(settings: Settings) -> dict[str, Any]:
    return {name: getattr(settings, name) for name in _TYPE_OPTION_NAMES}


def _with_changes(settings: Settings, changes: dict[str, Any]) -> Settings:
    for name in changes:
        if name not in _SETTING_NAMES:
            raise not_found("setting", name, _SETTING_NAMES)
    if isinstance(changes.get("locale"), str):
        changes = changes | {"locale": changes["locale"].replace("-", "_")}
    if isinstance(changes.get("region"), str):
        changes = changes | {"region": changes["region"].strip().upper()}
    if isinstance(changes.get("scheme"), str):
        changes = changes | {"scheme": changes["scheme"].strip().lower()}
    return Settings(**settings.chosen() | changes)
