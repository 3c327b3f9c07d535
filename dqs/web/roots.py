"""Where the parts of the service that answer in JSON begin. All else is a page."""

from starlette.requests import Request

API_ROOT = "/api/v1"
RECONCILE_ROOT = "/reconcile"


def is_for_api(request: Request) -> bool:
    """Tell whether a request is for the API, of any version."""
    path: str = request.scope["path"]
    return path.startswith("/api/")


def is_for_reconciling(request: Request) -> bool:
    """Tell whether a request is for the Reconciliation API."""
    path: str = request.scope["path"]
    return path == RECONCILE_ROOT or path.startswith(f"{RECONCILE_ROOT}/")
