"""The headers of every answer, which keep a browser from leaking or misusing it."""

from collections.abc import Collection

from starlette.datastructures import MutableHeaders
from starlette.types import Message, Send

_SAFETY_HEADERS = [
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cache-control", b"no-store"),
]


def content_policy(framing_origins: Collection[str] = ()) -> str:
    """Write the Content-Security-Policy of a page that only these origins may hold in a frame."""
    ancestors = " ".join(framing_origins) or "'none'"
    return f"default-src 'self'; frame-ancestors {ancestors}; base-uri 'none'"


def with_safety_headers(send: Send) -> Send:
    """Add the headers to an answer as it is sent. A route may have set its own content policy."""

    async def add_and_send(message: Message) -> None:
        if message["type"] == "http.response.start":
            message["headers"] = [*message.get("headers", ()), *_SAFETY_HEADERS]
            MutableHeaders(scope=message).setdefault("content-security-policy", content_policy())
        await send(message)

    return add_and_send
