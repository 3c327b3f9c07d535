"""Add an index for filtering the review queue, and note the project of a run.

No content changes. MariaDB cannot roll DDL back, so a second run passes over what is there.
"""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

FILTERED = ["action", "frequency", "confidence", "search_key", "domain_hash"]


def upgrade() -> None:
    connection = op.get_bind()
    inspector = sa.inspect(connection)
    if "project" not in {column["name"] for column in inspector.get_columns("dqs_runs")}:
        op.add_column("dqs_runs", sa.Column("project", sa.String(32)))
    if connection.dialect.name == "sqlite":
        columns = ["kb_id", "is_open", "place", *FILTERED]
        op.create_index("dqs_candidates_filters", "dqs_candidates", columns, if_not_exists=True)
