"""Adding users, and changing their roles, passwords and whether they may use the service."""

from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from dqs.errors import ConflictError, not_found, quoted
from dqs.jobs.session import Session
from dqs.jobs.users import names, passwords
from dqs.jobs.users.roles import PERMISSIONS
from dqs.store.accounts import credentials, users
from dqs.store.accounts.users import Account, Role, User


def add(session: Session, name: str, role: str, password: str | None = None) -> User:
    """Add a user. One with no password cannot sign in, and is for a program with a token."""
    name = names.checked(name)
    known_role = checked_role(role)
    password_hash = None if password is None else passwords.hash_new(password, name)
    with session.transaction() as together, together.store.transaction(writing=True) as connection:
        assert connection is not None  # the shared transaction has created the store
        users.lock(connection)
        names.refuse_taken(name, [user.name for user in users.everyone(connection)])
        users.add(connection, name, known_role, password_hash, session.actor)
        return show(together, name)


def list_users(session: Session) -> list[User]:
    """List the users, disabled ones too."""
    with session.store.transaction() as connection:
        return users.everyone(connection) if connection else []


def any_exist(session: Session) -> bool:
    """Tell whether the store has a user, even a disabled one."""
    with session.store.transaction() as connection:
        return connection is not None and users.any_exist(connection)


def find(session: Session, name: str) -> Account | None:
    """Find a user by their name as it was typed."""
    with session.store.transaction() as connection:
        return users.find(connection, names.tidied(name)) if connection else None


def show(session: Session, name: str) -> User:
    """Return the user of this name, or say who there is."""
    account = find(session, name)
    if account is None:
        raise not_found("user", name, [user.name for user in list_users(session)])
    return account.user


def set_role(session: Session, name: str, role: str, *, keep_an_admin: bool = False) -> User:
    """Give a user another role. With `keep_an_admin`, the last admin cannot lose theirs."""
    known_role = checked_role(role)
    with changing(session, name) as (connection, account):
        if keep_an_admin and known_role != "admin":
            _refuse_last_admin(connection, account.user)
        users.change(connection, account, role=known_role)
    return account.user._replace(role=known_role)


def set_password(session: Session, name: str, password: str) -> User:
    """Give a user a new password, and sign them out everywhere. Their tokens go on working."""
    password_hash = passwords.hash_new(password, name)
    with changing(session, name) as (connection, account):
        users.change(connection, account, password_hash=password_hash)
        credentials.end_sign_ins_of(connection, account)
    return account.user._replace(has_password=True)


def disable(session: Session, name: str, *, keep_an_admin: bool = False) -> User:
    """Shut a user out: end their sign-ins, revoke their tokens, and refuse their password."""
    with changing(session, name) as (connection, account):
        if keep_an_admin:
            _refuse_last_admin(connection, account.user)
        users.change(connection, account, disabled=True)
        credentials.end_sign_ins_of(connection, account)
        credentials.revoke_tokens_of(connection, account)
    return account.user._replace(disabled=True)


def enable(session: Session, name: str) -> User:
    """Let a disabled user sign in again. Their old tokens stay revoked."""
    with changing(session, name) as (connection, account):
        users.change(connection, account, disabled=False)
    return account.user._replace(disabled=False)


def checked_role(role: str) -> Role:
    """Return the role of this name, in any letter case."""
    for known_role in PERMISSIONS:
        if known_role == role.strip().lower():
            return known_role
    raise not_found("role", role, PERMISSIONS)


@contextmanager
def changing(session: Session, name: str) -> Iterator[tuple[sa.Connection, Account]]:
    """Open a transaction in which nobody else changes a user, and find this one."""
    with session.store.transaction(writing=True) as connection:
        if connection is None:
            raise not_found("user", name, [])
        users.lock(connection)
        account = users.find(connection, names.tidied(name))
        if account is None:
            raise not_found("user", name, [user.name for user in users.everyone(connection)])
        yield connection, account


def _refuse_last_admin(connection: sa.Connection, user: User) -> None:
    """Keep the service manageable. A program does not replace the last admin who can sign in."""
    everyone = users.everyone(connection)
    admins = [other for other in everyone if other.role == "admin" and not other.disabled]
    admins_with_password = [admin for admin in admins if admin.has_password]
    if (admins_with_password or admins) == [user]:
        raise ConflictError(
            f"{quoted(user.name)} is the last admin.", remedy="Make someone else an admin first."
        )
