"""Edits of composite domains, and of the lists of rules that they and domains have."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from dqs.errors import ConflictError, InputError, not_found, quoted
from dqs.knowledge.checks import check_name, check_text, entered
from dqs.knowledge.records import Composite, Domain, Rule
from dqs.knowledge.rule_language import with_member_renamed
from dqs.messages import Command, Remedy
from dqs.text.keys import key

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


def with_rule(rules: Iterable[Rule], name: str, text: str) -> tuple[Rule, ...]:
    """Return the rules with one added. Adding the same rule again changes nothing."""
    new_rule = Rule(check_name(name, "rule"), entered(text, "rule"))
    rules_by_key = {key(rule.name): rule for rule in rules}
    stored = rules_by_key.setdefault(key(new_rule.name), new_rule)
    if stored.text != new_rule.text:
        raise ConflictError(
            f"There is already a rule {quoted(name)}.",
            remedy=Remedy("Use ", Command("rule remove"), " first."),
        )
    return tuple(sorted(rules_by_key.values()))


def with_rule_entered(
    owner: Domain | Composite, new: Rule, replacing: str | None
) -> tuple[Rule, ...]:
    """Return the rules of a domain or a composite domain with one added, perhaps for another."""
    others = owner.rules if replacing is None else without_rule(owner.rules, replacing, owner.name)
    return with_rule(others, *new)


def without_rule(rules: Sequence[Rule], name: str, place: str) -> tuple[Rule, ...]:
    """Return the rules with one removed. `place` names their owner, for the error."""
    kept = tuple(rule for rule in rules if key(rule.name) != key(name))
    if len(kept) == len(rules):
        raise not_found("rule", name, (rule.name for rule in rules), place)
    return kept
