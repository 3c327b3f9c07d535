"""Sending a table of a project. A large one is written while its caller waits and asks again.

A proxy gives up on a request that is silent for long, and a workbook can take minutes to write.
"""

import secrets
import threading
from collections.abc import Callable
from concurrent import futures
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import Response
from fastapi.responses import FileResponse, JSONResponse
from pydantic import Field

from dqs.errors import NotFoundError
from dqs.jobs.projects.records import Project
from dqs.web.access import Caller, Permission, needs
from dqs.web.api.answers import Answer, Body, new_router
from dqs.web.dependencies import CurrentCaller
from dqs.web.downloads import TemporaryFileResponse, download_as
from dqs.web.project_access import ReachedProject

router = new_router()

_SECONDS_TO_FETCH = 60
_GONE = "That download is gone. Ask for it again."


class DownloadOptions(Body):
    """How a table is sent. `bom` starts CSV and TSV with a byte order mark.

    With `wait`, a file that takes more than so many seconds to write is answered with 202.
    """

    format: Literal["xlsx", "csv", "tsv", "parquet", "jsonl"] = "csv"
    bom: bool = True
    wait: Annotated[int, Field(ge=0, le=600)] | None = None


class DownloadUnderWay(Answer):
    """The file is still being written. GET `path`, under /api/v1, which answers in the same way."""

    path: str


FILE_OR_LATER: dict[str, Any] = {
    "response_class": FileResponse,
    "responses": {202: {"model": DownloadUnderWay, "content": {"application/json": {}}}},
}


@dataclass(frozen=True)
class _Download:
    """A file that is being written for one caller, or that waits for them to fetch it."""

    project_id: str
    caller_name: str
    wait: int
    id: str = field(default_factory=lambda: secrets.token_hex(16))
    response: futures.Future[TemporaryFileResponse] = field(default_factory=futures.Future)
    is_fetched: threading.Event = field(default_factory=threading.Event)


_under_way: dict[str, _Download] = {}


def download(
    project: Project,
    caller: Caller,
    kind: str,
    options: DownloadOptions,
    write: Callable[[Path], object],
) -> Response:
    """Have a file written, and send it under a name such as `customers-golden.csv`."""
    stem = f"{Path(project.name.removesuffix('.gz')).stem}-{kind}"
    if options.wait is None:
        return download_as(stem, options.format, write)
    started = _Download(project.id, caller.name, options.wait)

    def write_and_hold() -> None:
        try:
            started.response.set_result(download_as(stem, options.format, write))
        except Exception as error:
            started.response.set_exception(error)
        started.is_fetched.wait(_SECONDS_TO_FETCH)
        if _under_way.pop(started.id, None) and not started.response.exception():
            started.response.result().folder.cleanup()

    _under_way[started.id] = started
    threading.Thread(target=write_and_hold, daemon=True).start()
    return _file_or_later(started)


@router.get("/projects/{project_id}/downloads/{download_id}", **FILE_OR_LATER)
@needs(Permission.PROJECTS)
def fetch_download(project: ReachedProject, download_id: str, caller: CurrentCaller) -> Response:
    """Go on waiting for a download that was answered with 202. Its file is sent once."""
    started = _under_way.get(download_id)
    if not started or (started.project_id, started.caller_name) != (project.id, caller.name):
        raise NotFoundError(_GONE)
    return _file_or_later(started)


def _file_or_later(started: _Download) -> Response:
    futures.wait([started.response], started.wait)
    if not started.response.done():
        path = f"/projects/{started.project_id}/downloads/{started.id}"
        return JSONResponse(DownloadUnderWay(path=path).model_dump(), 202)
    if not _under_way.pop(started.id, None):
        raise NotFoundError(_GONE)
    started.is_fetched.set()
    return started.response.result()
