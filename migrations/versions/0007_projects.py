"""Add the tables of projects and of their background work.

They start empty. MariaDB cannot roll DDL back, so a second run passes over what a failed one made.
"""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import mssql, mysql

revision = "0007"
down_revision = "0006"

ID = sa.String(32)
TEXT = sa.UnicodeText().with_variant(mssql.NVARCHAR(None), "mssql")
LONG_TEXT = TEXT.with_variant(mysql.LONGTEXT(), "mysql", "mariadb")


def upgrade() -> None:
    _create_unless_there(
        "dqs_projects",
        sa.Column("id", ID, primary_key=True),
        sa.Column("folder_id", ID, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("owner", TEXT, nullable=False),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("used_at", sa.DateTime, nullable=False),
        sa.Column("is_temporary", sa.Boolean, nullable=False),
        sa.Column("is_deleted", sa.Boolean, nullable=False),
        sa.Column("choices", LONG_TEXT, nullable=False),
    )
    _create_unless_there(
        "dqs_project_work",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("project_id", ID, sa.ForeignKey("dqs_projects.id"), nullable=False),
        sa.Column("kind", sa.String(32), nullable=False),
        sa.Column("actor", TEXT, nullable=False),
        sa.Column("state", sa.String(16), nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("changed_at", sa.DateTime, nullable=False),
        sa.Column("options", LONG_TEXT, nullable=False),
        sa.Column("outcome", LONG_TEXT, nullable=False),
        sqlite_autoincrement=True,
    )
    indexes = sa.inspect(op.get_bind()).get_indexes("dqs_project_work")
    if "dqs_project_work_project" not in [index["name"] for index in indexes]:
        op.create_index("dqs_project_work_project", "dqs_project_work", ["project_id"])


def _create_unless_there(name: str, *columns: Any, **options: Any) -> None:
    if not sa.inspect(op.get_bind()).has_table(name):
        op.create_table(
            name, *columns, mysql_charset="utf8mb4", mariadb_charset="utf8mb4", **options
        )
