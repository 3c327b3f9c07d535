"""Putting the service together: the routes, the pages, the guard and the work in the background."""

import mimetypes
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import Depends, FastAPI
from fastapi.staticfiles import StaticFiles

from dqs.jobs.knowledge.library import Library
from dqs.jobs.projects.receiving import Intake
from dqs.jobs.projects.shelf import Keeping, Shelf
from dqs.jobs.projects.work.queue import WorkQueue
from dqs.jobs.projects.work.runner import running
from dqs.jobs.runs.saving import saving_runs_without_waiting
from dqs.jobs.session import Session, StoreLocation
from dqs.jobs.users.roles import SERVICE_ACTOR, Permission
from dqs.release import RELEASE
from dqs.web import api, failures, pages
from dqs.web.access.cookies import Cookies
from dqs.web.access.guard import Guard
from dqs.web.access.identities import Identities, ServiceToken
from dqs.web.access.rules import PUBLIC, Rule, RuledRoute, ruled_routes
from dqs.web.access.signing_in import SigningIn
from dqs.web.reconcile import entity_pages
from dqs.web.reconcile import routes as reconcile_routes
from dqs.web.reconcile.origins import CrossOrigin
from dqs.web.roots import API_ROOT
from dqs.web.seen import SeenHeaders, describe_answers, note_what_is_shown
from dqs.web.wording import API

LOOPBACK = ("127.0.0.1", "localhost", "[::1]")

_RECONCILE_ROUTERS = (reconcile_routes.router, entity_pages.router)
# Python asks the Windows registry, which may call a script plain text. A browser then blocks it.
_MEDIA_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".csv": "text/csv",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def create_app(
    store: StoreLocation,
    tokens: Mapping[str, ServiceToken],
    hosts: Collection[str] = LOOPBACK,
    upload_megabytes: int = 200,
    keeping: Keeping | None = None,
    reconcile_origins: Collection[str] | None = None,
) -> FastAPI:
    """Make the service. `tokens` are its own, by their hashes, and `hosts` are its names.

    With `reconcile_origins`, it offers the Reconciliation API, which those origins' pages may call.
    """
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app = FastAPI(
        title="dqs",
        version=RELEASE,
        description="Send `Authorization: Bearer TOKEN`. A KB is `NAME`, `NAME@3` or `NAME@draft`.",
        openapi_url=f"{API_ROOT}/openapi.json",
        docs_url=None,  # these two pages would load scripts from other hosts
        redoc_url=None,
        redirect_slashes=False,
        lifespan=_lifespan,
    )
    session = Session.in_service(store, SERVICE_ACTOR)
    cookies = Cookies(session.store)
    app.state.library = Library(session)
    app.state.identities = Identities(session, tokens)
    app.state.signing_in = SigningIn(session, cookies)
    app.state.upload_megabytes = upload_megabytes
    shelf = Shelf(session.store, keeping or Keeping())
    app.state.intake = Intake(shelf)
    app.state.work_queue = WorkQueue(shelf)
    app.state.reconcile_origins = reconcile_origins
    reconciles = reconcile_origins is not None
    _add_routes(app, reconciles)
    for exception_type in failures.HANDLED:
        app.add_exception_handler(exception_type, failures.answer_failure)
    app.add_middleware(SeenHeaders)
    app.add_middleware(
        Guard,
        routes=all_routes(reconciles),
        identities=app.state.identities,
        cookies=cookies,
        hosts=hosts,
        upload_megabytes=upload_megabytes,
    )
    if reconcile_origins is not None:
        app.add_middleware(CrossOrigin, origins=reconcile_origins)
    _describe_tokens(app)
    describe_answers(app.openapi())
    return app


def _add_routes(app: FastAPI, reconciles: bool) -> None:
    # This copy of the busiest route comes first, and skips FastAPI's overhead. The one in the
    # router is never reached, but describes the route in the OpenAPI schema.
    app.router.add_route(f"{API_ROOT}/kbs/{{kb}}/cleanse", api.cleansing.cleanse, ["POST"])
    for_all = [Depends(note_what_is_shown)]
    for router in api.ROUTERS:
        app.include_router(router, prefix=API_ROOT, dependencies=for_all)
    app.add_api_route("/health", api.health.health, include_in_schema=False)
    for router in pages.ROUTERS:
        app.include_router(router, include_in_schema=False, dependencies=for_all)
    if reconciles:
        for router in _RECONCILE_ROUTERS:
            app.include_router(router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))


def all_routes(reconciles: bool = False) -> list[RuledRoute]:
    """List what `_add_routes` adds, in its order. The guard lets no other request through."""
    return [
        RuledRoute("GET", f"{API_ROOT}/openapi.json", Rule(Permission.READ)),
        *ruled_routes(api.ROUTERS, API_ROOT),
        RuledRoute("GET", "/health", PUBLIC),
        *ruled_routes(pages.ROUTERS),
        *ruled_routes(_RECONCILE_ROUTERS if reconciles else ()),
        RuledRoute("GET", "/static/{file:path}", PUBLIC),
    ]


def _describe_tokens(app: FastAPI) -> None:
    """Add tokens to the OpenAPI schema. The guard checks them, so FastAPI does not know of them."""
    schema = app.openapi()
    schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    schema["security"] = [{"token": []}]


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    """Do the projects' background work, and save runs, while the service is up."""
    store = app.state.library.session.location
    with saving_runs_without_waiting(), running(app.state.work_queue, store, API):
        yield
