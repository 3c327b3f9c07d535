"""The routes that cleanse records and explain a verdict."""

import re
from typing import Annotated, Any

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from pydantic import Field, ValidationError

from dqs.errors import InputError
from dqs.jobs.cleanse import dictionaries
from dqs.jobs.cleanse.explaining import explain_with
from dqs.tables.formats.jsonl import exact_json
from dqs.web.access import Permission, needs
from dqs.web.api.answers import MOST_RECORDS, Body, answer, new_router, raw_answer
from dqs.web.dependencies import LibraryToRead, library_of

router = new_router()

_MAY_NOT_FIT_A_FLOAT = re.compile(rb"[0-9](?:[0-9.]{15}|[eE][-+]?[0-9]{3})")


class Cleansing(Body):
    """Records to cleanse, and the domain for each field that is to be cleansed."""

    map: Annotated[dict[str, str], Field(examples=[{"State": "us-ca-state"}])]
    records: Annotated[list[dict[str, Any]], Field(max_length=MOST_RECORDS)]
    data_only: bool = False
    fill: bool = False


class Cleansed(Body):
    """The cleansed records, and the version that was used."""

    kb: str
    records: list[dict[str, Any]]


class Explaining(Body):
    """A value whose verdict is to be explained, and its domain."""

    domain: str
    value: str | None


# FastAPI's own handling of parameters would take longer than a record does, so they are described
# here and read by hand.
_CLEANSE_SCHEMA = {
    "parameters": [{"name": "kb", "in": "path", "required": True, "schema": {"type": "string"}}],
    "requestBody": {
        "required": True,
        "content": {"application/json": {"schema": Cleansing.model_json_schema()}},
    },
}


@router.post("/kbs/{kb}/cleanse", response_model=Cleansed, openapi_extra=_CLEANSE_SCHEMA)
@needs(Permission.CLEANSE)
async def cleanse(request: Request) -> Response:
    """Cleanse records. Each mapped field `X` becomes `X_Source`, `X_Output` and the rest."""
    library = library_of(request)
    kb = request.path_params["kb"]
    body = _parsed(await request.body())
    version = library.at_hand(kb) or await run_in_threadpool(library.get, kb)
    # Handing work to a thread costs more than a record of known values does.
    if len(body.records) == 1 and not body.fill:
        record = dictionaries.cleanse_quickly(version, body.records[0], body.map, body.data_only)
        if record is not None:
            return raw_answer({"kb": version.kb.label, "records": [record]})

    def cleanse_and_encode() -> Response:
        records = dictionaries.cleanse_records(
            library.session,
            version,
            body.records,
            body.map,
            data_only=body.data_only,
            fill=body.fill,
        )
        return raw_answer({"kb": version.kb.label, "records": records})

    return await run_in_threadpool(cleanse_and_encode)


@router.post("/kbs/{kb}/explain")
@needs(Permission.READ)
def explain(kb: str, body: Explaining, library: LibraryToRead) -> Response:
    """Give a value's verdict, each step that was tried, and the runners-up."""
    version = library.get(kb)
    [explanation] = explain_with(version.judges, body.domain, [body.value])
    return answer({"kb": version.kb.label, **vars(explanation)})


def _parsed(content: bytes) -> Cleansing:
    """Read a body. If a number in it may be too long for a float, it is read again exactly."""
    try:
        body = Cleansing.model_validate_json(content)
        if _MAY_NOT_FIT_A_FLOAT.search(content):
            body.records = exact_json.Decoder().decode(content.decode())["records"]
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None
    except ValueError as error:
        raise InputError(f"In the request, {error}.") from None
    return body
