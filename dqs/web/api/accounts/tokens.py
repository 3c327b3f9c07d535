"""The routes by which an admin makes and revokes tokens for programs."""

from datetime import datetime

from dqs.jobs.users import tokens
from dqs.web.access import Permission, needs
from dqs.web.access.dependencies import SessionToChangeUsers
from dqs.web.api.answers import Answer, Body, Done, new_router
from dqs.web.dependencies import LibraryToRead

router = new_router()


class NewToken(Body):
    """The user as whom a token is to act, and what it is for."""

    user: str
    label: str = ""


class MadeToken(Done):
    """A token that was just made. Its secret cannot be had again."""

    id: int
    secret: str


class ListedToken(Answer):
    """A token, without its secret."""

    id: int
    user: str
    label: str
    created_by: str
    created_at: datetime
    revoked_at: datetime | None


@router.get("/tokens")
@needs(Permission.MANAGE_USERS)
def list_tokens(library: LibraryToRead, user: str | None = None) -> list[ListedToken]:
    """List all tokens, or those of one user, with the revoked ones."""
    listed = tokens.list_tokens(library.session, user)
    return [ListedToken.model_validate(token) for token in listed]


@router.post("/tokens", status_code=201)
@needs(Permission.MANAGE_USERS)
def create_token(body: NewToken, session: SessionToChangeUsers) -> MadeToken:
    """Make a token that may do what its user may."""
    token = tokens.create(session, body.user, body.label)
    return MadeToken(message=f"Made a token for {token.user}.", id=token.id, secret=token.secret)


@router.post("/tokens/{id}/revoke")
@needs(Permission.MANAGE_USERS)
def revoke_token(id: int, session: SessionToChangeUsers) -> Done:
    """End a token for good."""
    return Done(message=f"Revoked the token of {tokens.revoke(session, id).user}.")
