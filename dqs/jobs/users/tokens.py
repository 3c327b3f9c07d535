"""Making, listing and revoking the tokens with which programs act as a user."""

from dataclasses import dataclass, field

from dqs.errors import ConflictError, InputError, NotFoundError, quoted
from dqs.jobs.session import Session
from dqs.jobs.users import accounts
from dqs.messages import Command, Remedy
from dqs.store.accounts import credentials
from dqs.store.accounts.credentials import Token

LONGEST_LABEL = 100


@dataclass(frozen=True)
class NewToken:
    """A token that was just made. Its secret cannot be had again."""

    id: int
    user: str
    secret: str = field(repr=False)


def create(session: Session, user: str, label: str = "") -> NewToken:
    """Make a token that may do what its user may. The label says what it is for."""
    label = " ".join(label.split())
    if len(label) > LONGEST_LABEL or not label.isprintable():
        raise InputError(f"A token's label is plain text of at most {LONGEST_LABEL} characters.")
    with accounts.changing(session, user) as (connection, account):
        if account.user.disabled:
            cause = f"{quoted(account.user.name)} is disabled, and can have no token."
            raise ConflictError(cause, remedy="Enable the user first.")
        id, secret = credentials.add_token(connection, account, label, session.actor)
    return NewToken(id, account.user.name, secret)


def list_tokens(session: Session, user: str | None = None) -> list[Token]:
    """List all tokens, or those of one user, with the revoked ones."""
    with session.store.transaction() as connection:
        tokens = credentials.all_tokens(connection) if connection else []
    if user is None:
        return tokens
    name = accounts.show(session, user).name
    return [token for token in tokens if token.user == name]


def revoke(session: Session, id: int) -> Token:
    """End a token for good. One that is revoked already stays as it is."""
    with accounts.changing(session, _token(session, id).user) as (connection, _):
        credentials.revoke_token(connection, id)
    return _token(session, id)


def _token(session: Session, id: int) -> Token:
    for token in list_tokens(session):
        if token.id == id:
            return token
    remedy = Remedy("See ", Command("token list"), ".")
    raise NotFoundError(f"There is no token {id}.", remedy=remedy)
