"""How large the body of a request may be, and refusing one that is larger."""

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import Message, Receive

from dqs.web.access.rules import Rule
from dqs.web.roots import is_for_reconciling

_KILOBYTE = 1 << 10
_MEGABYTE = 1 << 20
_MOST_BYTES = 16 * _MEGABYTE
_MOST_BYTES_TO_RECONCILE = 2 * _MEGABYTE
_MOST_BYTES_FROM_STRANGERS = 16 * _KILOBYTE


def most_bytes(request: Request, rule: Rule | None, upload_megabytes: int) -> int:
    """Give the limit for a request whose route has this rule."""
    if rule is None or rule.permission is None:
        return _MOST_BYTES_FROM_STRANGERS
    if is_for_reconciling(request):
        return _MOST_BYTES_TO_RECONCILE
    return upload_megabytes * _MEGABYTE if rule.takes_upload else _MOST_BYTES


def declared_size(request: Request) -> int:
    """Give the size that a request says its body has. A streamed one says nothing, which is 0."""
    length = request.headers.get("content-length", "")
    return int(length) if length.isdecimal() else 0


def refuse_declared_excess(request: Request, limit: int) -> None:
    """Refuse a request before its body is read, if it says that it is over the limit."""
    if declared_size(request) > limit:
        raise _too_large(limit)


def limited(receive: Receive, limit: int) -> Receive:
    """Fail once a body grows past the limit, since a streamed one declares no size."""
    size = 0

    async def receive_and_count() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > limit:
            raise _too_large(limit)
        return message

    return receive_and_count


def _too_large(limit: int) -> HTTPException:
    size = f"{limit // _KILOBYTE} KB" if limit < _MEGABYTE else f"{limit // _MEGABYTE} MB"
    return HTTPException(413, f"The request is over the limit of {size}.")
