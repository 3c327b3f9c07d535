"""Who is calling, and whether they may.

Each route and page says what it needs, below its router's decorator:

    @router.post("/kbs")
    @needs(Permission.EDIT)
    def create_kb(...)

The guard holds every request to that, and lets none through to a route that says nothing.
"""

from dqs.jobs.users.roles import Permission
from dqs.web.access.callers import Caller, caller_of
from dqs.web.access.rules import needs, public

__all__ = ["Caller", "Permission", "caller_of", "needs", "public"]
