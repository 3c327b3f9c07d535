"""The routes of domains and composite domains, and of all that they hold."""

from dqs.web.api.domains import (
    combinations,
    composites,
    naming,
    rejected_guesses,
    relations,
    rewrites,
    rules,
    settings,
    trying,
    values,
)

ROUTERS = (
    naming.router,
    settings.router,
    values.router,
    rejected_guesses.router,
    relations.router,
    rewrites.router,
    rules.router,
    composites.router,
    combinations.router,
    trying.router,
)
