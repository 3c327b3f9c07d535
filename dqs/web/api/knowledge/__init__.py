"""The routes of what a knowledge base holds beside values, and of moving knowledge in and out."""

from dqs.web.api.knowledge import (
    archives,
    combinations,
    composites,
    exclusions,
    learning,
    policies,
    relations,
    rewrites,
    rules,
    settings,
    trying,
)

ROUTERS = (
    settings.router,
    relations.router,
    rewrites.router,
    rules.router,
    composites.router,
    combinations.router,
    policies.router,
    exclusions.router,
    trying.router,
    archives.router,
    learning.router,
)
