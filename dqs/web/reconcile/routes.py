"""The routes that give the manifest, answer queries, and complete what a user types."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from dqs.jobs.knowledge.library import Library
from dqs.jobs.reconcile import entities, suggestions
from dqs.jobs.reconcile.candidates import Candidate, reconcile
from dqs.knowledge.checks import LONGEST_VALUE
from dqs.web.access import Permission, needs
from dqs.web.api.answers import raw_answer
from dqs.web.dependencies import LibraryToRead
from dqs.web.reconcile.manifest import as_type, manifest
from dqs.web.reconcile.queries import field_of_form, read_batch
from dqs.web.roots import RECONCILE_ROOT

router = APIRouter(prefix=RECONCILE_ROOT)

_SUGGESTIONS_AT_ONCE = 20

_Prefix = Annotated[str, Query(max_length=LONGEST_VALUE)]
_Cursor = Annotated[int, Query(ge=0, le=1000)]  # how many suggestions the client has had already


@router.get("/{kb}")
@needs(Permission.READ)
def describe_or_answer(
    kb: str, request: Request, library: LibraryToRead, queries: str | None = None
) -> Response:
    """Give the manifest, or with `queries`, their candidates."""
    if queries is None:
        return raw_answer(manifest(request, kb, entities.published(library, kb)))
    return _answer_batch(library, kb, queries)


@router.post("/{kb}")
@needs(Permission.READ)
async def answer_form(kb: str, request: Request, library: LibraryToRead) -> Response:
    """Give the candidates of the queries in a form."""
    queries = await run_in_threadpool(field_of_form, await request.body())
    return await run_in_threadpool(_answer_batch, library, kb, queries)


@router.get("/{kb}/suggest/entity")
@needs(Permission.READ)
def suggest_entities(
    kb: str, library: LibraryToRead, prefix: _Prefix = "", type: str = "", cursor: _Cursor = 0
) -> Response:
    """Complete a text to entities, of one type or of all."""
    version = entities.published(library, kb)
    most = cursor + _SUGGESTIONS_AT_ONCE
    suggested = suggestions.suggest_entities(library, version, prefix, type, most)
    result = [
        {
            "id": entity.id,
            "name": entity.value,
            "description": entity.domain,
            "notable": [as_type(entity.domain)],
        }
        for entity in suggested[cursor:]
    ]
    return raw_answer({"result": result})


@router.get("/{kb}/suggest/type")
@needs(Permission.READ)
def suggest_types(
    kb: str, library: LibraryToRead, prefix: _Prefix = "", cursor: _Cursor = 0
) -> Response:
    """Complete a text to types."""
    domains = suggestions.suggest_types(entities.published(library, kb), prefix)
    result = [
        as_type(domain.name) | {"description": domain.settings.description}
        for domain in domains[cursor : cursor + _SUGGESTIONS_AT_ONCE]
    ]
    return raw_answer({"result": result})


def _answer_batch(library: Library, kb: str, queries: str) -> Response:
    batch = read_batch(queries)
    results = reconcile(entities.published(library, kb), list(batch.values()))
    return raw_answer(
        {
            key: {"result": [_presented(candidate) for candidate in candidates]}
            for key, candidates in zip(batch, results, strict=True)
        }
    )


def _presented(candidate: Candidate) -> dict[str, Any]:
    return {
        "id": candidate.entity.id,
        "name": candidate.name,
        "description": candidate.reason,
        "type": [as_type(candidate.entity.domain)],
        "score": float(candidate.confidence),
        "match": candidate.is_match,
        "features": [],  # without this key, the package `reconciler` does not unpack the type
    }
