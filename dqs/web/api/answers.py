"""What all routes of the API share: strict bodies, paging, and answers in JSON."""

import json
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Self

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from dqs.errors import InputError
from dqs.messages import Wording, worded
from dqs.reports.json_data import as_json_data
from dqs.tables.formats.jsonl import exact_json
from dqs.web.wording import API

MOST_RECORDS = 10_000
# A domain's name may hold a slash. So each route of one domain has one word after the name.
DOMAIN = "/kbs/{kb}/domains/{domain:path}"
COMPOSITE = "/kbs/{kb}/composites/{composite:path}"

Offset = Annotated[int, Query(ge=0, le=10**9)]
Limit = Annotated[int, Query(ge=1, le=500)]

_encode = json.JSONEncoder(allow_nan=False, check_circular=False, separators=(",", ":")).encode


class Body(BaseModel):
    """A JSON body. An unknown key is an error, so that a misspelled option is never ignored."""

    model_config = ConfigDict(extra="forbid")


class Answer(BaseModel):
    """A JSON answer. `model_validate` fills it from the attributes of what a job returned."""

    model_config = ConfigDict(from_attributes=True)


class Undo(Answer):
    """The request that takes an edit back: POST `body` to `path`, which is under /api/v1."""

    path: str
    body: dict[str, Any] = {}


class Done(Answer):
    """What an edit did, in words for a person, with the warnings of its job."""

    message: str
    warnings: list[str] = []
    undo: Undo | None = None

    @classmethod
    def saying(
        cls, wording: Wording, message: str, warnings: Iterable[str] = (), **fields: Any
    ) -> Self:
        """Make the answer, with its message and warnings in the caller's words."""
        warnings = [worded(warning, wording) for warning in warnings]
        return cls(message=worded(message, wording), warnings=warnings, **fields)


class Renaming(Body):
    """The new name."""

    name: str


class Terms(Body):
    """Some words or phrases."""

    terms: Annotated[list[str], Field(min_length=1, max_length=MOST_RECORDS)]


class Named(Done):
    """What was created or renamed, with its name as it is kept."""

    name: str


class Completion(Answer):
    """A text that a field may be completed to, with a note to show beside it."""

    value: str
    note: str = ""


class Completions(Answer):
    """The completions of what has been typed, the best first."""

    completions: list[Completion]


class Error(BaseModel):
    """What went wrong. `problems` lists each fault, if there are several.

    `choices` are ways to go on: send the request again with the fields of one's `body` set.
    """

    error: str
    problems: list[str]
    choices: Sequence[Any] = ()


def new_router() -> APIRouter:
    """Make a router whose routes are described as failing with an `Error`."""
    return APIRouter(responses={"4XX": {"model": Error}, 422: {"model": Error}})


def answer(data: object, status: int = 200) -> Response:
    """Answer with what a job returned. Its records become objects, and its messages are worded."""
    return raw_answer(as_json_data(data, API), status)


def raw_answer(data: object, status: int = 200) -> Response:
    """Answer quickly with data that holds only JSON's own types, and decimals."""
    try:
        text = _encode(data)
    except TypeError:  # a decimal, which is rare and takes the slower encoder
        text = exact_json.encode(data)
    except ValueError:
        raise InputError("NaN and Infinity are not JSON.") from None
    return Response(text, status, media_type="application/json")
