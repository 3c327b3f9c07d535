"""Edit the rules of a domain or of a composite domain."""

from collections.abc import Sequence

from dqs.jobs.knowledge import rules
from dqs.jobs.session import Session, StoreLocation
from dqs.knowledge.records import Rule


def add(
    kb: str,
    domain: str,
    name: str,
    rule: str,
    *,
    replacing: str | None = None,
    store: StoreLocation = None,
) -> Sequence[str]:
    """Add a rule, and return the stored values or known combinations that break it.

    With `replacing`, it takes the place of the rule of that name.
    """
    return rules.add(Session(store), kb, domain, name, rule, replacing=replacing)


def list(kb: str, domain: str, *, store: StoreLocation = None) -> Sequence[Rule]:
    """List the rules in the order of their names."""
    return rules.list_rules(Session(store), kb, domain)


def remove(kb: str, domain: str, name: str, *, store: StoreLocation = None) -> None:
    """Remove the rule that has this name."""
    rules.remove(Session(store), kb, domain, name)
