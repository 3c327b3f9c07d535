"""The pages on which users sign in and change their password, and admins manage users."""

import re
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from dqs.jobs.users import accounts, passwords, tokens
from dqs.web.access import Permission, needs, public
from dqs.web.access.dependencies import KnownIdentities
from dqs.web.dependencies import LibraryToRead
from dqs.web.pages.rendering import render

router = APIRouter()

# A browser reads `//host`, `/\host` and `/<tab>/host` as addresses of another site.
_PATH_ON_THIS_SITE = re.compile(r"/(?!/)[^\\\x00-\x20\x7f]*")
_ROLES = {
    "viewer": "Reads knowledge, queues and runs",
    "operator": "Also cleanses, matches and works on their own projects",
    "steward": "Also edits, publishes and reaches all projects",
    "admin": "Also manages users and tokens",
}


@router.get("/sign-in")
@public
async def sign_in_page(
    request: Request, identities: KnownIdentities, wanted: Annotated[str, Query(alias="next")] = "/"
) -> Response:
    """Ask for a name and a password, and then lead to the page that was wanted."""
    return render(
        request,
        "users/sign_in.html",
        has_users=await identities.has_users(),
        next_page=wanted if _PATH_ON_THIS_SITE.fullmatch(wanted) else "/",
    )


@router.get("/account")
@needs(Permission.READ)
def account_page(request: Request) -> Response:
    """Show the caller's role, with a form that changes their password."""
    return render(request, "users/account.html", shortest_password=passwords.SHORTEST_PASSWORD)


@router.get("/users")
@needs(Permission.MANAGE_USERS)
def users_page(request: Request, library: LibraryToRead) -> Response:
    """List the users and the tokens, with the buttons that change them."""
    return render(
        request,
        "users/users.html",
        users=accounts.list_users(library.session),
        tokens=tokens.list_tokens(library.session),
        roles=_ROLES,
        shortest_password=passwords.SHORTEST_PASSWORD,
    )
