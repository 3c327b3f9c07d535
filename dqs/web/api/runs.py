"""The route that lists the jobs that were run."""

from fastapi import Response

from dqs.jobs.runs import listing
from dqs.web.access import Permission, needs
from dqs.web.api.answers import Limit, answer, new_router
from dqs.web.dependencies import LibraryToRead

router = new_router()


@router.get("/runs")
@needs(Permission.READ)
def list_runs(library: LibraryToRead, limit: Limit = 50) -> Response:
    """List the latest runs, newest first."""
    return answer(listing.list_runs(library.session, limit=limit))
