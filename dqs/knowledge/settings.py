"""Changing a domain's settings."""

from dataclasses import fields
from typing import Any

from dqs.errors import InputError, not_found
from dqs.knowledge.records import Settings


def checked_settings(settings: Settings, changes: dict[str, Any]) -> Settings:
    """The settings after a user's changes. A layout is held to be sound when it is chosen."""
    changed = _changed(settings, changes)
    before, after = ((s.type, s.format, s.locale) for s in (settings, changed))
    if changed.type != "text" and before != after:
        from dqs.knowledge import typed  # Babel is slow to load

        if complaint := typed.layout_complaint(changed):
            raise InputError(complaint)
    return changed


def stored_settings(chosen: dict[str, Any]) -> Settings:
    """The settings of an export. An unsound layout opens, so that it can be mended."""
    return _changed(Settings(), chosen)


def _changed(settings: Settings, changes: dict[str, Any]) -> Settings:
    names = [field.name for field in fields(Settings)]
    for name in changes:
        if name not in names:
            raise not_found("setting", name, names)
    if isinstance(changes.get("locale"), str):
        changes = changes | {"locale": changes["locale"].replace("-", "_")}
    changed = Settings(**settings.chosen() | changes)
    if changed.type != "text" or changed.locale:
        from dqs.knowledge import typed

        typed.check_locale(changed)
        typed.check_is_layout(changed)
    return changed
