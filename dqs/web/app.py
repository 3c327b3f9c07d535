"""Putting the service together."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from dqs.errors import ConflictError, DqsError, NotFoundError, StorageError
from dqs.jobs.knowledge.library import Library
from dqs.jobs.runs.saving import saving_runs_without_waiting
from dqs.jobs.session import Session, StoreLocation
from dqs.release import RELEASE
from dqs.web import api_cleansing, api_knowledge, api_uploads, pages
from dqs.web.guard import Guard, Role, error
from dqs.web.uploads import Uploads
from dqs.web.wording import for_service

LOOPBACK = ("127.0.0.1", "localhost", "[::1]")

_ACTOR = "the service"  # who acts, as the store records it: a token is no one in particular
_STATUSES = {NotFoundError: 404, ConflictError: 409, StorageError: 503}
# Python asks the Windows registry, which may call a script plain text. A browser then blocks it.
_MEDIA_TYPES = {
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".csv": "text/csv",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def create_app(
    store: StoreLocation,
    tokens: Mapping[bytes, Role],
    hosts: Collection[str] = LOOPBACK,
    upload_megabytes: int = 200,
) -> FastAPI:
    """`tokens` gives the role of each token's hash."""
    session = Session(store, actor=_ACTOR)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        app.state.uploads = Uploads(session)
        cleaning = asyncio.create_task(_clean(app.state.uploads))
        with saving_runs_without_waiting():
            try:
                yield
            finally:
                cleaning.cancel()
                app.state.uploads.close()

    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app = FastAPI(
        title="dqs",
        version=RELEASE,
        description="Send `Authorization: Bearer TOKEN`. A KB is `NAME`, `NAME@3` or `NAME@draft`.",
        openapi_url="/api/v1/openapi.json",
        docs_url=None,  # these two pages would load scripts from other hosts
        redoc_url=None,
        redirect_slashes=False,
        lifespan=lifespan,
    )
    app.state.library, app.state.upload_megabytes = Library(session), upload_megabytes
    # Served ahead of its twin in the router, which describes it, and without FastAPI's overhead.
    app.router.add_route("/api/v1/kbs/{kb}/cleanse", api_cleansing.cleanse, ["POST"])
    for module in api_cleansing, api_knowledge, api_uploads:
        app.include_router(module.router, prefix="/api/v1")
    app.add_api_route("/health", api_cleansing.health, include_in_schema=False)
    app.include_router(pages.router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in DqsError, RequestValidationError, HTTPException, UnicodeError, ClientDisconnect:
        app.add_exception_handler(kind, _on_error)
    app.add_middleware(Guard, tokens=tokens, hosts=hosts, upload_bytes=upload_megabytes << 20)
    description = app.openapi()
    description["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    description["security"] = [{"token": []}]
    return app


async def _clean(uploads: Uploads) -> None:
    while True:
        await asyncio.sleep(60)
        uploads.expire()


def _on_error(request: Request, failure: Exception) -> Response:
    status, message, problems = 422, "The request holds something that is not text.", list[str]()
    if isinstance(failure, DqsError):
        status, message = _STATUSES.get(type(failure), 422), for_service(failure.message)
        problems = [for_service(problem) for problem in failure.problems]
    elif isinstance(failure, HTTPException):
        status, message = failure.status_code, failure.detail
    elif isinstance(failure, ClientDisconnect):
        status, message = 400, "The request was cut off."
    elif isinstance(failure, RequestValidationError):
        message = "The request is not as the API describes it."
        problems = [
            f"{'.'.join(map(str, e['loc'])) or 'body'}: {e['msg']}" for e in failure.errors()[:20]
        ]
    if request.url.path.startswith("/api/"):
        return error(status, message, problems)
    return pages.render(request, "error.html", status, message=message, problems=problems)
