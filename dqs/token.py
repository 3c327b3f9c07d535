"""Make and revoke the tokens with which programs call the service as a user."""

from collections.abc import Sequence

from dqs.jobs.session import Session, StoreLocation
from dqs.jobs.users import tokens
from dqs.jobs.users.tokens import NewToken
from dqs.store.accounts.credentials import Token


def create(user: str, *, label: str = "", store: StoreLocation = None) -> NewToken:
    """Make a token that may do what its user may. Its `secret` cannot be had again."""
    return tokens.create(Session(store), user, label)


def list(user: str | None = None, *, store: StoreLocation = None) -> Sequence[Token]:
    """List all tokens, or those of one user, with the revoked ones and without their secrets."""
    return tokens.list_tokens(Session(store), user)


def revoke(id: int, *, store: StoreLocation = None) -> Token:
    """End a token for good."""
    return tokens.revoke(Session(store), id)
