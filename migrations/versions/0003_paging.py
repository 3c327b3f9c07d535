"""Add the columns and indexes that let the database page, search and count.

All of the columns are derived from the content, and dqs fills them in when the migrations have
run. No content changes, and so no content hash.

Columns are only added, so SQLite does not copy any table. MariaDB cannot roll DDL back, so a
second run passes over what a failed one made.
"""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import mssql, mysql

revision = "0003"
down_revision = "0002"

TEXT = sa.UnicodeText().with_variant(mssql.NVARCHAR(None), "mssql")
HASH = sa.String(32)
BYTES = (
    sa.LargeBinary()
    .with_variant(mysql.LONGBLOB(), "mysql", "mariadb")
    .with_variant(sa.VARBINARY(), "mssql")
)


def upgrade() -> None:
    add_columns("dqs_knowledge_bases", sa.Column("published_fingerprint", sa.String(64)))
    add_columns(
        "dqs_domains",
        sa.Column("value_counts", TEXT),
        sa.Column("checksum", HASH),
        sa.Column("open_candidates", sa.Integer, nullable=False, server_default="0"),
    )
    add_columns(
        "dqs_values", sa.Column("search_key", BYTES), sa.Column("sort_key", indexable_bytes(400))
    )
    add_columns(
        "dqs_candidates",
        sa.Column("value_hash", HASH),
        sa.Column("target_hash", HASH),
        sa.Column("search_key", BYTES),
        sa.Column("arrival", sa.Integer),
        sa.Column("is_open", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.Column("place", indexable_bytes(25)),
    )
    add_index("dqs_values_order", "dqs_values", "domain_id", "sort_key")
    add_index("dqs_candidates_order", "dqs_candidates", "kb_id", "is_open", "place")
    add_index(
        "dqs_candidates_domain_order", "dqs_candidates", "kb_id", "domain_hash", "is_open", "place"
    )
    add_index("dqs_candidates_state", "dqs_candidates", "kb_id", "decided", "is_open")
    add_index("dqs_candidates_spelling", "dqs_candidates", "value_hash")
    add_index("dqs_candidates_target", "dqs_candidates", "target_hash")
    add_index(
        "dqs_decisions_order", "dqs_decisions", "kb_id", sa.text("batch DESC"), "candidate_id"
    )


def indexable_bytes(length: int) -> sa.LargeBinary:
    return sa.LargeBinary().with_variant(sa.VARBINARY(length), "mysql", "mariadb", "mssql")


def add_columns(table: str, *columns: "sa.Column[Any]") -> None:
    existing = [column["name"] for column in sa.inspect(op.get_bind()).get_columns(table)]
    for column in columns:
        if column.name not in existing:
            op.add_column(table, column)


def add_index(name: str, table: str, *columns: str | sa.TextClause) -> None:
    existing = [index["name"] for index in sa.inspect(op.get_bind()).get_indexes(table)]
    if name not in existing:
        op.create_index(name, table, columns)
