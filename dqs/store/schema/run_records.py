"""The table of runs."""

import sqlalchemy as sa

from dqs.store.schema.columns import TEXT, metadata

runs = sa.Table(
    "dqs_runs",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("job", sa.String(32), nullable=False),
    sa.Column("started_at", sa.DateTime, nullable=False),
    sa.Column("seconds", sa.Double, nullable=False),
    sa.Column("run_by", TEXT, nullable=False),
    sa.Column("source", TEXT, nullable=False),
    sa.Column("kb", TEXT),
    sa.Column("content_hash", sa.String(64)),
    sa.Column("release", sa.String(32), nullable=False),
    sa.Column("outcome", sa.String(16), nullable=False),
    sa.Column("options", TEXT, nullable=False),  # JSON
    sa.Column("counts", TEXT, nullable=False),  # JSON
    sa.Column("project", sa.String(32)),  # as in the options, for choosing who sees the run
    sqlite_autoincrement=True,
)
