"""The tables of decisions on pairs of records."""

import sqlalchemy as sa

from dqs.store.schema.columns import HASH, LONG_TEXT, TEXT, metadata
from dqs.store.schema.knowledge import knowledge_bases

tracked_tables = sa.Table(
    "dqs_tracked_tables",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("kb_id", sa.ForeignKey(knowledge_bases.c.id), nullable=False),
    sa.Column("name_hash", HASH, nullable=False),
    sa.Column("name", TEXT, nullable=False),
    sa.Column("key_column", TEXT, nullable=False),
    sa.Column("other_key_column", TEXT),
    # Each of these two is a JSON object of fingerprints, by key.
    sa.Column("sample", LONG_TEXT, nullable=False),
    sa.Column("other_sample", LONG_TEXT, nullable=False),
    sa.UniqueConstraint("kb_id", "name_hash", name="dqs_tracked_tables_name"),
)

pair_decisions = sa.Table(
    "dqs_pair_decisions",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("table_id", sa.ForeignKey(tracked_tables.c.id), nullable=False),
    sa.Column("batch", sa.Integer, nullable=False),
    sa.Column("first_key", TEXT, nullable=False),
    sa.Column("second_key", TEXT, nullable=False),
    sa.Column("is_same", sa.Boolean, nullable=False),
    sa.Column("first_fingerprint", TEXT, nullable=False),
    sa.Column("second_fingerprint", TEXT, nullable=False),
    sa.Column("decided_by", TEXT, nullable=False),
    sa.Column("decided_at", sa.DateTime, nullable=False),
    sa.Column("undone_by", TEXT),
    sa.Column("undone_at", sa.DateTime),
    sqlite_autoincrement=True,
)
