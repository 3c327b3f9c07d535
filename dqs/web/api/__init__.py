"""The routes under /api/v1, with a file for each subject.

A new file needs a `router` from `answers.new_router`, listed in its folder's `__init__.py`. The
names of route functions and of their bodies are part of the OpenAPI schema, from which clients are
generated. Each route declares its permission with `access.needs`, or it is closed.
"""

from dqs.web.api import (
    accounts,
    cleansing,
    domains,
    health,
    knowledge,
    projects,
    review,
    runs,
    terms,
)

ROUTERS = (
    health.router,
    cleansing.router,
    terms.router,
    *knowledge.ROUTERS,
    *domains.ROUTERS,
    review.router,
    runs.router,
    *projects.ROUTERS,
    *accounts.ROUTERS,
)
