"""The service's two cookies: one holds a sign-in, and one marks a browser that has had one."""

from datetime import timedelta

from starlette.requests import Request
from starlette.responses import Response

from dqs.store.accounts.credentials import digest
from dqs.store.connection import Store

_KNOWN_BROWSER_LIFETIME = timedelta(days=365)


class Cookie:
    """A cookie that scripts cannot read. With no lifetime, it lasts until the browser closes."""

    def __init__(self, name: str, lifetime: timedelta | None = None) -> None:
        self._name = name
        self._seconds = int(lifetime.total_seconds()) if lifetime else None

    def read(self, request: Request) -> str:
        """Give its value in a request, which is empty if it is not there."""
        return request.cookies.get(self._name, "")

    def set(self, request: Request, response: Response, value: str) -> None:
        """Give it to the browser."""
        secure = _came_over_tls(request)
        response.set_cookie(
            self._name, value, self._seconds, httponly=True, samesite="lax", secure=secure
        )

    def delete(self, request: Request, response: Response) -> None:
        """Take it from the browser."""
        response.delete_cookie(self._name, httponly=True, secure=_came_over_tls(request))


class Cookies:
    """The cookies of a service.

    Browsers send a host's cookies to all its ports, so two services need two names. The names come
    from the store, so that they are the same after a restart.
    """

    def __init__(self, store: Store) -> None:
        place = str(store.file.resolve() if store.file else store)
        name = f"dqs-{digest(place)[:8]}"
        self.sign_in = Cookie(name)
        self.known_browser = Cookie(f"{name}-known", _KNOWN_BROWSER_LIFETIME)


def _came_over_tls(request: Request) -> bool:
    """Tell whether the browser uses HTTPS, which its `Origin` shows even if the proxy is silent.

    These headers need no trusted sender: a false one only makes the sender's own cookie stricter.
    """
    headers = request.headers
    return (
        request.scope["scheme"] == "https"
        or headers.get("origin", "").startswith("https:")
        or "https" in headers.get("x-forwarded-proto", "").lower()
        or "proto=https" in headers.get("forwarded", "").lower().replace('"', "")
    )
