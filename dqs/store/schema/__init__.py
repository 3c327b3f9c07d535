"""The store's tables. The scripts in `migrations/` create them, and a test holds the two equal.

Each area has a module here, and its tables are named below, so all are reached as `schema.NAME`.

Nothing is compared by a database's collation, which may equate `Peña` and `Pena`. A row is found
by the hash of a key that Python computed.

Columns marked *derived* only repeat what the content implies, so that a page or a count can be
read without reading everything. Each edit keeps them up to date, and each upgrade rebuilds them.
"""

from dqs.store.schema.accounts import sign_ins, tokens, users
from dqs.store.schema.columns import key_hash, metadata
from dqs.store.schema.history import edit_pieces, edits
from dqs.store.schema.knowledge import (
    SORT_KEY_BYTES,
    combinations,
    composite_rules,
    composites,
    domains,
    exclusions,
    knowledge_bases,
    policies,
    rejections,
    relations,
    rewrites,
    rules,
    values,
    versions,
)
from dqs.store.schema.pairs import pair_decisions, tracked_tables
from dqs.store.schema.projects import project_work, projects
from dqs.store.schema.review import candidates, decisions
from dqs.store.schema.run_records import runs

REVISION = "0010"
REVISION_TABLE = "dqs_schema"

__all__ = [
    "REVISION",
    "REVISION_TABLE",
    "SORT_KEY_BYTES",
    "candidates",
    "combinations",
    "composite_rules",
    "composites",
    "decisions",
    "domains",
    "edit_pieces",
    "edits",
    "exclusions",
    "key_hash",
    "knowledge_bases",
    "metadata",
    "pair_decisions",
    "policies",
    "project_work",
    "projects",
    "rejections",
    "relations",
    "rewrites",
    "rules",
    "runs",
    "sign_ins",
    "tokens",
    "tracked_tables",
    "users",
    "values",
    "versions",
]
