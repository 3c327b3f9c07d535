"""The routes under /api/v1, with a file for each subject.

A new file needs a `router` from `answers.new_router`, listed below. The names of route functions
and of their bodies are part of the OpenAPI schema, from which clients are generated. Each route
declares its permission with `access.needs`, or it is closed.
"""

from dqs.web.api import (
    account,
    bases,
    cleansing,
    domains,
    health,
    history,
    knowledge,
    projects,
    review,
    runs,
    terms,
    tokens,
    users,
    value_lists,
    values,
    versions,
)

ROUTERS = (
    health.router,
    cleansing.router,
    terms.router,
    bases.router,
    domains.router,
    values.router,
    history.router,
    value_lists.router,
    *knowledge.ROUTERS,
    versions.router,
    review.router,
    runs.router,
    *projects.ROUTERS,
    account.router,
    users.router,
    tokens.router,
)
