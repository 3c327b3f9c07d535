"""Discovery and term extraction on a project's columns. Both fill a draft's review queue."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any, NamedTuple

from dqs.errors import ConflictError, InputError
from dqs.freetext.extraction import Extraction
from dqs.jobs import kb_names
from dqs.jobs.knowledge import domains
from dqs.jobs.projects.records import Project
from dqs.jobs.projects.shelf import Shelf
from dqs.jobs.projects.work.kinds import Task
from dqs.jobs.projects.work.queue import WorkQueue
from dqs.jobs.review import discovering, proposing
from dqs.jobs.session import Session
from dqs.jobs.text import terms
from dqs.jobs.text.requests import ExtractRequest
from dqs.store.bundled import REFERENCE

_TERMS_SHOWN = 100


class Switch(NamedTuple):
    """The draft that a project now uses, the domains copied to it, and columns that lost theirs."""

    kb: str
    copied: list[str]
    left_out: list[str]


def create_missing_domains(session: Session, kb: str, names: Iterable[str]) -> None:
    """Give the draft an empty domain for each of these names that it lacks."""
    draft_name = kb_names.parse(kb).name
    with session.transaction() as together:
        for name in names:
            if _draft_lacks(together, draft_name, name):
                domains.create(together, draft_name, name, {})


def _draft_lacks(session: Session, kb: str, domain: str) -> bool:
    with session.editing(kb) as draft:
        return draft.find_domain(domain) is None


def start_discovery(
    queue: WorkQueue, session: Session, project: Project, kb: str, map: Mapping[str, str]
) -> Project:
    """Queue a search of the mapped columns for values that the draft lacks."""
    if not map:
        raise InputError("Choose a domain for at least one column.")
    options = {"kb": _checked_draft(session, kb, map.values()), "map": dict(map)}
    return queue.add(project, "discover", session.actor, options)


def run_discovery(task: Task) -> dict[str, Any]:
    """Discover values, and return what was found in each domain."""
    kb, map = task.work.options["kb"], task.work.options["map"]
    found = discovering.discover(task.session, task.source, kb, map, progress=task.progress)
    counts = {name: profile._asdict() for name, profile in found.profiles.items()}
    return {"kb": kb, "domains": counts, "notes": found.notes}


def cleanse_with_discovered(shelf: Shelf, session: Session, project: Project) -> Switch:
    """Choose the draft and the domains of the last discovery for the project's next cleanse.

    One cleanse uses one knowledge base. So that the other columns keep their built-in domains,
    those are copied into the draft.
    """
    discovery = project.finished.get("discover")
    if discovery is None:
        raise ConflictError(f"No values have been discovered in {project.name} yet.")
    name, discovered = discovery.options["kb"], discovery.options["map"]
    earlier_name = kb_names.parse(project.choices.kb).name
    others = {
        column: domain
        for column, domain in (project.choices.map or {}).items()
        if column not in discovered
    }
    copied, left_out = [], []
    if earlier_name == REFERENCE:
        copied = _copy_missing(session, name, others.values())
    elif earlier_name != name:
        left_out, others = list(others), {}
    shelf.choose(project.id, kb=f"{name}@draft", map=others | discovered)
    return Switch(name, copied, left_out)


def _copy_missing(session: Session, kb: str, built_in_names: Iterable[str]) -> list[str]:
    """Copy those of these built-in domains that the draft lacks, and return their names."""
    copied = []
    with session.transaction() as together:
        for name in built_in_names:
            if _draft_lacks(together, kb, name):
                domains.copy(together, REFERENCE, name, kb)
                copied.append(name)
    return copied


def start_extraction(
    queue: WorkQueue,
    session: Session,
    project: Project,
    column: str,
    extraction: Extraction,
    *,
    kb: str,
    domain: str,
) -> Project:
    """Queue an extraction of one column's terms, which are proposed as values of a domain."""
    options = {
        "kb": _checked_draft(session, kb, [domain]),
        "domain": domain,
        "column": column,
        "extraction": asdict(extraction),
    }
    return queue.add(project, "extract", session.actor, options)


def run_extraction(task: Task) -> dict[str, Any]:
    """Extract terms, and return the best of them with their scores."""
    options = task.work.options
    request = ExtractRequest(
        column=options["column"],
        kb=options["kb"],
        propose=options["domain"],
        options=Extraction(**options["extraction"]),
    )
    found = terms.extract(task.session, task.source, request, progress=task.progress)
    return {
        "kb": options["kb"],
        "records": found.attrs["rows"],
        "term_count": len(found),
        "terms": found.head(_TERMS_SHOWN).to_dict("split")["data"],
        "notes": found.attrs["notes"],
    }


def _checked_draft(session: Session, kb: str, domain_names: Iterable[str]) -> str:
    """Make sure that the draft has these domains, and return the knowledge base's bare name."""
    name = kb_names.parse(kb).name
    proposing.check(session, name, domain_names)
    return name
