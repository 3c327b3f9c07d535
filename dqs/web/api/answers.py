"""What all routes of the API share: strict bodies, paging, and answers in JSON."""

import json
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict

from dqs.errors import InputError
from dqs.messages import worded
from dqs.reports.json_data import as_json_data
from dqs.tables.formats.jsonl import exact_json
from dqs.web.wording import API

MOST_RECORDS = 10_000

Offset = Annotated[int, Query(ge=0, le=10**9)]
Limit = Annotated[int, Query(ge=1, le=500)]

_encode = json.JSONEncoder(allow_nan=False, check_circular=False, separators=(",", ":")).encode


class Body(BaseModel):
    """A JSON body. An unknown key is an error, so that a misspelled option is never ignored."""

    model_config = ConfigDict(extra="forbid")


class Error(BaseModel):
    """What went wrong. `problems` lists each fault, if there are several."""

    error: str
    problems: list[str]


def new_router() -> APIRouter:
    """Make a router whose routes are described as failing with an `Error`."""
    return APIRouter(responses={"4XX": {"model": Error}, 422: {"model": Error}})


def answer(data: object, status: int = 200) -> Response:
    """Answer with what a job returned. Its records become objects, and its messages are worded."""
    return raw_answer(_with_messages_worded(as_json_data(data)), status)


def raw_answer(data: object, status: int = 200) -> Response:
    """Answer quickly with data that holds only JSON's own types, and decimals."""
    try:
        text = _encode(data)
    except TypeError:  # a decimal, which is rare and takes the slower encoder
        text = exact_json.encode(data)
    except ValueError:
        raise InputError("NaN and Infinity are not JSON.") from None
    return Response(text, status, media_type="application/json")


def _with_messages_worded(data: object) -> object:
    if isinstance(data, dict):
        return {name: _with_messages_worded(value) for name, value in data.items()}
    if isinstance(data, list):
        return [_with_messages_worded(item) for item in data]
    return worded(data, API) if isinstance(data, str) else data
