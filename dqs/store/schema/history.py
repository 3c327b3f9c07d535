"""The tables of the history: each edit of a draft, and what it changed."""

import sqlalchemy as sa

from dqs.store.schema.columns import BYTES, HASH, TEXT, metadata
from dqs.store.schema.knowledge import knowledge_bases

edits = sa.Table(
    "dqs_edits",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("kb_id", sa.ForeignKey(knowledge_bases.c.id), nullable=False),
    sa.Column("edited_at", sa.DateTime, nullable=False),
    sa.Column("edited_by", TEXT, nullable=False),
    sa.Column("author_hash", HASH, nullable=False),
    sa.Column("summary", TEXT, nullable=False),
    sa.Column("change_count", sa.Integer, nullable=False),
    sa.Column("version", sa.Integer),  # the first that was published after it
    sa.Column("undoes", sa.Integer),
    sa.Column("undone_by", sa.Integer),
    sa.Index("dqs_edits_order", "kb_id", "id"),
    sa.Index("dqs_edits_author", "kb_id", "author_hash", "id"),
    sa.Index("dqs_edits_version", "kb_id", "version", "id"),
    sqlite_autoincrement=True,  # an id on an open page must never come to mean another edit
)

# A record is named and not referred to, so that its history outlives it. See history/pieces.py.
edit_pieces = sa.Table(
    "dqs_edit_pieces",
    metadata,
    sa.Column("edit_id", sa.ForeignKey(edits.c.id), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("collection", sa.String(32), nullable=False),
    sa.Column("old_hash", HASH),
    sa.Column("new_hash", HASH),
    sa.Column("part", sa.String(32), nullable=False),
    sa.Column("mentions", BYTES, nullable=False),
    sa.Column("data", BYTES, nullable=False),
    sa.Index("dqs_edit_pieces_part", "part", "edit_id"),
)
