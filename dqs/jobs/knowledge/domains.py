"""Jobs on the domains of a knowledge base. Settings are the fields of `Settings`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from dqs.jobs import kb_names
from dqs.jobs.session import Session
from dqs.knowledge.checks import check_name
from dqs.knowledge.records import Domain, Kind, KnowledgeBase, Settings
from dqs.knowledge.settings import checked_settings


class Overview(NamedTuple):
    name: str
    type: str
    leading_values: int
    other_values: int
    relations: int
    rules: int
    description: str


def create(session: Session, kb: str, domain: str, settings: dict[str, Any]) -> None:
    new = Domain(check_name(domain, "domain"), checked_settings(Settings(), settings))
    with session.editing(kb) as draft:
        draft.add_domain(new)


def change_settings(session: Session, kb: str, domain: str, settings: dict[str, Any]) -> None:
    """Change the settings given, and keep the rest."""
    with session.editing(kb) as draft:
        row = draft.domain(domain)
        draft.update_domain(row, row.name, checked_settings(row.settings, settings))
        if "unknown" in settings:
            draft.domain(domain).unlisted.reset()


def unlisted_notes(session: Session, kb: str, domain: str) -> Sequence[str]:
    """Say so if the domain treats unlisted values otherwise than its content would suggest."""
    with session.reading(kb_names.parse(kb)[0]) as draft:
        return [] if draft.is_composite(domain) else draft.domain(domain).unlisted.notes()


def copy(session: Session, kb: str, domain: str, to_kb: str, *, name: str | None = None) -> None:
    found = session.load(kb, bare="draft").domain(domain)
    with session.editing(to_kb) as draft:
        row = draft.add_domain(replace(found, name=check_name(name or found.name, "domain")))
        row.unlisted.settle()


def show(session: Session, kb: str, domain: str) -> dict[str, Any]:
    """The domain's settings, and how many values it has of each kind."""
    found = session.load(kb, bare="draft").domain(domain)
    kinds = Counter(value.kind for value in found.values)
    return {
        "name": found.name,
        **asdict(found.settings),
        "unknown": found.unknown,
        "values": {kind.value: kinds[kind] for kind in Kind},
        "relations": len(found.relations),
        "rules": len(found.rules),
    }


def rename(session: Session, kb: str, domain: str, new_name: str) -> None:
    with session.editing(kb) as draft:
        row = draft.domain(domain)
        draft.update_domain(row, check_name(new_name, "domain"), row.settings)


def delete(session: Session, kb: str, domain: str) -> None:
    with session.editing(kb) as draft:
        draft.delete_domain(draft.domain(domain))
        draft.queue.clear(domain)


def list_domains(session: Session, kb: str) -> Sequence[Overview]:
    return overviews(session.load(kb, bare="draft"))


def overviews(kb: KnowledgeBase) -> Sequence[Overview]:
    found = []
    for domain in sorted(kb.domains, key=lambda domain: domain.name.casefold()):
        own = domain.settings
        leading = sum(value.kind is Kind.LEADING for value in domain.values)
        counts = leading, len(domain.values) - leading, len(domain.relations), len(domain.rules)
        found.append(Overview(domain.name, own.type, *counts, own.description))
    return found
