"""Add the table of rewrites, and the setting `keep_case` of domains.

The table starts empty and the setting starts off, so no content changes and no content hash.
MariaDB cannot roll DDL back, so a second run passes over what a failed one made.
"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import mssql

revision = "0005"
down_revision = "0004"

TEXT = sa.UnicodeText().with_variant(mssql.NVARCHAR(None), "mssql")


def upgrade() -> None:
    inspector = sa.inspect(op.get_bind())
    if not inspector.has_table("dqs_rewrites"):
        op.create_table(
            "dqs_rewrites",
            sa.Column("domain_id", sa.Integer, sa.ForeignKey("dqs_domains.id"), primary_key=True),
            sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
            sa.Column("name", TEXT, nullable=False),
            sa.Column("pattern", TEXT, nullable=False),
            sa.Column("replacement", TEXT, nullable=False),
            mysql_charset="utf8mb4",
            mariadb_charset="utf8mb4",
        )
    if "keep_case" not in [column["name"] for column in inspector.get_columns("dqs_domains")]:
        op.add_column(
            "dqs_domains",
            sa.Column("keep_case", sa.Boolean, nullable=False, server_default=sa.false()),
        )
