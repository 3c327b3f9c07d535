"""What the routes about users and signing in can ask FastAPI for."""

from collections.abc import Iterator
from typing import Annotated

from fastapi import Depends, Request

from dqs.jobs.session import Session
from dqs.web.access.identities import Identities
from dqs.web.access.signing_in import SigningIn
from dqs.web.dependencies import library_of


def _identities_of(request: Request) -> Identities:
    identities: Identities = request.app.state.identities
    return identities


def _signing_in_of(request: Request) -> SigningIn:
    signing_in: SigningIn = request.app.state.signing_in
    return signing_in


def _session_for_changing_users(request: Request) -> Iterator[Session]:
    """Give the caller's session, and make sure that the next request meets the change."""
    try:
        yield library_of(request).session
    finally:
        _identities_of(request).forget()


KnownIdentities = Annotated[Identities, Depends(_identities_of)]
SignIns = Annotated[SigningIn, Depends(_signing_in_of)]
SessionToChangeUsers = Annotated[Session, Depends(_session_for_changing_users, scope="function")]
