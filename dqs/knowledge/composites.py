"""Edits of composite domains, and of the lists of rules that they and domains have."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from dqs.errors import ConflictError, InputError, not_found, quoted
from dqs.knowledge.records import Composite, Rule, check_name, check_text, entered
from dqs.knowledge.rule_language import with_member_renamed
from dqs.text.keys import key


def new_composite(
    name: str, members: Sequence[str], description: str = "", delimiter: str | None = None
) -> Composite:
    if len(set(members)) < max(len(members), 2):
        raise InputError("A composite domain has two members or more, each of them once.")
    if delimiter is not None and not check_text(delimiter, "delimiter"):
        raise InputError("A delimiter cannot be empty.")
    description = check_text(description, "description")
    return Composite(check_name(name, "domain"), tuple(members), description, delimiter)


def combination(composite: Composite, cells: Sequence[str]) -> tuple[str, ...]:
    if len(cells) != len(composite.members):
        raise InputError(f"A combination is a value for each of {', '.join(composite.members)}.")
    pairs = zip(cells, composite.members, strict=True)
    return tuple(entered(cell, f"value of {member}") for cell, member in pairs)


def with_member(composite: Composite, old: str, new: str) -> Composite:
    """The composite domain after a member was renamed."""
    return replace(
        composite,
        members=tuple(new if member == old else member for member in composite.members),
        rules=tuple(
            Rule(rule.name, with_member_renamed(rule.text, composite.members, old, new))
            for rule in composite.rules
        ),
    )


def with_rule(rules: Iterable[Rule], name: str, text: str) -> tuple[Rule, ...]:
    rule, found = (
        Rule(check_name(name, "rule"), entered(text, "rule")),
        {key(r.name): r for r in rules},
    )
    if found.setdefault(key(rule.name), rule).text != rule.text:
        raise ConflictError(f"There is already a rule {quoted(name)}. Use `dqs rule remove` first.")
    return tuple(sorted(found.values()))


def without_rule(rules: Sequence[Rule], name: str, place: str) -> tuple[Rule, ...]:
    kept = tuple(rule for rule in rules if key(rule.name) != key(name))
    if len(kept) == len(rules):
        raise not_found("rule", name, (rule.name for rule in rules), place)
    return kept
