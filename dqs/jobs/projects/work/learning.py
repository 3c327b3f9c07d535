"""Discovery and term extraction on a project's columns. Both fill a draft's review queue."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from dqs.errors import InputError
from dqs.freetext.extraction import Extraction
from dqs.jobs import kb_names
from dqs.jobs.knowledge import domains
from dqs.jobs.projects.records import Project
from dqs.jobs.projects.work.kinds import Task
from dqs.jobs.projects.work.queue import WorkQueue
from dqs.jobs.review import discovering, proposing
from dqs.jobs.session import Session
from dqs.jobs.text import terms
from dqs.jobs.text.requests import ExtractRequest

_TERMS_SHOWN = 100


def create_missing_domains(session: Session, kb: str, names: Iterable[str]) -> None:
    """Give the draft an empty domain for each of these names that it lacks."""
    draft_name = kb_names.parse(kb).name
    with session.transaction() as together:
        for name in names:
            with together.editing(draft_name) as draft:
                is_missing = draft.find_domain(name) is None
            if is_missing:
                domains.create(together, draft_name, name, {})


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
