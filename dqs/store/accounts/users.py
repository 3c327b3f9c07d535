"""Storing users. One is never deleted or renamed, since logs and projects refer to the name."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, NamedTuple

import sqlalchemy as sa

from dqs.errors import ConflictError, quoted
from dqs.store import stamps
from dqs.store.schema import key_hash, users

Role = Literal["viewer", "operator", "steward", "admin"]


class User(NamedTuple):
    """A person or a program that may use the service. One with no password needs a token."""

    name: str
    role: Role
    has_password: bool
    disabled: bool
    added_by: str
    added_at: datetime


@dataclass(frozen=True)
class Account:
    """A user, with what is kept about them and never shown."""

    id: int
    user: User
    password_hash: str | None = field(repr=False)


def account_of(row: sa.Row[Any]) -> Account:
    """Read a row of the table of users."""
    has_password = row.password_hash is not None
    added_at = stamps.in_utc(row.added_at)
    user = User(row.name, row.role, has_password, row.disabled, row.added_by, added_at)
    return Account(row.id, user, row.password_hash)


def any_exist(connection: sa.Connection) -> bool:
    """Tell whether there is a user, even a disabled one."""
    return connection.scalar(sa.select(sa.func.min(users.c.id))) is not None


def everyone(connection: sa.Connection) -> list[User]:
    """List the users, in the order of their names."""
    unsorted = [account_of(row).user for row in connection.execute(users.select())]
    return sorted(unsorted, key=lambda user: user.name.casefold())


def find(connection: sa.Connection, name: str) -> Account | None:
    """Find a user by name, in any letter case."""
    row = connection.execute(users.select().where(users.c.name_hash == key_hash(name))).first()
    return account_of(row) if row else None


def lock(connection: sa.Connection) -> None:
    """Make other changes to users wait for this transaction. They all lock the first user's row."""
    first_id = connection.scalar(sa.select(sa.func.min(users.c.id)))
    connection.execute(users.update().where(users.c.id == first_id).values(role=users.c.role))


def add(
    connection: sa.Connection, name: str, role: Role, password_hash: str | None, actor: str
) -> None:
    """Add a user, unless the name is taken."""
    insert = users.insert().values(
        name=name,
        name_hash=key_hash(name),
        role=role,
        password_hash=password_hash,
        disabled=False,
        added_by=actor,
        added_at=stamps.now(),
    )
    try:
        connection.execute(insert)
    except sa.exc.IntegrityError:
        raise ConflictError(f"There is a user {quoted(name)} already.") from None


def change(connection: sa.Connection, account: Account, **columns: object) -> None:
    """Set some of a user's columns."""
    connection.execute(users.update().where(users.c.id == account.id).values(columns))
