"""Changing a domain's settings."""

from dataclasses import fields
from typing import Any

from dqs.errors import not_found
from dqs.knowledge.records import Settings


def checked_settings(settings: Settings, changes: dict[str, Any]) -> Settings:
    names = [each.name for each in fields(Settings)]
    for name in changes:
        if name not in names:
            raise not_found("setting", name, names)
    if isinstance(changes.get("locale"), str):
        changes = changes | {"locale": changes["locale"].replace("-", "_")}
    changed = Settings(**settings.chosen() | changes)
    if changed.type != "text" or changed.locale:
        from dqs.knowledge import typed  # Babel is slow to load

        typed.check(changed)
    return changed
