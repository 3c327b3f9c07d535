"""What all routes of the API share."""

import json
from collections.abc import Iterator
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel, ConfigDict

from dqs.errors import InputError
from dqs.jobs.knowledge.library import Library
from dqs.reports.json_data import plain
from dqs.tables import exact_json

_encode = json.JSONEncoder(allow_nan=False, check_circular=False, separators=(",", ":")).encode


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Error(BaseModel):
    error: str
    problems: list[str]


def new_router() -> APIRouter:
    return APIRouter(responses={"4XX": {"model": Error}, 422: {"model": Error}})


def library_of(request: Request) -> Library:
    library: Library = request.app.state.library
    return library


def _editing(request: Request) -> Iterator[Library]:
    try:
        yield library_of(request)
    finally:
        library_of(request).forget_names()


Reading = Annotated[Library, Depends(library_of)]
Editing = Annotated[Library, Depends(_editing, scope="function")]


def answer(data: Any, status: int = 200) -> Response:
    """`data` may hold the records that jobs return."""
    return raw_answer(plain(data), status)


def raw_answer(data: Any, status: int = 200) -> Response:
    """`data` holds only what JSON has, and decimals."""
    try:
        text = _encode(data)
    except TypeError:  # a decimal, which is rare and takes the slower encoder
        text = exact_json.encode(data)
    except ValueError:
        raise InputError("NaN and Infinity are not JSON.") from None
    return Response(text, status, media_type="application/json")
