"""How an edit says what its author saw. Every route with a knowledge base in its path gets this.

A GET answers with the header `Dqs-Seen`, the id of the newest entry of the history, which a page
also has as its variable `seen`. An edit may send it back, followed by the ids of the sender's own
edits since. It is then refused if it clashes with any other. It answers with its id in `Dqs-Edit`.
"""

from contextlib import suppress
from typing import Annotated, Any

from fastapi import Header, Request
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dqs.errors import DqsError
from dqs.jobs.history import log
from dqs.store.rows import LARGEST_INTEGER
from dqs.store.seen import Seen

SeenHeader = Annotated[
    str | None,
    Header(
        alias="Dqs-Seen",
        pattern=r"^[0-9]{1,10}(, ?[0-9]{1,10})*$",
        description="The `Dqs-Seen` of an earlier GET, then the `Dqs-Edit` of each own edit since."
        " The edit gets 409 if it clashes with any other.",
    ),
]

_ABOUT_SEEN = "The id of the newest edit. Send it back with an edit or a publish."
_ABOUT_EDIT = "The id of this edit, if it changed the draft. Add it to `Dqs-Seen` after a comma."
_ABOUT_CONFLICT = "Nothing was changed. If unseen edits are the cause, `problems` lists them."


async def note_what_is_shown(request: Request) -> None:
    """Find the newest entry before a GET reads anything, so that it never claims too much."""
    if request.method == "GET" and (kb := request.path_params.get("kb")):
        library = request.app.state.library
        with suppress(DqsError):  # the route says so itself if there is no such knowledge base
            request.state.seen = await run_in_threadpool(log.newest_id, library.session, kb)
        library.forget_names()  # the draft that it remembers may be older than that entry


def seen_by_sender(request: Request, header: str | None) -> Seen:
    """Read what the sender of an edit saw, and have the answer name the entries that it adds."""
    seen = Seen()
    if header:
        newest, *own = (int(id) for id in header.split(","))
        seen = Seen(min(newest, LARGEST_INTEGER), set(own))
    if "kb" in request.path_params:
        request.state.entries_added = seen.added
    return seen


def describe_answers(schema: dict[str, Any]) -> None:
    """Add the two headers of answers, and the conflict, to the OpenAPI schema."""
    for path, operations in schema["paths"].items():
        if "{kb}" not in path:
            continue
        for method, operation in operations.items():
            answers = operation["responses"]
            success = answers[min(answers)]
            if method == "get":
                success["headers"] = {"Dqs-Seen": _text_header(_ABOUT_SEEN)}
            elif any(parameter["name"] == "Dqs-Seen" for parameter in operation["parameters"]):
                success["headers"] = {"Dqs-Edit": _text_header(_ABOUT_EDIT)}
                answers["409"] = answers["4XX"] | {"description": _ABOUT_CONFLICT}


def _text_header(description: str) -> dict[str, Any]:
    return {"description": description, "schema": {"type": "string"}}


class SeenHeaders:
    """Adds `Dqs-Seen` and `Dqs-Edit` to the answers that succeed, however a route made them."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        state = scope.setdefault("state", {})

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start" and message["status"] < 400:
                if "seen" in state:
                    MutableHeaders(scope=message)["Dqs-Seen"] = str(state["seen"])
                if ids := state.get("entries_added"):
                    MutableHeaders(scope=message)["Dqs-Edit"] = ",".join(map(str, ids))
            await send(message)

        await self._app(scope, receive, send_with_headers)
