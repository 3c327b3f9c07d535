"""Jobs on the domains of a knowledge base. Settings are the fields of `Settings`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from dqs.jobs import access
from dqs.jobs.access import StoreLocation
from dqs.knowledge.records import Domain, Kind, KnowledgeBase, Settings, check_name
from dqs.knowledge.settings import checked_settings


class Overview(NamedTuple):
    name: str
    type: str
    leading_values: int
    other_values: int
    relations: int
    rules: int
    description: str


def create(kb: str, domain: str, *, store: StoreLocation = None, **settings: Any) -> None:
    new = Domain(check_name(domain, "domain"), checked_settings(Settings(), settings))
    with access.editing(kb, store) as draft:
        draft.add_domain(new)


def set(kb: str, domain: str, *, store: StoreLocation = None, **settings: Any) -> None:
    """Change the settings given, and keep the rest."""
    with access.editing(kb, store) as draft:
        row = draft.domain(domain)
        draft.update_domain(row, row.name, checked_settings(row.settings, settings))
        if "unknown" in settings:
            draft.domain(domain).unlisted.reset()


def unlisted_notes(kb: str, domain: str, *, store: StoreLocation = None) -> Sequence[str]:
    """Say so if the domain treats unlisted values otherwise than its content would suggest."""
    with access.opening(access.parse(kb)[0], store) as draft:
        return [] if draft.is_composite(domain) else draft.domain(domain).unlisted.notes()


def copy(
    kb: str, domain: str, to_kb: str, *, name: str | None = None, store: StoreLocation = None
) -> None:
    found = access.load(kb, store, bare="draft").domain(domain)
    with access.editing(to_kb, store) as draft:
        row = draft.add_domain(replace(found, name=check_name(name or found.name, "domain")))
        row.unlisted.settle()


def show(kb: str, domain: str, *, store: StoreLocation = None) -> dict[str, Any]:
    """The domain's settings, and how many values it has of each kind."""
    found = access.load(kb, store, bare="draft").domain(domain)
    kinds = Counter(value.kind for value in found.values)
    return {
        "name": found.name,
        **asdict(found.settings),
        "unknown": found.unknown,
        "values": {kind.value: kinds[kind] for kind in Kind},
        "relations": len(found.relations),
        "rules": len(found.rules),
    }


def rename(kb: str, domain: str, new_name: str, *, store: StoreLocation = None) -> None:
    with access.editing(kb, store) as draft:
        row = draft.domain(domain)
        draft.update_domain(row, check_name(new_name, "domain"), row.settings)


def delete(kb: str, domain: str, *, store: StoreLocation = None) -> None:
    with access.editing(kb, store) as draft:
        draft.delete_domain(draft.domain(domain))
        draft.queue.clear(domain)


def list(kb: str, *, store: StoreLocation = None) -> Sequence[Overview]:
    return overviews(access.load(kb, store, bare="draft"))


def overviews(kb: KnowledgeBase) -> Sequence[Overview]:
    found = []
    for domain in sorted(kb.domains, key=lambda domain: domain.name.casefold()):
        own = domain.settings
        leading = sum(value.kind is Kind.LEADING for value in domain.values)
        counts = leading, len(domain.values) - leading, len(domain.relations), len(domain.rules)
        found.append(Overview(domain.name, own.type, *counts, own.description))
    return found
