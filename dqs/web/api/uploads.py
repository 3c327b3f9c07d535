"""The routes that cleanse an uploaded file. A request never names a path or a database."""

from pathlib import Path, PureWindowsPath
from typing import Annotated, Literal

import anyio
from fastapi import Query, Request, Response
from fastapi.responses import FileResponse

from dqs.cleansing.plan import Plan
from dqs.jobs.cleanse.description import CleanseJob
from dqs.web.access import Permission, caller_of, needs
from dqs.web.api.answers import Body, answer, new_router
from dqs.web.dependencies import AllUploads, LibraryToRead
from dqs.web.reading_options import ReadingOptions
from dqs.web.uploads import Upload

router = new_router()

_BODY_IS_A_FILE = {
    "requestBody": {"content": {"application/octet-stream": {"schema": {"type": "string"}}}}
}


class Starting(ReadingOptions, Body):
    """How to read and cleanse an upload. Each reading option is detected unless it is given.

    `bom` starts a CSV result with a byte order mark, as is the default from the pages.
    """

    kb: str
    map: dict[str, str]
    format: Literal["xlsx", "csv"] = "csv"
    data_only: bool = False
    fill: bool = False
    propose: bool = False
    bom: bool | None = None


@router.post("/uploads", status_code=201, openapi_extra=_BODY_IS_A_FILE)
@needs(Permission.PROJECTS, upload=True)
async def upload(
    request: Request, uploads: AllUploads, name: Annotated[str, Query(min_length=1, max_length=255)]
) -> Response:
    """Upload a file, which is the body itself. It is deleted an hour after its last use."""
    printable_name = "".join(filter(str.isprintable, PureWindowsPath(name).name))
    new_upload = uploads.new(printable_name or "upload")
    try:
        async with await anyio.open_file(new_upload.source.location, "wb") as file:
            async for chunk in request.stream():
                await file.write(chunk)
    except BaseException:
        uploads.remove(new_upload)
        raise
    return answer(_described(new_upload), 201)


@router.get("/uploads/{id}")
@needs(Permission.CLEANSE)
async def status(id: str, uploads: AllUploads) -> Response:
    """Tell how far the cleansing of an upload has got, and how it ended."""
    return answer(_described(uploads.get(id)))


@router.post("/uploads/{id}/cleanse", status_code=202)
@needs(Permission.PROJECTS)
def start(
    request: Request, id: str, body: Starting, uploads: AllUploads, library: LibraryToRead
) -> Response:
    """Start to cleanse an upload, in the background."""
    upload = uploads.get(id)
    job = CleanseJob(
        source=body.applied_to(upload.source),
        kb=body.kb,
        map=body.map,
        data_only=body.data_only,
        fill=body.fill,
        propose=body.propose,
    )
    Plan(library.get(job.kb).judges, job.map, job.fill)  # a wrong name is refused now, not later
    caller = caller_of(request)
    # Without the mark Excel, where a steward opens the result, shows Zoë as ZoÃ«.
    bom = caller.is_browser if body.bom is None else body.bom
    uploads.start(upload, job, format=body.format, bom=bom, wording=caller.wording)
    return answer(_described(upload), 202)


@router.get("/uploads/{id}/result", response_class=FileResponse)
@needs(Permission.CLEANSE)
async def download(id: str, uploads: AllUploads) -> Response:
    """Download the cleansed file."""
    upload = uploads.get(id)
    name = f"{Path(upload.name).stem}-cleansed{upload.result.suffix}"
    return FileResponse(upload.result, filename=name)


@router.delete("/uploads/{id}", status_code=204)
@needs(Permission.PROJECTS)
def remove(id: str, uploads: AllUploads) -> None:
    """Delete an upload and its result."""
    uploads.remove(uploads.get(id))


def _described(upload: Upload) -> dict[str, object]:
    description: dict[str, object] = {
        "id": upload.id,
        "name": upload.name,
        "state": upload.state,
        "records": upload.records_done,
        "share": upload.share_done,
        "error": upload.error,
    }
    if summary := upload.summary:
        description |= {
            "kb": summary.kb,
            "statuses": summary.records,
            "spacing_only": summary.spacing_only,
            "notes": summary.all_notes,
        }
    return description
