"""Describing the domains of a knowledge base, without loading all of a draft.

A draft is asked for just the rows that are needed. A published version is stored in one piece,
and so is loaded whole.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from dqs.errors import not_found
from dqs.jobs import kb_names
from dqs.jobs.session import Session
from dqs.knowledge.records import Domain, Kind, Rule, Unknown, default_unknown

if TYPE_CHECKING:  # the built-in knowledge base is described without loading SQLAlchemy
    from dqs.store.drafts import Draft
    from dqs.store.drafts.domains import DomainRow


class Outline(NamedTuple):
    """A domain's settings, rewrites, relations and rules, with a count of its values of each kind.

    The domain may lack its values and rejected guesses.
    """

    domain: Domain
    value_counts: Counter[Kind]

    @classmethod
    def of_domain(cls, domain: Domain) -> Outline:
        """Outline a domain that is in memory."""
        return cls(domain, Counter(value.kind for value in domain.values))

    @classmethod
    def of_row(cls, row: DomainRow) -> Outline:
        """Outline a domain of a draft."""
        return cls(row.outline(), row.summary.value_counts())

    @property
    def unknown(self) -> Unknown:
        """What the domain does with a value outside its list."""
        settings = self.domain.settings
        has_checks = bool(self.domain.rewrites or self.domain.relations or self.domain.rules)
        has_list = self.value_counts[Kind.LEADING] > 0
        return settings.unknown or default_unknown(settings, has_list, has_checks)


class Overview(NamedTuple):
    """A domain in a listing, with how many values, relations, rules and rewrites it has."""

    name: str
    type: str
    leading_values: int
    other_values: int
    relations: int
    rules: int
    rewrites: int
    description: str


def overviews(outlines: Iterable[Outline]) -> list[Overview]:
    """Return a line about each domain, in the order of their names."""
    lines = [
        Overview(
            name=domain.name,
            type=domain.settings.type,
            leading_values=counts[Kind.LEADING],
            other_values=counts.total() - counts[Kind.LEADING],
            relations=len(domain.relations),
            rules=len(domain.rules),
            rewrites=len(domain.rewrites),
            description=domain.settings.description,
        )
        for domain, counts in outlines
    ]
    return sorted(lines, key=lambda line: line.name.casefold())


def means_draft(kb: str) -> bool:
    """Tell whether a name means a draft, where a name without `@` does."""
    return not (kb_names.is_reference(kb) or kb_names.is_published(kb) or kb_names.is_path(kb))


def all_outlines(session: Session, kb: str) -> list[Outline]:
    """Outline every domain of a draft or a version."""
    if not _is_stored_draft(session, kb):
        return [Outline.of_domain(domain) for domain in session.load(kb).domains]
    with session.reading(kb) as draft:
        return [Outline.of_row(row) for row in draft.domains()]


def outline(session: Session, kb: str, domain: str) -> Outline:
    """Outline one domain of a draft or a version."""
    if not _is_stored_draft(session, kb):
        return Outline.of_domain(session.load(kb).domain(domain))
    with session.reading(kb) as draft:
        return Outline.of_row(_domain_row(draft, domain))


def whole_domain(session: Session, kb: str, domain: str) -> Domain:
    """Load one domain with its values. A draft's other domains are not read."""
    if not _is_stored_draft(session, kb):
        return session.load(kb).domain(domain)
    with session.reading(kb) as draft:
        return _domain_row(draft, domain).load()


def rules(session: Session, kb: str, name: str) -> tuple[Rule, ...]:
    """Return the rules of a domain or of a composite domain."""
    if _is_stored_draft(session, kb):
        with session.reading(kb) as draft:
            if draft.is_composite(name):
                return draft.composites.load(name, whole=False).rules
            return _domain_row(draft, name).rules()
    version = session.load(kb)
    return (version.find_composite(name) or version.domain(name)).rules


def exclusions(session: Session, kb: str) -> tuple[str, ...]:
    """Return the terms that a draft or a version excludes."""
    if not _is_stored_draft(session, kb):
        return session.load(kb).exclusions
    with session.reading(kb) as draft:
        return draft.exclusions()


def _is_stored_draft(session: Session, kb: str) -> bool:
    return not session.folder_named(kb_names.as_name(kb)) and means_draft(kb)


def _domain_row(draft: Draft, name: str) -> DomainRow:
    """Find a domain. The error says `@draft`, since the user may have meant a version."""
    if row := draft.find_domain(name):
        return row
    raise not_found("domain", name, (row.name for row in draft.domains()), draft.label)
