"""Checks and edits of composite domains."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from dqs.errors import InputError, not_found
from dqs.knowledge.checks import check_name, check_text, entered
from dqs.knowledge.records import Composite, Rule
from dqs.knowledge.rule_language import with_member_renamed

_FEWEST_MEMBERS = 2
_SETTINGS = "delimiter", "description"


def new_composite(
    name: str, members: Sequence[str], description: str = "", delimiter: str | None = None
) -> Composite:
    """Check what a user gave for a composite domain, and make one with no rules or combinations."""
    return Composite(
        members=check_members(members),
        delimiter=check_delimiter(delimiter),
        description=check_text(description, "description"),
        name=check_name(name, "domain"),
    )


def check_members(members: Sequence[str]) -> tuple[str, ...]:
    """Return the members of a composite domain, unless they are too few or one is repeated."""
    if len(members) < _FEWEST_MEMBERS or len(set(members)) < len(members):
        raise InputError("A composite domain has two members or more, each of them once.")
    return tuple(members)


def check_delimiter(delimiter: str | None) -> str | None:
    """Return the delimiter of a composite domain, unless it is empty. None means the default."""
    if delimiter is not None and not check_text(delimiter, "delimiter"):
        raise InputError("A delimiter cannot be empty.")
    return delimiter


def combination(composite: Composite, cells: Sequence[str]) -> tuple[str, ...]:
    """Check that the cells hold a value for each member, and return them as they are kept."""
    if len(cells) != len(composite.members):
        raise InputError(f"A combination is a value for each of {', '.join(composite.members)}.")
    pairs = zip(cells, composite.members, strict=True)
    return tuple(entered(cell, f"value of {member}") for cell, member in pairs)


def with_settings(composite: Composite, settings: Mapping[str, Any]) -> Composite:
    """Return the composite domain with another `delimiter`, another `description` or both."""
    if unknown := settings.keys() - _SETTINGS:
        raise not_found("setting", min(unknown), _SETTINGS)
    changed = replace(composite, **settings)
    check_delimiter(changed.delimiter)
    check_text(changed.description, "description")
    return changed


def with_member(composite: Composite, old: str, new: str) -> Composite:
    """Return the composite domain with a member renamed, in its list and in its rules."""
    return replace(
        composite,
        members=tuple(new if member == old else member for member in composite.members),
        rules=tuple(
            Rule(rule.name, with_member_renamed(rule.text, composite.members, old, new))
            for rule in composite.rules
        ),
    )
