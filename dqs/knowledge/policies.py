"""Checks and edits of match policies. What a role or a rule means is the match job's business."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from dqs.errors import InputError, not_found, quoted
from dqs.knowledge.checks import check_text
from dqs.knowledge.records import NamePairs, Policy
from dqs.text.keys import key

# Weights hold only while these settings stay as they were when the weights were fitted.
COMPARING_SETTINGS = ("on", "must", "map", "with_column")
# In a mapping, this may follow a domain's name to say how it is used, as in `city:alone`.
_AFTER_DOMAIN = ":"


def check_texts(texts: Iterable[object], noun: str) -> tuple[str, ...]:
    """Return the texts of an option that may be repeated, in their order and each once."""
    return tuple(dict.fromkeys(check_filled(text, noun) for text in texts))


def check_filled(text: object, noun: str) -> str:
    """Return a text unless it is blank. It is not trimmed, since a heading may end in a space."""
    checked = check_text(text, noun)
    if not checked.strip():
        raise InputError(f"A {noun} cannot be blank.")
    return checked


def name_pairs(names: Mapping[str, object], noun: str) -> NamePairs:
    """Check a mapping from columns to names, and return it as a policy holds it."""
    return tuple(
        (check_filled(column, "column"), check_filled(name, noun)) for column, name in names.items()
    )


def with_known_domains(mapping: NamePairs, domain_names: Collection[str], kb: str) -> NamePairs:
    """Spell each domain of a mapping as its knowledge base does, or fail if that lacks one."""
    spellings = {key(name): name for name in domain_names}
    checked = []
    for column, target in mapping:
        domain, colon, manner = target.partition(_AFTER_DOMAIN)
        if key(domain) not in spellings:
            raise not_found("domain", domain, domain_names, kb)
        if colon and manner != "alone":
            raise InputError(f"{quoted(target)} is neither a domain nor {domain}:alone.")
        checked.append((column, spellings[key(domain)] + colon + manner))
    return tuple(checked)


def compare_alike(policy: Policy, other: Policy) -> bool:
    """Tell whether two policies compare the same columns in the same way."""
    return all(
        set(getattr(policy, name)) == set(getattr(other, name)) for name in COMPARING_SETTINGS
    )


def mapped_domains(policy: Policy) -> set[str]:
    """Name the domains and composite domains that a policy maps columns to."""
    return {target.partition(_AFTER_DOMAIN)[0] for _, target in policy.map}


def with_domain_renamed(policy: Policy, old: str, new: str) -> Policy:
    """Return the policy with a domain's new name in its mapping."""
    mapping = []
    for column, target in policy.map:
        domain, colon, manner = target.partition(_AFTER_DOMAIN)
        mapping.append((column, new + colon + manner if domain == old else target))
    return replace(policy, map=tuple(mapping))
