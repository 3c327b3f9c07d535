"""The routes that read and edit knowledge, review candidates, and list runs."""

from typing import Annotated, Literal

from fastapi import Query, Response
from pydantic import Field

from dqs.errors import InputError
from dqs.jobs.knowledge import bases, browsing, domains
from dqs.jobs.knowledge import values as value_jobs
from dqs.jobs.review import queue
from dqs.jobs.review.listing import page_of_candidates
from dqs.jobs.runs import listing
from dqs.knowledge.candidates import Action, Choice
from dqs.knowledge.records import Unknown
from dqs.valuetypes.registry import TypeName
from dqs.web.routing import Body, Editing, Reading, answer, new_router

router = new_router()

Offset = Annotated[int, Query(ge=0, le=10**9)]
Limit = Annotated[int, Query(ge=1, le=500)]
_EXACT_COUNTS = {"lead": 1, "correct": 2}


class NewKb(Body):
    name: str
    description: str | None = None
    from_: Annotated[str | None, Field(alias="from")] = None


class NewDomain(Body):
    name: str
    description: str = ""
    type: TypeName = "text"
    unknown: Unknown | None = None


class ValueEdit(Body):
    """`values` are the arguments of `dqs value ACTION`, in their order."""

    action: Literal["add", "merge", "lead", "correct", "invalid", "placeholder", "remove"]
    values: Annotated[list[str], Field(min_length=1, max_length=1000)]


class Decision(Body):
    """With no action, the candidate is approved as proposed."""

    id: int
    action: Action | None = None
    target: str | None = None


class Decisions(Body):
    decisions: list[Decision]


class Undoing(Body):
    """With no ids, the decisions that were last made together."""

    ids: list[int] = Field(default_factory=list)


class Publishing(Body):
    message: str = ""


@router.get("/kbs")
def list_kbs(library: Reading) -> Response:
    return answer(bases.list_bases(library.session))


@router.post("/kbs", status_code=201)
def create_kb(body: NewKb, library: Editing) -> Response:
    bases.create(library.session, body.name, from_=body.from_, description=body.description)
    return answer({"name": body.name.strip()}, 201)


@router.get("/kbs/{kb}")
def read_kb(kb: str, library: Reading) -> Response:
    """The draft, or the version named, with its domains and all versions."""
    return answer(browsing.overview(library, kb))


@router.get("/kbs/{kb}/changes")
def changes(kb: str, library: Reading, offset: Offset = 0, limit: Limit = 100) -> Response:
    """How the draft differs from the newest version."""
    found = browsing.changes(library, kb)
    return answer({"total": len(found), "changes": found[offset : offset + limit]})


@router.post("/kbs/{kb}/publish")
def publish(kb: str, body: Publishing, library: Editing) -> Response:
    return answer(bases.publish(library.session, kb, body.message))


@router.post("/kbs/{kb}/domains", status_code=201)
def create_domain(kb: str, body: NewDomain, library: Editing) -> Response:
    domains.create(library.session, kb, body.name, body.model_dump(exclude={"name"}))
    return answer({"name": body.name.strip()}, 201)


@router.get("/kbs/{kb}/domains/{domain:path}/values")
def list_values(
    kb: str, domain: str, library: Reading, search: str = "", offset: Offset = 0, limit: Limit = 50
) -> Response:
    """The groups of the draft, or of the version named, that hold the search text."""
    return answer(browsing.values(library, kb, domain, search, offset, limit))


@router.post("/kbs/{kb}/domains/{domain:path}/values")
def edit_values(kb: str, domain: str, body: ValueEdit, library: Editing) -> Response:
    count = _EXACT_COUNTS.get(body.action, len(body.values))
    if len(body.values) != count:
        raise InputError(f"{body.action} takes exactly {count} of values.")
    return answer(getattr(value_jobs, body.action)(library.session, kb, domain, *body.values))


@router.get("/kbs/{kb}/candidates")
def list_candidates(
    kb: str, library: Reading, domain: str | None = None, offset: Offset = 0, limit: Limit = 100
) -> Response:
    page = page_of_candidates(library.session, kb, domain=domain, offset=offset, limit=limit)
    shown = [candidate.as_json() for candidate in page.candidates]
    return answer({"total": page.total, "candidates": shown})


@router.post("/kbs/{kb}/decisions")
def decide(kb: str, body: Decisions, library: Editing) -> Response:
    """Make all of these decisions, or none."""
    choices = [Choice(each.id, each.action, each.target) for each in body.decisions]
    return answer({"decided": queue.decide(library.session, kb, choices).done})


@router.post("/kbs/{kb}/decisions/undo")
def undo(kb: str, body: Undoing, library: Editing) -> Response:
    return answer({"undone": queue.undo(library.session, kb, *body.ids)})


@router.get("/runs")
def list_runs(library: Reading, limit: Limit = 50) -> Response:
    return answer(listing.list_runs(library.session, limit=limit))
