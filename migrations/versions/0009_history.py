"""Add the tables of the history.

They start empty, so no content changes and no content hash. MariaDB cannot roll DDL back, so a
second run passes over what a failed one made.
"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import mssql, mysql

revision = "0009"
down_revision = "0008"

TEXT = sa.UnicodeText().with_variant(mssql.NVARCHAR(None), "mssql")
HASH = sa.String(32)
BYTES = (
    sa.LargeBinary()
    .with_variant(mysql.LONGBLOB(), "mysql", "mariadb")
    .with_variant(sa.VARBINARY(), "mssql")
)
INDEXES = [
    ("dqs_edits_order", "dqs_edits", ["kb_id", "id"]),
    ("dqs_edits_author", "dqs_edits", ["kb_id", "author_hash", "id"]),
    ("dqs_edits_version", "dqs_edits", ["kb_id", "version", "id"]),
    ("dqs_edit_pieces_part", "dqs_edit_pieces", ["part", "edit_id"]),
]


def upgrade() -> None:
    inspector = sa.inspect(op.get_bind())
    if not inspector.has_table("dqs_edits"):
        op.create_table(
            "dqs_edits",
            sa.Column("id", sa.Integer, primary_key=True),
            sa.Column("kb_id", sa.Integer, sa.ForeignKey("dqs_knowledge_bases.id"), nullable=False),
            sa.Column("edited_at", sa.DateTime, nullable=False),
            sa.Column("edited_by", TEXT, nullable=False),
            sa.Column("author_hash", HASH, nullable=False),
            sa.Column("summary", TEXT, nullable=False),
            sa.Column("change_count", sa.Integer, nullable=False),
            sa.Column("version", sa.Integer),
            sa.Column("undoes", sa.Integer),
            sa.Column("undone_by", sa.Integer),
            sqlite_autoincrement=True,
            mysql_charset="utf8mb4",
            mariadb_charset="utf8mb4",
        )
    if not inspector.has_table("dqs_edit_pieces"):
        op.create_table(
            "dqs_edit_pieces",
            sa.Column("edit_id", sa.Integer, sa.ForeignKey("dqs_edits.id"), primary_key=True),
            sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
            sa.Column("collection", sa.String(32), nullable=False),
            sa.Column("old_hash", HASH),
            sa.Column("new_hash", HASH),
            sa.Column("part", sa.String(32), nullable=False),
            sa.Column("mentions", BYTES, nullable=False),
            sa.Column("data", BYTES, nullable=False),
            mysql_charset="utf8mb4",
            mariadb_charset="utf8mb4",
        )
    for name, table, columns in INDEXES:
        if not sa.inspect(op.get_bind()).has_index(table, name):
            op.create_index(name, table, columns)
