"""Jobs on the domains of a knowledge base. A setting is named as its field in `Settings`."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from dqs.jobs.knowledge import outlines
from dqs.jobs.session import Session
from dqs.knowledge.checks import check_name
from dqs.knowledge.records import Domain, Kind, Settings
from dqs.knowledge.settings import checked_settings
from dqs.store.drafts.queue.places import new_ticket


def create(session: Session, kb: str, domain: str, settings: dict[str, Any]) -> None:
    """Create an empty domain. The settings that are not given have their defaults."""
    new_domain = Domain(check_name(domain, "domain"), checked_settings(Settings(), settings))
    with session.editing(kb) as draft:
        draft.add_domain(new_domain)


def change_settings(session: Session, kb: str, domain: str, settings: dict[str, Any]) -> None:
    """Change the settings that are given, and keep the others."""
    with session.editing(kb) as draft:
        row = draft.domain(domain)
        draft.update_domain(row, row.name, checked_settings(row.settings, settings))
        if "unknown" in settings:
            draft.domain(domain).unlisted.reset()


def unlisted_notes(session: Session, kb: str, domain: str) -> Sequence[str]:
    """Return a note if the domain treats unlisted values otherwise than its content suggests."""
    with session.reading(kb) as draft:
        return [] if draft.is_composite(domain) else draft.domain(domain).unlisted.notes()


def copy(session: Session, kb: str, domain: str, to_kb: str, *, name: str | None = None) -> None:
    """Copy a domain, with all that it holds, to the draft of `to_kb`."""
    original = outlines.whole_domain(session, kb, domain)
    with session.editing(to_kb) as draft:
        row = draft.add_domain(replace(original, name=check_name(name or original.name, "domain")))
        row.unlisted.settle()


def show(session: Session, kb: str, domain: str) -> dict[str, Any]:
    """Return a domain's settings, and counts of its values, relations, rules and rewrites."""
    outline = outlines.outline(session, kb, domain)
    stored = outline.domain
    return {
        "name": stored.name,
        **asdict(stored.settings),
        "unknown": outline.unknown,
        "values": {kind.value: outline.value_counts[kind] for kind in Kind},
        "relations": len(stored.relations),
        "rules": len(stored.rules),
        "rewrites": len(stored.rewrites),
    }


def rename(session: Session, kb: str, domain: str, new_name: str) -> None:
    """Rename a domain, also in the composite domains and the candidates that name it."""
    with session.editing(kb) as draft:
        row = draft.domain(domain)
        draft.update_domain(row, check_name(new_name, "domain"), row.settings)


def delete(session: Session, kb: str, domain: str) -> None:
    """Delete a domain from the draft, together with its candidates for review."""
    with session.editing(kb) as draft:
        draft.delete_domain(draft.domain(domain), ticket=new_ticket())


def list_domains(session: Session, kb: str) -> Sequence[outlines.Overview]:
    """List the domains of the draft, or of the version that `kb` selects."""
    return outlines.overviews(outlines.all_outlines(session, kb))
