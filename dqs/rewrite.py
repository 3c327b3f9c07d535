"""Edit the rewrites of a domain, which change a cell by a regular expression."""

from collections.abc import Sequence

from dqs.jobs.knowledge import rewrites
from dqs.jobs.session import Session, StoreLocation
from dqs.knowledge.records import Rewrite


def add(
    kb: str,
    domain: str,
    name: str,
    pattern: str,
    replacement: str,
    *,
    replacing: str | None = None,
    store: StoreLocation = None,
) -> Sequence[str]:
    r"""Add a rewrite after the others. The pattern is RE2, and `\1` is its first group.

    With `replacing`, it takes the place of the rewrite of that name.
    The result is the leading values that the rewrite would change. They stay as they are stored.
    """
    return rewrites.add(Session(store), kb, domain, name, pattern, replacement, replacing=replacing)


def move(kb: str, domain: str, name: str, position: int, *, store: StoreLocation = None) -> None:
    """Make a rewrite run at another position among the others. The first is 1."""
    rewrites.move(Session(store), kb, domain, name, position)


def list(kb: str, domain: str, *, store: StoreLocation = None) -> Sequence[Rewrite]:
    """List the rewrites in the order in which they run."""
    return rewrites.list_rewrites(Session(store), kb, domain)


def remove(kb: str, domain: str, name: str, *, store: StoreLocation = None) -> None:
    """Remove the rewrite that has this name."""
    rewrites.remove(Session(store), kb, domain, name)
