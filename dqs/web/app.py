"""Putting the service together: the routes, the pages, the guard and the work in the background."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from dqs.jobs.knowledge.library import Library
from dqs.jobs.runs.saving import saving_runs_without_waiting
from dqs.jobs.session import Session, StoreLocation
from dqs.release import RELEASE
from dqs.web import api, failures, pages
from dqs.web.guard import Guard, Role
from dqs.web.uploads import Uploads

LOOPBACK = ("127.0.0.1", "localhost", "[::1]")

_API_ROOT = "/api/v1"
_ACTOR = "the service"  # who acts, as the store records it: a token is no one in particular
_SECONDS_BETWEEN_EXPIRIES = 60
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
    """Make the service. `tokens` maps each token's hash to its role, and `hosts` are its names."""
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app = FastAPI(
        title="dqs",
        version=RELEASE,
        description="Send `Authorization: Bearer TOKEN`. A KB is `NAME`, `NAME@3` or `NAME@draft`.",
        openapi_url=f"{_API_ROOT}/openapi.json",
        docs_url=None,  # these two pages would load scripts from other hosts
        redoc_url=None,
        redirect_slashes=False,
        lifespan=_lifespan,
    )
    app.state.library = Library(Session(store, actor=_ACTOR))
    app.state.upload_megabytes = upload_megabytes
    _add_routes(app)
    for exception_type in failures.HANDLED:
        app.add_exception_handler(exception_type, failures.answer_failure)
    app.add_middleware(Guard, tokens=tokens, hosts=hosts, upload_megabytes=upload_megabytes)
    _describe_tokens(app)
    return app


def _add_routes(app: FastAPI) -> None:
    # This copy of the busiest route comes first, and skips FastAPI's overhead. The one in the
    # router is never reached, but describes the route in the OpenAPI schema.
    app.router.add_route(f"{_API_ROOT}/kbs/{{kb}}/cleanse", api.cleansing.cleanse, ["POST"])
    for router in api.ROUTERS:
        app.include_router(router, prefix=_API_ROOT)
    app.add_api_route("/health", api.health.health, include_in_schema=False)
    for router in pages.ROUTERS:
        app.include_router(router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))


def _describe_tokens(app: FastAPI) -> None:
    """Add tokens to the OpenAPI schema. The guard checks them, so FastAPI does not know of them."""
    schema = app.openapi()
    schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    schema["security"] = [{"token": []}]


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    """Keep uploads and save runs while the service is up, and delete the uploads when it stops."""
    uploads = app.state.uploads = Uploads(app.state.library.session)
    expiring = asyncio.create_task(_keep_expiring(uploads))
    with saving_runs_without_waiting():
        try:
            yield
        finally:
            expiring.cancel()
            uploads.close()


async def _keep_expiring(uploads: Uploads) -> None:
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_EXPIRIES)
        uploads.expire()
