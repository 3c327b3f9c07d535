"""Jobs on the rewrites of a domain."""

from collections.abc import Sequence

from dqs.jobs.knowledge import outlines
from dqs.jobs.session import Session
from dqs.knowledge.records import Domain, Kind, Rewrite
from dqs.knowledge.rewrites import with_rewrite_entered, with_rewrite_moved, without_rewrite


def add(
    session: Session,
    kb: str,
    domain: str,
    name: str,
    pattern: str,
    replacement: str,
    *,
    replacing: str | None = None,
) -> Sequence[str]:
    """Add a rewrite after the others, or in the place of the one that `replacing` names.

    Return the leading values that it would change. Those stay as they are, since a stored value
    outranks a rewrite.
    """
    rewrite = Rewrite(name, pattern, replacement)
    with session.editing(kb) as draft:
        row = draft.domain(domain)
        stored = row.load()
        row.set_rewrites(with_rewrite_entered(stored, rewrite, replacing))
        return _leading_values_changed_by(rewrite, stored)


def move(session: Session, kb: str, domain: str, name: str, position: int) -> None:
    """Make a rewrite run at another position among the others. The first is 1."""
    with session.editing(kb) as draft:
        row = draft.domain(domain)
        row.set_rewrites(with_rewrite_moved(row.rewrites(), name, position, row.name))


def remove(session: Session, kb: str, domain: str, name: str) -> None:
    """Remove the rewrite that has this name."""
    with session.editing(kb) as draft:
        row = draft.domain(domain)
        row.set_rewrites(without_rewrite(row.rewrites(), name, row.name))


def list_rewrites(session: Session, kb: str, domain: str) -> Sequence[Rewrite]:
    """List the rewrites of a domain, in the order in which they run."""
    return list(outlines.outline(session, kb, domain).domain.rewrites)


def _leading_values_changed_by(rewrite: Rewrite, domain: Domain) -> Sequence[str]:
    from dqs.cleansing.values.rewriter import Rewriter

    texts = sorted(value.text for value in domain.values if value.kind is Kind.LEADING)
    return [texts[position] for position in Rewriter([rewrite]).rewrite(texts)]
