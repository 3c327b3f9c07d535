"""Storing tokens and sign-ins: random secrets that stand for a user. Only their hashes are kept."""

import secrets
from datetime import datetime, timedelta
from hashlib import sha256
from typing import NamedTuple

import sqlalchemy as sa

from dqs.store import stamps
from dqs.store.accounts.users import Account, account_of
from dqs.store.schema import sign_ins, tokens, users

_TOKEN_PREFIX = "dqs_"  # by which a person or a scanner knows a token that has leaked


class Token(NamedTuple):
    """What is known of a token once its secret has been handed over."""

    id: int
    user: str
    label: str
    created_by: str
    created_at: datetime
    revoked_at: datetime | None


def new_secret() -> str:
    """Make a secret of 256 random bits."""
    return secrets.token_urlsafe(32)


def digest(secret: str) -> str:
    """Hash a secret. One that is random cannot be guessed, so the hash need not be slow."""
    return sha256(secret.encode(errors="replace")).hexdigest()


def add_token(
    connection: sa.Connection, account: Account, label: str, actor: str
) -> tuple[int, str]:
    """Make a token for a user, and return its id and its secret."""
    secret = _TOKEN_PREFIX + new_secret()
    insert = tokens.insert().values(
        user_id=account.id,
        secret_hash=digest(secret),
        label=label,
        created_by=actor,
        created_at=stamps.now(),
    )
    connection.execute(insert)
    added = sa.select(tokens.c.id).where(tokens.c.secret_hash == digest(secret))
    return connection.execute(added).scalar_one(), secret


def all_tokens(connection: sa.Connection) -> list[Token]:
    """List the tokens, revoked ones too, oldest first."""
    query = sa.select(tokens, users.c.name).join_from(tokens, users).order_by(tokens.c.id)
    return [
        Token(
            id=row.id,
            user=row.name,
            label=row.label,
            created_by=row.created_by,
            created_at=stamps.in_utc(row.created_at),
            revoked_at=stamps.in_utc(row.revoked_at) if row.revoked_at else None,
        )
        for row in connection.execute(query)
    ]


def revoke_token(connection: sa.Connection, id: int) -> None:
    """Revoke one token."""
    _revoke(connection, tokens.c.id == id)


def revoke_tokens_of(connection: sa.Connection, account: Account) -> None:
    """Revoke all of a user's tokens."""
    _revoke(connection, tokens.c.user_id == account.id)


def _revoke(connection: sa.Connection, which: sa.ColumnElement[bool]) -> None:
    update = tokens.update().where(which, tokens.c.revoked_at.is_(None))
    connection.execute(update.values(revoked_at=stamps.now()))


def holder_of_token(connection: sa.Connection, secret_hash: str) -> Account | None:
    """Find the user for whom a token stands, unless it is revoked."""
    valid = tokens.c.secret_hash == secret_hash, tokens.c.revoked_at.is_(None)
    return _enabled_user(connection, users.select().join(tokens).where(*valid))


def add_sign_in(connection: sa.Connection, account: Account, lifetime: timedelta) -> str:
    """Sign a user in, and return the secret for their browser. Expired sign-ins are deleted."""
    secret = new_secret()
    now = stamps.now()
    connection.execute(sign_ins.delete().where(sign_ins.c.expires_at <= now))
    row = {"secret_hash": digest(secret), "user_id": account.id, "expires_at": now + lifetime}
    connection.execute(sign_ins.insert().values(row))
    return secret


def end_sign_in(connection: sa.Connection, secret_hash: str) -> None:
    """Sign one browser out."""
    connection.execute(sign_ins.delete().where(sign_ins.c.secret_hash == secret_hash))


def end_sign_ins_of(connection: sa.Connection, account: Account) -> None:
    """Sign a user out everywhere."""
    connection.execute(sign_ins.delete().where(sign_ins.c.user_id == account.id))


def holder_of_sign_in(connection: sa.Connection, secret_hash: str) -> Account | None:
    """Find the user whose browser has this secret, unless the sign-in has expired."""
    valid = sign_ins.c.secret_hash == secret_hash, sign_ins.c.expires_at > stamps.now()
    return _enabled_user(connection, users.select().join(sign_ins).where(*valid))


def _enabled_user(connection: sa.Connection, query: sa.Executable) -> Account | None:
    row = connection.execute(query).first()
    return account_of(row) if row and not row.disabled else None
