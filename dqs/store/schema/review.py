"""The tables of the review queue: candidates, and the decisions on them."""

import sqlalchemy as sa

from dqs.store.schema.columns import BYTES, HASH, TEXT, indexable_bytes, metadata
from dqs.store.schema.knowledge import knowledge_bases

_PLACE_BYTES = 25

# A candidate refers to its domain by name, since a restore or an import replaces the domain's row.
candidates = sa.Table(
    "dqs_candidates",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("kb_id", sa.ForeignKey(knowledge_bases.c.id), nullable=False),
    sa.Column("domain_hash", HASH, nullable=False),
    sa.Column("key_hash", HASH, nullable=False),
    sa.Column("domain", TEXT, nullable=False),
    sa.Column("value", TEXT, nullable=False),
    sa.Column("frequency", sa.BigInteger, nullable=False),
    sa.Column("origins", TEXT, nullable=False),  # a JSON object of counts
    sa.Column("action", sa.String(16), nullable=False),
    sa.Column("target", TEXT),
    sa.Column("confidence", sa.Double, nullable=False),
    sa.Column("decided", sa.Boolean, nullable=False),
    # Derived: see drafts/queue/places.py. Unlike `key_hash`, these hashes always ignore case.
    sa.Column("value_hash", HASH),
    sa.Column("target_hash", HASH),
    sa.Column("search_key", BYTES),
    sa.Column("arrival", sa.Integer),  # rises as the id does, but is known before the insert
    sa.Column("is_open", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("place", indexable_bytes(_PLACE_BYTES)),
    sa.Index("dqs_candidates_order", "kb_id", "is_open", "place"),
    sa.Index("dqs_candidates_domain_order", "kb_id", "domain_hash", "is_open", "place"),
    sa.Index("dqs_candidates_state", "kb_id", "decided", "is_open"),
    sa.Index("dqs_candidates_spelling", "value_hash"),
    sa.Index("dqs_candidates_target", "target_hash"),
    sa.UniqueConstraint("kb_id", "domain_hash", "key_hash", name="dqs_candidates_value"),
    sqlite_autoincrement=True,  # an id on someone's sheet must never come to mean another value
)
# SQLite filters and sorts the queue from this index alone, without reading the table.
# The other databases cannot index a key of any length.
sa.Index(
    "dqs_candidates_filters",
    *candidates.c["kb_id", "is_open", "place"],
    *candidates.c["action", "frequency", "confidence", "search_key", "domain_hash"],
).ddl_if(dialect="sqlite")

decisions = sa.Table(
    "dqs_decisions",
    metadata,
    sa.Column("candidate_id", sa.ForeignKey(candidates.c.id), primary_key=True),
    sa.Column("batch", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("kb_id", sa.Integer, nullable=False),
    sa.Column("action", sa.String(16), nullable=False),
    sa.Column("target", TEXT),
    sa.Column("added", TEXT, nullable=False),  # a JSON list
    sa.Column("decided_by", TEXT, nullable=False),
    sa.Column("decided_at", sa.DateTime, nullable=False),
    sa.Column("undone_by", TEXT),
    sa.Column("undone_at", sa.DateTime),
)
sa.Index(
    "dqs_decisions_order", decisions.c.kb_id, decisions.c.batch.desc(), decisions.c.candidate_id
)
