"""The routes that find terms in free text."""

from typing import Annotated

from fastapi import Response
from pydantic import Field

from dqs.freetext.extraction import Extraction, Score, TermType
from dqs.jobs.text import terms
from dqs.jobs.text.requests import ExtractRequest, LookupRequest
from dqs.web.access import Permission, needs
from dqs.web.api.answers import MOST_RECORDS, Body, new_router, raw_answer
from dqs.web.dependencies import LibraryToRead

router = new_router()

Texts = Annotated[list[str | None], Field(max_length=MOST_RECORDS)]


class Extracting(Body):
    """Texts whose terms are to be listed. The exclusions of `kb` apply, as does `exclude`."""

    texts: Texts
    kb: str | None = None
    exclude: list[str] = Field(default_factory=list)
    type: TermType = "noun"
    score: Score = "frequency"
    threshold: Annotated[int, Field(ge=1, le=10**9)] = 2
    max_length: Annotated[int, Field(ge=1, le=20)] = 12
    case_sensitive: bool = False


class LookingUp(Body):
    """Texts, and what to look for in them: either `terms`, or a `domain` of `kb`."""

    texts: Texts
    terms: list[str] | None = None
    kb: str | None = None
    domain: str | None = None
    case_sensitive: bool = False


@router.post("/terms/extract")
@needs(Permission.CLEANSE)
def extract(body: Extracting, library: LibraryToRead) -> Response:
    """List the nouns and noun phrases of texts, highest score first."""
    options = Extraction(
        type=body.type,
        score=body.score,
        threshold=body.threshold,
        max_length=body.max_length,
        case_sensitive=body.case_sensitive,
    )
    request = ExtractRequest(kb=body.kb, exclude=body.exclude, options=options)
    result = terms.extract(library.session, body.texts, request)
    return raw_answer({"kb": result.attrs["kb"], "terms": result.to_dict("records")})


@router.post("/terms/lookup")
@needs(Permission.CLEANSE)
def lookup(body: LookingUp, library: LibraryToRead) -> Response:
    """Count how often each text holds each term. `Row` is the text's position, from 0."""
    request = LookupRequest(
        terms=body.terms, kb=body.kb, domain=body.domain, case_sensitive=body.case_sensitive
    )
    result = terms.lookup(library.session, body.texts, request)
    hits = result[["Term", "Frequency"]].reset_index(names="Row").to_dict("records")
    return raw_answer({"kb": result.attrs["kb"], "hits": hits})
