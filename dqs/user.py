"""Say who may use the service, and in which role."""

from collections.abc import Sequence

from dqs.jobs.session import Session, StoreLocation
from dqs.jobs.users import accounts
from dqs.store.accounts.users import Role, User


def add(name: str, *, role: Role, password: str | None = None, store: StoreLocation = None) -> User:
    """Add a user. One with no password cannot sign in, and is for a program with a token."""
    return accounts.add(Session(store), name, role, password)


def list(*, store: StoreLocation = None) -> Sequence[User]:
    """List the users, disabled ones too."""
    return accounts.list_users(Session(store))


def set(name: str, *, role: Role, store: StoreLocation = None) -> User:
    """Give a user another role, which also holds for their tokens and present sign-ins."""
    return accounts.set_role(Session(store), name, role)


def password(name: str, password: str, *, store: StoreLocation = None) -> User:
    """Give a user a new password, and sign them out everywhere."""
    return accounts.set_password(Session(store), name, password)


def disable(name: str, *, store: StoreLocation = None) -> User:
    """Shut a user out: end their sign-ins, revoke their tokens, and refuse their password."""
    return accounts.disable(Session(store), name)


def enable(name: str, *, store: StoreLocation = None) -> User:
    """Let a disabled user sign in again. Their old tokens stay revoked."""
    return accounts.enable(Session(store), name)
