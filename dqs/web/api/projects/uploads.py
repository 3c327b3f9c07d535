"""The routes by which a program cleanses a file in one go. An upload is a temporary project."""

from pathlib import Path
from typing import Literal

from fastapi import Request, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel

from dqs.errors import ConflictError
from dqs.jobs.projects.records import Choices, Project
from dqs.jobs.projects.work import cleansing
from dqs.jobs.projects.work.queue import WorkQueue
from dqs.store.projects import WorkState
from dqs.web.access import Permission, needs
from dqs.web.api.answers import Body, answer, new_router
from dqs.web.dependencies import CurrentCaller, LibraryToRead, ProjectQueue
from dqs.web.file_bodies import BODY_IS_A_FILE, FileName, receive_project
from dqs.web.project_access import ReachedUpload, refuse_deleting, refuse_proposing
from dqs.web.reading_options import ReadingOptions

router = new_router()


class Starting(ReadingOptions, Body):
    """How to read and cleanse an upload. Each reading option is detected unless it is given.

    `bom` starts a CSV result with a byte order mark.
    """

    kb: str
    map: dict[str, str]
    format: Literal["xlsx", "csv"] = "csv"
    data_only: bool = False
    fill: bool = False
    propose: bool = False
    bom: bool | None = None


class UploadStatus(BaseModel):
    """How far an upload's cleansing has got. The last four keys are there once it is done."""

    id: str
    name: str
    state: Literal["uploaded", "running", "failed", "done"]
    records: int
    share: float | None
    error: str | None
    kb: str | None = None
    statuses: dict[str, int] | None = None
    spacing_only: int | None = None
    notes: list[str] | None = None


@router.post("/uploads", status_code=201, response_model=UploadStatus, openapi_extra=BODY_IS_A_FILE)
@needs(Permission.PROJECTS, upload=True)
async def upload(request: Request, queue: ProjectQueue, name: FileName) -> Response:
    """Upload a file, which is the body itself. It is deleted an hour after its last use."""
    new_upload = await receive_project(request, name, Choices(), is_temporary=True)
    return answer(_described(new_upload, queue), 201)


@router.get("/uploads/{id}", response_model=UploadStatus)
@needs(Permission.CLEANSE)
def status(upload: ReachedUpload, queue: ProjectQueue) -> Response:
    """Tell how far the cleansing of an upload has got, and how it ended."""
    return answer(_described(upload, queue))


@router.post("/uploads/{id}/cleanse", status_code=202, response_model=UploadStatus)
@needs(Permission.PROJECTS)
def start(
    upload: ReachedUpload,
    body: Starting,
    caller: CurrentCaller,
    queue: ProjectQueue,
    library: LibraryToRead,
) -> Response:
    """Start to cleanse an upload, in the background."""
    if body.propose:
        refuse_proposing(caller)
    if upload.active_work:
        raise ConflictError("This upload is being cleansed already.")
    choices = Choices(
        reading=body.as_reading(), kb=body.kb, map=body.map, fill=body.fill, propose=body.propose
    )
    csv_encoding = "utf-8-sig" if body.bom else "utf-8"
    encoding = csv_encoding if body.format == "csv" else None
    output = cleansing.FileOutput(body.format, encoding, body.data_only)
    upload = cleansing.start_into_file(queue, library, upload, choices, output)
    return answer(_described(upload, queue), 202)


@router.get("/uploads/{id}/result", response_class=FileResponse)
@needs(Permission.CLEANSE)
def download(upload: ReachedUpload) -> Response:
    """Download the cleansed file."""
    work = upload.latest.get("upload")
    if work is None or work.state is not WorkState.DONE:
        raise ConflictError("This upload has no result yet.")
    result = cleansing.result_file(work)
    return FileResponse(result, filename=f"{Path(upload.name).stem}-cleansed{result.suffix}")


@router.delete("/uploads/{id}", status_code=204)
@needs(Permission.PROJECTS)
def remove(upload: ReachedUpload, caller: CurrentCaller, queue: ProjectQueue) -> None:
    """Delete an upload and its result."""
    refuse_deleting(caller, upload)
    queue.remove_project(upload)


def _described(upload: Project, queue: WorkQueue) -> dict[str, object]:
    description: dict[str, object] = {
        "id": upload.id,
        "name": upload.name,
        "state": "uploaded",
        "records": 0,
        "share": None,
        "error": None,
    }
    work = upload.latest.get("upload")
    if work is None:
        return description
    if work.is_active:
        return description | {"state": "running", **queue.headway_of(work)._asdict()}
    if work.state is WorkState.DONE:
        return description | {"state": "done", "share": 1.0, **work.outcome}
    return description | {"state": "failed", "error": work.error}
