"""The caller, as `pages/rendering.py` reads it."""

from types import SimpleNamespace

from starlette.requests import Request

from dqs.web import access


def caller_of(request: Request) -> SimpleNamespace:
    """Give the caller's CSRF token, and whether they may edit."""
    caller = access.caller_of(request)
    role = "edit" if caller.may(access.Permission.EDIT) else "read"
    return SimpleNamespace(csrf_token=caller.csrf_token, role=role)
