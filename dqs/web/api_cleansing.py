"""The routes that read data: cleansing, explaining, and terms."""

import re
from typing import Annotated, Any, Literal

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from pydantic import Field, ValidationError

from dqs.errors import InputError
from dqs.freetext.extraction import Extraction
from dqs.jobs.cleanse import dictionaries
from dqs.jobs.cleanse.explaining import explain_with
from dqs.jobs.text import terms
from dqs.jobs.text.requests import ExtractRequest, LookupRequest
from dqs.tables import exact_json
from dqs.web.routing import Body, Reading, answer, library_of, new_router, raw_answer
from dqs.web.wording import for_service

router = new_router()

MOST_RECORDS = 10_000
_MAY_NOT_FIT_A_FLOAT = re.compile(rb"[0-9](?:[0-9.]{15}|[eE][-+]?[0-9]{3})")

Texts = Annotated[list[str | None], Field(max_length=MOST_RECORDS)]


class Cleansing(Body):
    map: Annotated[dict[str, str], Field(examples=[{"State": "us-ca-state"}])]
    records: Annotated[list[dict[str, Any]], Field(max_length=MOST_RECORDS)]
    data_only: bool = False


class Cleansed(Body):
    kb: str
    records: list[dict[str, Any]]


class Explaining(Body):
    domain: str
    value: str | None


class Extracting(Body):
    texts: Texts
    kb: str | None = None
    exclude: list[str] = Field(default_factory=list)
    type: Literal["noun", "phrase", "both"] = "noun"
    score: Literal["frequency", "tfidf"] = "frequency"
    threshold: Annotated[int, Field(ge=1, le=10**9)] = 2
    max_length: Annotated[int, Field(ge=1, le=20)] = 12
    case_sensitive: bool = False


class LookingUp(Body):
    texts: Texts
    terms: list[str] | None = None
    kb: str | None = None
    domain: str | None = None
    case_sensitive: bool = False


@router.get("/health")
async def health() -> Response:
    """Needs no token."""
    return raw_answer({"status": "ok"})


# FastAPI's own handling of parameters would take longer than a record does, so they are described
# here and read by hand.
_CLEANSING = {
    "parameters": [{"name": "kb", "in": "path", "required": True, "schema": {"type": "string"}}],
    "requestBody": {
        "required": True,
        "content": {"application/json": {"schema": Cleansing.model_json_schema()}},
    },
}


@router.post("/kbs/{kb}/cleanse", response_model=Cleansed, openapi_extra=_CLEANSING)
async def cleanse(request: Request) -> Response:
    """Cleanse records. Each mapped field `X` becomes `X_Source`, `X_Output` and the rest."""
    library = library_of(request)
    kb = request.path_params["kb"]
    body = _parse_cleansing(await request.body())
    version = library.at_hand(kb) or await run_in_threadpool(library.get, kb)
    # Handing work to a thread costs more than a record of known values does.
    if len(body.records) == 1:
        record = dictionaries.cleanse_quickly(version, body.records[0], body.map, body.data_only)
        if record is not None:
            return raw_answer({"kb": version.kb.label, "records": [record]})

    def cleanse_and_encode() -> Response:
        records = dictionaries.cleanse_records(
            library.session, version, body.records, body.map, data_only=body.data_only
        )
        return raw_answer({"kb": version.kb.label, "records": records})

    return await run_in_threadpool(cleanse_and_encode)


def _parse_cleansing(content: bytes) -> Cleansing:
    """Parse a request's body. It is read again, slowly, if a number could have lost digits."""
    try:
        body = Cleansing.model_validate_json(content)
        if _MAY_NOT_FIT_A_FLOAT.search(content):
            body.records = exact_json.Decoder().decode(content.decode())["records"]
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None
    except ValueError as error:
        raise InputError(f"In the request, {error}.") from None
    return body


@router.post("/kbs/{kb}/explain")
def explain(kb: str, body: Explaining, library: Reading) -> Response:
    """A value's verdict, each step that was tried, and the runners-up."""
    loaded = library.get(kb)
    [found] = explain_with(loaded.judges, body.domain, [body.value])
    return answer({"kb": loaded.kb.label, **vars(found.reworded(for_service))})


@router.post("/terms/extract")
def extract(body: Extracting, library: Reading) -> Response:
    """The nouns and noun phrases of texts, highest score first."""
    options = Extraction(
        type=body.type,
        score=body.score,
        threshold=body.threshold,
        max_length=body.max_length,
        case_sensitive=body.case_sensitive,
    )
    request = ExtractRequest(kb=body.kb, exclude=body.exclude, options=options)
    found = terms.extract(library.session, body.texts, request)
    return raw_answer({"kb": found.attrs["kb"], "terms": found.to_dict("records")})


@router.post("/terms/lookup")
def lookup(body: LookingUp, library: Reading) -> Response:
    """How often each text, counted from 0, holds each of `terms`, or each value of `domain`."""
    request = LookupRequest(
        terms=body.terms, kb=body.kb, domain=body.domain, case_sensitive=body.case_sensitive
    )
    found = terms.lookup(library.session, body.texts, request)
    hits = found[["Term", "Frequency"]].reset_index(names="Row").to_dict("records")
    return raw_answer({"kb": found.attrs["kb"], "hits": hits})
