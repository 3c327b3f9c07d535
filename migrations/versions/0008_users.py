"""Add the tables of users, their tokens and their sign-ins.

They start empty, so the service works as before. MariaDB cannot roll DDL back, so a second run
passes over what a failed one made.
"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import mssql

revision = "0008"
down_revision = "0007"

TEXT = sa.UnicodeText().with_variant(mssql.NVARCHAR(None), "mssql")


def upgrade() -> None:
    tables: dict[str, list[sa.schema.SchemaItem]] = {
        "dqs_users": [
            sa.Column("id", sa.Integer, primary_key=True),
            sa.Column("name_hash", sa.String(32), nullable=False),
            sa.Column("name", TEXT, nullable=False),
            sa.Column("role", sa.String(16), nullable=False),
            sa.Column("password_hash", sa.String(255)),
            sa.Column("disabled", sa.Boolean, nullable=False),
            sa.Column("added_by", TEXT, nullable=False),
            sa.Column("added_at", sa.DateTime, nullable=False),
            sa.UniqueConstraint("name_hash", name="dqs_users_name"),
        ],
        "dqs_tokens": [
            sa.Column("id", sa.Integer, primary_key=True),
            sa.Column("user_id", sa.Integer, sa.ForeignKey("dqs_users.id"), nullable=False),
            sa.Column("secret_hash", sa.String(64), nullable=False),
            sa.Column("label", TEXT, nullable=False),
            sa.Column("created_by", TEXT, nullable=False),
            sa.Column("created_at", sa.DateTime, nullable=False),
            sa.Column("revoked_at", sa.DateTime),
            sa.UniqueConstraint("secret_hash", name="dqs_tokens_secret"),
        ],
        "dqs_sign_ins": [
            sa.Column("secret_hash", sa.String(64), primary_key=True),
            sa.Column("user_id", sa.Integer, sa.ForeignKey("dqs_users.id"), nullable=False),
            sa.Column("expires_at", sa.DateTime, nullable=False),
        ],
    }
    for name, columns in tables.items():
        if not sa.inspect(op.get_bind()).has_table(name):
            op.create_table(name, *columns, mysql_charset="utf8mb4", mariadb_charset="utf8mb4")
