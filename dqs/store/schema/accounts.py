"""The tables of users, their tokens and their sign-ins. They hold no secret, only hashes."""

import sqlalchemy as sa

from dqs.store.schema.columns import HASH, TEXT, metadata

users = sa.Table(
    "dqs_users",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("name_hash", HASH, nullable=False),
    sa.Column("name", TEXT, nullable=False),
    sa.Column("role", sa.String(16), nullable=False),
    sa.Column("password_hash", sa.String(255)),
    sa.Column("disabled", sa.Boolean, nullable=False),
    sa.Column("added_by", TEXT, nullable=False),
    sa.Column("added_at", sa.DateTime, nullable=False),
    sa.UniqueConstraint("name_hash", name="dqs_users_name"),
)

tokens = sa.Table(
    "dqs_tokens",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("user_id", sa.Integer, sa.ForeignKey("dqs_users.id"), nullable=False),
    sa.Column("secret_hash", sa.String(64), nullable=False),
    sa.Column("label", TEXT, nullable=False),
    sa.Column("created_by", TEXT, nullable=False),
    sa.Column("created_at", sa.DateTime, nullable=False),
    sa.Column("revoked_at", sa.DateTime),
    sa.UniqueConstraint("secret_hash", name="dqs_tokens_secret"),
)

sign_ins = sa.Table(
    "dqs_sign_ins",
    metadata,
    sa.Column("secret_hash", sa.String(64), primary_key=True),
    sa.Column("user_id", sa.Integer, sa.ForeignKey("dqs_users.id"), nullable=False),
    sa.Column("expires_at", sa.DateTime, nullable=False),
)
