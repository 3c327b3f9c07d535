"""The routes of a knowledge base as a whole, and of moving knowledge in and out."""

from dqs.web.api.knowledge import (
    archives,
    bases,
    exclusions,
    history,
    learning,
    list_imports,
    policies,
    versions,
)

ROUTERS = (
    bases.router,
    history.router,
    versions.router,
    policies.router,
    exclusions.router,
    archives.router,
    list_imports.router,
    learning.router,
)
