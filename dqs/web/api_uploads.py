"""The routes that cleanse an uploaded file. A request never names a path or a database."""

from pathlib import Path, PureWindowsPath
from typing import Annotated, Literal

import anyio
from fastapi import Depends, Query, Request, Response
from fastapi.responses import FileResponse

from dqs.cleansing.plan import Plan
from dqs.jobs.cleanse.description import CleanseJob
from dqs.web.reading_options import ReadingOptions
from dqs.web.routing import Body, Reading, answer, new_router
from dqs.web.uploads import Upload, Uploads

router = new_router()

_BYTES = {"requestBody": {"content": {"application/octet-stream": {"schema": {"type": "string"}}}}}


def _uploads(request: Request) -> Uploads:
    uploads: Uploads = request.app.state.uploads
    return uploads


AllUploads = Annotated[Uploads, Depends(_uploads)]


class Starting(ReadingOptions, Body):
    """`bom` starts a CSV result with a byte order mark, as is the default from the pages."""

    kb: str
    map: dict[str, str]
    format: Literal["xlsx", "csv"] = "csv"
    data_only: bool = False
    propose: bool = False
    bom: bool | None = None


@router.post("/uploads", status_code=201, openapi_extra=_BYTES)
async def upload(
    request: Request, uploads: AllUploads, name: Annotated[str, Query(min_length=1, max_length=255)]
) -> Response:
    """The body is the file itself. It is deleted an hour after its last use."""
    printable = "".join(filter(str.isprintable, PureWindowsPath(name).name))
    new = uploads.new(printable or "upload")
    try:
        async with await anyio.open_file(new.source.location, "wb") as file:
            async for chunk in request.stream():
                await file.write(chunk)
    except BaseException:
        uploads.remove(new)
        raise
    return _status(new, 201)


@router.get("/uploads/{id}")
async def status(id: str, uploads: AllUploads) -> Response:
    return _status(uploads.get(id))


@router.post("/uploads/{id}/cleanse", status_code=202)
def start(
    request: Request, id: str, body: Starting, uploads: AllUploads, library: Reading
) -> Response:
    found = uploads.get(id)
    job = CleanseJob(
        source=body.applied_to(found.source),
        kb=body.kb,
        map=body.map,
        data_only=body.data_only,
        propose=body.propose,
    )
    Plan(library.get(job.kb).judges, job.map)  # a wrong name is refused now, not later
    # Without the mark Excel, where a steward opens the result, shows Zoë as ZoÃ«.
    from_a_page = "csrf" in request.scope["state"]
    bom = from_a_page if body.bom is None else body.bom
    uploads.start(found, job, body.format, "utf-8-sig" if bom else "utf-8")
    return _status(found, 202)


@router.get("/uploads/{id}/result", response_class=FileResponse)
async def download(id: str, uploads: AllUploads) -> Response:
    found = uploads.get(id)
    return FileResponse(
        found.result, filename=f"{Path(found.name).stem}-cleansed{found.result.suffix}"
    )


@router.delete("/uploads/{id}", status_code=204)
def remove(id: str, uploads: AllUploads) -> None:
    uploads.remove(uploads.get(id))


def _status(found: Upload, status: int = 200) -> Response:
    summary = found.job.result() if found.job and found.state == "done" else None
    done = (
        {"kb": summary.kb, "statuses": summary.records, "notes": summary.all_notes}
        if summary
        else {}
    )
    own = {
        name: getattr(found, name) for name in ("id", "name", "state", "records", "share", "error")
    }
    return answer(own | done, status)
