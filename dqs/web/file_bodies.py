"""Receiving a file that is the body of a request, as a new project."""

from typing import Annotated

import anyio
from fastapi import Query, Request
from fastapi.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from dqs.jobs.projects.receiving import SILENCE_SECONDS, Intake
from dqs.jobs.projects.records import Choices, Project
from dqs.web.access import caller_of
from dqs.web.access.sizes import declared_size

FileName = Annotated[str, Query(min_length=1, max_length=255)]
BODY_IS_A_FILE = {
    "requestBody": {"content": {"application/octet-stream": {"schema": {"type": "string"}}}}
}


def refuse_form(request: Request) -> None:
    """Refuse a file that is wrapped in a form, whose boundaries would be read as its rows."""
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        raise HTTPException(415, "Send the file itself as the request's body, not in a form.")


async def receive_project(
    request: Request, name: str, choices: Choices, *, is_temporary: bool = False
) -> Project:
    """Store the request's body. One that is cut off or refused leaves nothing behind."""
    refuse_form(request)
    intake: Intake = request.app.state.intake
    size = declared_size(request)
    owner = caller_of(request).name
    arrival = await run_in_threadpool(intake.begin, name, owner, size, is_temporary=is_temporary)
    try:
        pieces = request.stream()
        while True:
            with anyio.fail_after(SILENCE_SECONDS):
                piece = await anext(pieces, None)
            if piece is None:
                return await run_in_threadpool(arrival.finish, choices)
            await run_in_threadpool(arrival.write, piece)
    except TimeoutError:
        raise HTTPException(408, "The file stopped arriving. Upload it again.") from None
    finally:
        arrival.close()
