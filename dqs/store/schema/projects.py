"""The tables of projects, and of the work that is done on them in the background."""

import sqlalchemy as sa

from dqs.store.schema.columns import LONG_TEXT, TEXT, metadata

projects = sa.Table(
    "dqs_projects",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    # Which folder has its files. Services on several machines may share one store.
    sa.Column("folder_id", sa.String(32), nullable=False),
    sa.Column("name", TEXT, nullable=False),
    sa.Column("owner", TEXT, nullable=False),
    sa.Column("size", sa.BigInteger, nullable=False),  # in bytes, with its results
    sa.Column("created_at", sa.DateTime, nullable=False),
    sa.Column("used_at", sa.DateTime, nullable=False),
    sa.Column("is_temporary", sa.Boolean, nullable=False),
    sa.Column("is_deleted", sa.Boolean, nullable=False),  # the row stays until its files are gone
    sa.Column("choices", LONG_TEXT, nullable=False),  # JSON
)

project_work = sa.Table(
    "dqs_project_work",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("project_id", sa.ForeignKey(projects.c.id), nullable=False),
    sa.Column("kind", sa.String(32), nullable=False),
    sa.Column("actor", TEXT, nullable=False),
    sa.Column("state", sa.String(16), nullable=False),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("changed_at", sa.DateTime, nullable=False),
    sa.Column("options", LONG_TEXT, nullable=False),  # JSON
    sa.Column("outcome", LONG_TEXT, nullable=False),  # JSON
    sa.Index("dqs_project_work_project", "project_id"),
    sqlite_autoincrement=True,  # an id names a folder, so it is never used again
)
