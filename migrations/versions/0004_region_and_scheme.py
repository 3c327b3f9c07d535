"""Add the settings `region` and `scheme` to domains, for phones, postal codes and identifiers.

Both start as NULL, which is their default, so no content changes and no content hash. MariaDB
cannot roll DDL back, so a second run passes over a column that a failed one made.
"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import mssql

revision = "0004"
down_revision = "0003"

TEXT = sa.UnicodeText().with_variant(mssql.NVARCHAR(None), "mssql")


def upgrade() -> None:
    existing = [column["name"] for column in sa.inspect(op.get_bind()).get_columns("dqs_domains")]
    for name in "region", "scheme":
        if name not in existing:
            op.add_column("dqs_domains", sa.Column(name, TEXT))
