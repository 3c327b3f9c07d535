"""Turning an exception into an answer: JSON for the API, and a page for the browser."""

import json
from collections.abc import Collection, Sequence
from typing import NamedTuple

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from dqs.errors import ConflictError, DqsError, NotFoundError, StorageError
from dqs.messages import worded
from dqs.web.access.callers import STRANGER, caller_of
from dqs.web.pages.rendering import render
from dqs.web.questions import Choice, Question
from dqs.web.roots import is_for_api, is_for_reconciling

HANDLED = (DqsError, RequestValidationError, HTTPException, UnicodeError, ClientDisconnect)

_BAD_INPUT = 422
_STATUSES = {NotFoundError: 404, ConflictError: 409, Question: 409, StorageError: 503}
_MOST_PROBLEMS = 20


class _Failure(NamedTuple):
    """What the caller is told."""

    status: int
    message: str
    problems: Sequence[str] = ()


def answer_failure(request: Request, exception: Exception) -> Response:
    """Answer a request that raised one of HANDLED."""
    status, message, problems = _described(exception)
    if isinstance(exception, StorageError) and caller_of(request) is STRANGER:
        message = "The store cannot be reached. Try again later."  # the error says where it is
    if not (is_for_api(request) or is_for_reconciling(request)):
        return render(request, "error.html", status, message=message, problems=problems)
    wording = caller_of(request).wording
    problems = [worded(problem, wording) for problem in problems]
    choices = exception.choices if isinstance(exception, Question) else ()
    response = error_response(request, status, worded(message, wording), problems, choices)
    if isinstance(exception, HTTPException):
        response.headers.update(exception.headers or {})
    return response


def error_response(
    request: Request,
    status: int,
    message: str,
    problems: Collection[str] = (),
    choices: Sequence[Choice] = (),
) -> Response:
    """Make the JSON answer that the API gives for every error."""
    fields: dict[str, object] = {"error": message, "problems": list(problems)}
    if is_for_reconciling(request):
        fields["status"] = "error"  # the package `reconciler` looks at this, not at the HTTP status
    if choices:
        fields["choices"] = [choice._asdict() for choice in choices]
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return Response(json.dumps(fields), status, headers, "application/json")


def _described(exception: Exception) -> _Failure:
    if isinstance(exception, DqsError):
        status = _STATUSES.get(type(exception), _BAD_INPUT)
        return _Failure(status, exception.message, exception.problems)
    if isinstance(exception, HTTPException):
        return _Failure(exception.status_code, exception.detail)
    if isinstance(exception, ClientDisconnect):
        return _Failure(400, "The request was cut off.")
    if isinstance(exception, RequestValidationError):
        problems = []
        for error in exception.errors()[:_MOST_PROBLEMS]:
            place = ".".join(map(str, error["loc"])) or "body"
            problems.append(f"{place}: {error['msg']}")
        return _Failure(_BAD_INPUT, "The request is not as the API describes it.", problems)
    return _Failure(_BAD_INPUT, "The request holds something that is not text.")
