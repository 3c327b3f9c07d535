"""Add the tables of match policies, and of decisions on pairs of records.

They start empty, so no content changes and no content hash. MariaDB cannot roll DDL back, so a
second run passes over what a failed one made.
"""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import mssql, mysql

revision = "0006"
down_revision = "0005"

HASH = sa.String(32)
TEXT = sa.UnicodeText().with_variant(mssql.NVARCHAR(None), "mssql")
LONG_TEXT = TEXT.with_variant(mysql.LONGTEXT(), "mysql", "mariadb")


def upgrade() -> None:
    _create_unless_there(
        "dqs_policies",
        sa.Column("kb_id", sa.Integer, sa.ForeignKey("dqs_knowledge_bases.id"), primary_key=True),
        sa.Column("name_hash", HASH, primary_key=True),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("parts", LONG_TEXT, nullable=False),
    )
    _create_unless_there(
        "dqs_tracked_tables",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("kb_id", sa.Integer, sa.ForeignKey("dqs_knowledge_bases.id"), nullable=False),
        sa.Column("name_hash", HASH, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("key_column", TEXT, nullable=False),
        sa.Column("other_key_column", TEXT),
        sa.Column("sample", LONG_TEXT, nullable=False),
        sa.Column("other_sample", LONG_TEXT, nullable=False),
        sa.UniqueConstraint("kb_id", "name_hash", name="dqs_tracked_tables_name"),
    )
    _create_unless_there(
        "dqs_pair_decisions",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("table_id", sa.Integer, sa.ForeignKey("dqs_tracked_tables.id"), nullable=False),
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


def _create_unless_there(name: str, *columns: Any, **options: Any) -> None:
    if not sa.inspect(op.get_bind()).has_table(name):
        op.create_table(
            name, *columns, mysql_charset="utf8mb4", mariadb_charset="utf8mb4", **options
        )
