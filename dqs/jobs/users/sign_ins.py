"""Starting and ending sign-ins, and finding the user behind a sign-in or a token."""

from datetime import timedelta

from dqs.jobs.session import Session
from dqs.jobs.users import accounts
from dqs.store.accounts import credentials
from dqs.store.accounts.users import Account

LIFETIME = timedelta(hours=12)


def start(session: Session, account: Account) -> str | None:
    """Sign in a user whose password was found right, and return the secret for their browser.

    Checking a password takes a while. If it was changed meanwhile, or the user was disabled, the
    answer is None.
    """
    with accounts.changing(session, account.user.name) as (connection, current):
        if current.user.disabled or current.password_hash != account.password_hash:
            return None
        return credentials.add_sign_in(connection, current, LIFETIME)


def end(session: Session, secret_hash: str) -> None:
    """Sign a browser out."""
    with session.store.transaction(writing=True) as connection:
        if connection:
            credentials.end_sign_in(connection, secret_hash)


def holder_of_sign_in(session: Session, secret_hash: str) -> Account | None:
    """Find the user who is signed in with this secret."""
    with session.store.transaction() as connection:
        return credentials.holder_of_sign_in(connection, secret_hash) if connection else None


def holder_of_token(session: Session, secret_hash: str) -> Account | None:
    """Find the user whose token this is, if it still works."""
    with session.store.transaction() as connection:
        return credentials.holder_of_token(connection, secret_hash) if connection else None
