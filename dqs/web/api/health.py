"""The route that tells a monitor that the service is up."""

from fastapi import Response

from dqs.web.access import public
from dqs.web.api.answers import new_router, raw_answer

router = new_router()


@router.get("/health")
@public
async def health() -> Response:
    """Check that the service is up. This needs no token."""
    return raw_answer({"status": "ok"})
